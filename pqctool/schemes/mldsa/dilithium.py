"""Dilithium 3.1: ML-DSA before contexts, pre-hashing and hedging."""

from typing import ClassVar

from pqctool.schemes.inputs import Rng, as_bytes, draw
from pqctool.schemes.mldsa.core import FiatShamirWithAborts
from pqctool.symmetric.sha3 import shake256 as H

_SOURCE = "Dilithium 3.1, Figure 4"


class Dilithium(FiatShamirWithAborts):
    standing = "superseded by ML-DSA"
    algorithms: ClassVar = {
        "keygen": ("Dilithium.Gen", _SOURCE),
        "sign": ("Dilithium.Sign", _SOURCE),
        "verify": ("Dilithium.Verify", _SOURCE),
        "attempt": ("attempt", _SOURCE),
    }

    def _expand_seed(self, xi: bytes) -> bytes:
        return H(xi, 128, "H(zeta)")  # FIPS 204 appends k and l

    def sign(
        self,
        sk: bytes,
        message: bytes,
        context: bytes = b"",
        *,
        prehash: str | None = None,
        deterministic: bool | None = None,
        seed: bytes | None = None,
        rng: Rng | None = None,
    ) -> bytes:
        """Deterministic, unless given a seed or told not to be: then 64 random bytes seed y."""
        message = self._plain_message(message, context, prehash)
        if deterministic is None:
            deterministic = not seed
        manner = "deterministic" if deterministic else "randomised"
        drawn = draw(f"{manner} {self.name} signing", () if deterministic else (64,), seed, rng)
        with self._step("sign"):
            key = self._decode_secret_key(sk)
            mu = self._mu(key.tr, message)
            return self._sign(key, mu, drawn or H(key.K + mu, 64, "H(K, mu)"))

    def verify(
        self,
        pk: bytes,
        message: bytes,
        signature: bytes,
        context: bytes = b"",
        *,
        prehash: str | None = None,
    ) -> bool:
        pk, message = self._public_key(pk), self._plain_message(message, context, prehash)
        with self._step("verify"):
            mu = self._mu(self.tr(pk), message)
            return self._verify(pk, mu, as_bytes("signature", signature))
