"""cSHAKE (SP 800-185): SHAKE after one block that holds a name, so that each use has its own."""

from Crypto.Hash import cSHAKE128, cSHAKE256

from pqctool.observe import count, step
from pqctool.symmetric.sha3 import Sponge, shake128


def cshake(shake: Sponge, custom: bytes, data: bytes, length: int, label: str = "") -> bytes:
    with step(f"c{shake.name}", "SP 800-185", kind="hashing", label=label):
        count({"keccak": 1 + shake.permutations(len(data), length)})
        new = cSHAKE128.new if shake is shake128 else cSHAKE256.new
        return new(data=data, custom=custom).read(length)
