"""The exception that bad input raises, and helpers for wording it."""

import operator
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from typing import Any, TypeGuard


class InputError(ValueError):
    """The caller's input cannot be used. The message names the cause."""


class DecryptionError(InputError):
    """The ciphertext is damaged, or is for another key."""


@contextmanager
def at_line(number: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"line {number}: {error}") from None


def quote(value: object, longest: int = 40) -> str:
    """A user's value for a message: in quotes, control characters escaped, cut if long."""
    text = repr(value)
    return text if len(text) <= longest else text[: longest - 3] + "..."


def find_name(what: str, name: object, known: Iterable[str]) -> str:
    """The known name that equals `name` in any letter case. A near miss gets a suggestion."""
    names = {candidate.casefold(): candidate for candidate in known}
    wanted = name.strip().casefold() if isinstance(name, str) else ""
    if wanted in names:
        return names[wanted]

    import difflib

    near = difflib.get_close_matches(wanted[:100], names, n=1)
    hint = f"did you mean {names[near[0]]}?" if near else f"choose from {', '.join(names.values())}"
    raise InputError(f"unknown {what} {quote(name)}; {hint}")


def is_series(value: object) -> TypeGuard[Iterable[Any]]:
    """Whether it can be looped over. A Sage vector can, but only by its length and indices."""
    return isinstance(value, Iterable | Sized)


def as_integer(what: str, value: Any, least: int | None = None) -> int:
    """`value` as a plain int. Anything with `__index__` will do, such as a Sage integer."""
    try:
        number = operator.index(value)
    except TypeError:
        raise InputError(f"{what} must be an integer, not {quote(value)}") from None
    if least is not None and number < least:
        raise InputError(f"{what} must be at least {least}, not {number}")
    return number
