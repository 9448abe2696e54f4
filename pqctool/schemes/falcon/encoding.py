"""Falcon's keys and signatures as bytes, highest bit first (Falcon 1.2, section 3.11)."""

import re

from pqctool.errors import InputError
from pqctool.observe import traced
from pqctool.schemes.falcon.parameters import Parameters, Q
from pqctool.schemes.packing import (
    bits_to_bytes,
    bytes_to_bits,
    cut,
    pack_high_first,
    signed,
    unpack_high_first,
)

PUBLIC, SIGNATURE, SECRET = 0x00, 0x30, 0x50  # a first byte is one of these, plus log n
_COEFFICIENT = re.compile("([01])([01]{7})(0{0,15})1")


def encode_public(p: Parameters, h: list[int]) -> bytes:
    return bytes([PUBLIC + p.log_n]) + pack_high_first(h, 14)


def decode_public(p: Parameters, pk: bytes) -> list[int] | None:
    h = unpack_high_first(pk[1:], 14)
    return h if pk[0] == PUBLIC + p.log_n and max(h) < Q else None


def encode_secret(p: Parameters, f: list[int], g: list[int], F: list[int]) -> bytes:
    parts = zip((f, g, F), (p.fg_bits, p.fg_bits, 8))
    packed = (pack_high_first([x % 2**bits for x in part], bits) for part, bits in parts)
    return bytes([SECRET + p.log_n]) + b"".join(packed)


def decode_secret(p: Parameters, sk: bytes) -> list[list[int]]:
    """f, g and F."""
    if sk[0] != SECRET + p.log_n:
        raise InputError(f"the secret key starts with {sk[0]:02x}, not {SECRET + p.log_n:02x}")
    size = p.n * p.fg_bits // 8
    parts = zip(cut(sk[1:], size, size), (p.fg_bits, p.fg_bits, 8))
    return [[signed(x, bits) for x in unpack_high_first(part, bits)] for part, bits in parts]


@traced("Compress", "Falcon 1.2, Algorithm 17", "packing")
def compress(s: list[int]) -> bytes:
    """A sign, seven low bits, and the rest in unary: it is seldom more than 2."""
    return bits_to_bytes("".join(f"{x < 0:b}{abs(x) % 128:07b}{'0' * (abs(x) >> 7)}1" for x in s))


@traced("Decompress", "Falcon 1.2, Algorithm 18", "packing")
def decompress(data: bytes, n: int) -> list[int] | None:
    """None unless `data` is the one way to write n coefficients, or signatures could be altered."""
    bits, end = bytes_to_bits(data), 0
    s: list[int] = []
    while len(s) < n:
        if not (match := _COEFFICIENT.match(bits, end)):
            return None
        negative, size, end = match[1] == "1", int(match[2], 2) + 128 * len(match[3]), match.end()
        if negative and size == 0:
            return None
        s.append(-size if negative else size)
    return s if bits[end:] == "0" * (-end % 8) else None
