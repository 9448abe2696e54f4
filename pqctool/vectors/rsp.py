"""The .rsp file: "# name", then records of "field = value" lines, each starting at "count"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pqctool.errors import InputError, quote

Fields = dict[str, Any]  # an int for the names below, otherwise bytes
_DECIMAL = ("count", "mlen", "smlen", "clen")
_FIELD = re.compile(r"(\w+)\s*=(.*)")


@dataclass
class Record:
    line: int
    fields: Fields = field(default_factory=dict)


@dataclass
class RspFile:
    titles: list[str] = field(default_factory=list)  # the lines before the first record
    records: list[Record] = field(default_factory=list)


def format_header(name: str) -> str:
    return f"# {name}\n\n"


def format_record(fields: Fields) -> str:
    lines = (f"{name} = {x if name in _DECIMAL else x.hex().upper()}" for name, x in fields.items())
    return "\n".join(lines) + "\n\n"


def parse_rsp(text: str) -> RspFile:
    file = RspFile()
    for number, line in _lines(text):
        match = _FIELD.fullmatch(line.partition("#")[0].strip())
        name = match[1].lower() if match else ""
        if name == "count":
            file.records.append(Record(number))
        if not file.records:
            if name in ("seed", "pk", "sk"):
                raise InputError(f"line {number}: {name} comes before any 'count = ...' line")
            file.titles.append(line.strip("#[] \t"))
        elif match:
            fields = file.records[-1].fields
            if name in fields:
                raise InputError(f"line {number}: {name} occurs twice in one record")
            fields[name] = _value(name, match[2].strip(), number)
        elif not line.startswith("#"):
            raise InputError(
                f"line {number}: expected 'field = value', not {quote(line)}; "
                "is the file truncated or damaged?"
            )
    return file


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            yield number, line.strip()


def _value(name: str, text: str, line: int) -> int | bytes:
    where = f"line {line}: {name}"
    if name not in _DECIMAL:
        return parse_hex(where, text)
    if not text:
        raise InputError(f"{where} is empty; is the file truncated, or a .req without answers?")
    if not re.fullmatch("[0-9]{1,18}", text):
        raise InputError(f"{where} must be a decimal number, not {quote(text)}")
    return int(text)


def parse_hex(what: str, text: str) -> bytes:
    digits = "".join(text.split())
    if stray := re.search("[^0-9a-fA-F]", digits):
        raise InputError(f"{what} is not hexadecimal: it has {quote(stray[0])} in it")
    if len(digits) % 2:
        raise InputError(f"{what} has an odd number of hex digits; is it truncated?")
    return bytes.fromhex(digits)
