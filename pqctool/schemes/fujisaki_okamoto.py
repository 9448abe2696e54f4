"""The Fujisaki-Okamoto transform, which makes a KEM of public-key encryption.

Encryption takes its randomness from a hash of the message, so the receiver can encrypt again and
compare. If the ciphertexts differ, the key comes from a secret z instead: an attacker who tampers
learns nothing, not even that the tampering was noticed. This is "implicit rejection".
"""

from abc import abstractmethod

from pqctool.observe import show
from pqctool.schemes.base import InRing, Kem
from pqctool.schemes.outcomes import reencrypts
from pqctool.schemes.packing import cut
from pqctool.schemes.pke import Pke
from pqctool.symmetric.sha3 import sha3_256, sha3_512


def H(data: bytes, label: str) -> bytes:
    return sha3_256(data, label=label)


def G(data: bytes, label: str) -> list[bytes]:
    return cut(sha3_512(data, label=label), 32)


class FujisakiOkamoto(InRing, Kem):
    pke: Pke

    def _wrap(self, pke: Pke) -> None:
        self.pke = pke
        self.sizes = {**pke.sizes, "sk": pke.sizes["sk"] + pke.sizes["pk"] + 64, "ss": 32}

    def _keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        d, z = seed[:-32], seed[-32:]
        ek, dk_pke = self.pke.keygen(d)
        return ek, dk_pke + ek + self._hash(ek, "H(ek)") + z

    def _hash(self, data: bytes, label: str) -> bytes:
        return H(data, label)

    def _split_secret_key(self, dk: bytes) -> list[bytes]:
        """The PKE secret key, the public key, its hash, and z."""
        return cut(dk, self.pke.sizes["sk"], self.pke.sizes["pk"], 32)

    def _encrypt(self, ek: bytes, h: bytes, m: bytes) -> tuple[bytes, bytes]:
        """The key and the ciphertext that follow from the message m. h is the hash of ek."""
        key, r = G(m + h, "G(m, H(ek))")
        show(m=m, h=h, K=key, r=r)
        return key, self.pke.encrypt(ek, m, r)

    def _open(self, dk: bytes, c: bytes) -> tuple[bytes | None, bytes]:
        """The key in c, or None if c is not what its message encrypts to; and z."""
        dk_pke, ek, h, z = self._split_secret_key(dk)
        key, c_again = self._encrypt(ek, h, self.pke.decrypt(dk_pke, c[: self.pke.sizes["ct"]]))
        return key if reencrypts(c, c_again) else None, z


class Round3Kem(FujisakiOkamoto):
    """The transform of Kyber, Saber and NewHope, with two hashes that FIPS 203 dropped."""

    @abstractmethod
    def _kdf(self, data: bytes) -> bytes: ...

    def _encaps(self, ek: bytes, seed: bytes) -> tuple[bytes, bytes]:
        key, c = self._encrypt(ek, self._hash(ek, "H(ek)"), self._message(seed))
        return self._kdf(key + self._hash(c, "H(c)")), c

    def _message(self, seed: bytes) -> bytes:
        """Hashed, so that the generator's own output is never sent."""
        return self._hash(seed, "H(seed)")

    def _decaps(self, dk: bytes, ct: bytes) -> bytes:
        key, z = self._open(dk, ct)
        return self._kdf((key or z) + self._hash(ct, "H(c)"))
