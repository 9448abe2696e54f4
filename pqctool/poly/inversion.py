"""Inverses in Z_p[x]/(modulus) for a prime p, by Euclid's algorithm."""

from collections.abc import Sequence

from pqctool.observe import Number, Numbers, count, counts_of, recording, reduce_all


def inverse(f: Sequence[int], modulus: Sequence[int], p: int) -> list[int] | None:
    """1/f, with coefficients in [0, p); or None if f and the modulus have a common factor.

    The rows (r, v) and (s, w) keep r = v f and s = w f. The longer of r and s loses its top term
    by subtracting a multiple of the other row, until one of them is a constant.
    """
    r, v = _trimmed(reduce_all(modulus, p)), [0]
    s, w = _trimmed(reduce_all(f, p)), [1]
    length, updated = len(r) - 1, 0
    while len(s) > 1:
        top_inverse = pow(s[-1], -1, p)
        while len(r) >= len(s):
            factor, shift = r[-1] * top_inverse % p, len(r) - len(s)
            v += [0] * (shift + len(w) - len(v))
            r[shift:] = _less(r[shift:], factor, s, p)
            v[shift : shift + len(w)] = _less(v[shift:], factor, w, p)
            r, updated = _trimmed(r), updated + len(s) + len(w)
        r, v, s, w = s, w, r, v
    if recording():  # every coefficient costs the same, and there are a million of them
        one = counts_of(lambda a, c, b: _less(a, c[0], b, p), [0], [0], [0])
        count({operation: times * updated for operation, times in one.items()})
    if not s:
        return None
    scale = pow(s[0], -1, p)
    return [x * scale % p for x in w] + [0] * (length - len(w))


def _less(a: Numbers, factor: Number, b: Numbers, p: int) -> list[Number]:
    return [(x - factor * y) % p for x, y in zip(a, b)]


def _trimmed(f: list[int]) -> list[int]:
    while f and not f[-1]:
        f.pop()
    return f
