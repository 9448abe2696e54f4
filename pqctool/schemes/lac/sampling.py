"""LAC's samplers. Each reads AES in counter mode, and replaces bad draws from a chain of hashes."""

from collections.abc import Iterator

from pqctool.observe import show, traced
from pqctool.schemes.packing import cut, unpack
from pqctool.symmetric.aes import keystream
from pqctool.symmetric.sha2 import sha2

SOURCE = "LAC, round 2"
Q = 251


def random_bytes(seed: bytes, length: int) -> bytes:
    """With the submitted code's bug: it counts in blocks where it should count in bytes, so a last
    part-block lands near the start, and the end is left zero."""
    blocks, left = divmod(length, 16)
    whole, part = cut(keystream(seed, length), 16 * blocks)
    if not left:
        return whole
    show(bug=f"the last {left} bytes are misplaced, as in the reference")
    return whole[: blocks - 1] + part + whole[blocks - 1 + left :] + bytes(left)


@traced("sample a", SOURCE, "sampling")
def uniform(seed: bytes, n: int) -> list[int]:
    spare = (x for x in _chain(seed, 8) if x < Q)
    return [x if x < Q else next(spare) for x in random_bytes(seed, n)]


def fixed_weight(seed: bytes, n: int, weight: int) -> list[int]:
    """As many 1s as -1s."""
    f, spare = [0] * n, _chain(seed, 16)
    for i, place in enumerate(unpack(random_bytes(seed, 2 * weight), 16)):
        while f[place % n]:
            place = next(spare)
        f[place % n] = 1 if i < weight // 2 else -1
    return f


@traced("sample e2", SOURCE, "sampling")
def independent(seed: bytes, length: int, sparse: bool) -> list[int]:
    """A bit less a bit; or for half as many nonzero ones, the product of two of those."""
    bits = unpack(random_bytes(seed, length * (1 + sparse) // 4), 1)
    first, *others = (bits[i : i + length] for i in range(0, len(bits), length))
    e = [x - y for x, y in zip(first, others[0])]
    return [d * (x - y) for d, x, y in zip(e, *others[1:])] if sparse else e


def _chain(seed: bytes, bits: int) -> Iterator[int]:
    while True:
        seed = sha2("sha256", seed, "spare bytes")
        yield from unpack(seed, bits)
