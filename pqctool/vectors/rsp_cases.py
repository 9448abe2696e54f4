"""Checking a .rsp file: remake each record from its seed, then use its keys as a receiver would."""

from functools import partial

from pqctool.errors import InputError, find_name
from pqctool.schemes.base import Encryption, Kem, Scheme, SignatureScheme
from pqctool.schemes.registry import SCHEMES
from pqctool.schemes.registry import scheme as make_scheme
from pqctool.symmetric.drbg import SEED_BYTES
from pqctool.vectors.cases import Case, first_difference
from pqctool.vectors.nist import Request, respond, title
from pqctool.vectors.rsp import Fields, Record, RspFile, parse_rsp

_FIELDS = {
    Kem.kind: ("seed", "pk", "sk", "ct", "ss"),
    SignatureScheme.kind: ("seed", "mlen", "msg", "pk", "sk", "smlen", "sm"),
    Encryption.kind: ("seed", "mlen", "msg", "pk", "sk", "clen", "c"),
}


def rsp_cases(text: str, name: str | None, mul: str | None) -> list[Case]:
    file = parse_rsp(text)
    if not file.records:
        raise InputError("it has no records: expected a .rsp file or ACVP JSON; is it truncated?")
    scheme = make_scheme(name or _named_in(file), mul)
    for record in file.records:
        _require_whole(scheme, record, last=record is file.records[-1])
    return [_case(scheme, record.fields) for record in file.records]


def _case(scheme: Scheme, fields: Fields) -> Case:
    outputs: Fields = {name: fields[name] for name in ("pk", "sk", "ct", "ss") if name in fields}
    if isinstance(scheme, SignatureScheme):
        outputs["sig"] = scheme.detach(fields["sm"], fields["mlen"])
    if isinstance(scheme, Encryption):
        outputs["ct"] = fields["c"]
    inputs = {"kat_seed": fields["seed"], "msg": fields.get("msg")}
    replay = partial(_replay, scheme, fields)
    return Case(scheme.name, f"count = {fields['count']}", replay, "", inputs, outputs)


def _named_in(file: RspFile) -> str:
    """Where two revisions share a header, the length of a ciphertext tells them apart."""
    if not file.titles:
        raise InputError("it does not start with '# name of the scheme'; say which with --scheme")
    for line in map(str.casefold, file.titles):
        if names := [x for x in SCHEMES if line in (x.casefold(), title(x).casefold())]:
            length = len(file.records[0].fields.get("ct", b""))
            return min(names, key=lambda x: abs(make_scheme(x).sizes.get("ct", 0) - length))
    try:
        return find_name("scheme", file.titles[0], SCHEMES)
    except InputError as error:
        raise InputError(f"its header names an {error} (--scheme overrides the header)") from None


def _require_whole(scheme: Scheme, record: Record, last: bool) -> None:
    """A wrong answer is a failure, but a record with parts missing is bad input."""
    fields, needed = record.fields, _FIELDS[scheme.kind]
    where = f"the record at line {record.line}"
    for name in needed:
        if name not in fields or (fields[name] == b"" and name != "msg"):
            raise InputError(
                f"{where} has no {name}, which a {scheme.name} record needs; "
                "is the file truncated, or a .req without answers?"
            )
    lengths = {"seed": SEED_BYTES} | ({"msg": fields["mlen"]} if "msg" in needed else {})
    final = needed[-1]
    length = scheme.sizes["ss"] if final == "ss" else fields[f"{final}len"]
    if last and len(fields[final]) < length:
        lengths[final] = length
    for name, length in lengths.items():
        if len(fields[name]) != length:
            raise InputError(
                f"{name} in {where} has {len(fields[name])} bytes, not {length}; "
                "is the file truncated?"
            )


def _replay(scheme: Scheme, fields: Fields) -> str | None:
    ours = respond(scheme, Request(fields["count"], fields["seed"], fields.get("msg", b"")))
    if fault := first_difference(ours, fields):
        return fault
    if isinstance(scheme, Kem):
        opened = scheme.decaps(fields["sk"], fields["ct"]) == fields["ss"]
        return None if opened else "decapsulation does not give ss"
    if isinstance(scheme, Encryption):
        opened = scheme.decrypt(fields["sk"], fields["c"]) == fields["msg"]
        return None if opened else "decryption does not give msg"
    assert isinstance(scheme, SignatureScheme)
    valid = scheme.verify(fields["pk"], fields["msg"], scheme.detach(fields["sm"], fields["mlen"]))
    return None if valid else "the signature does not verify"
