"""Key generation, signing and verification (FIPS 204, section 6), as both revisions share them.

The revisions differ only in how they hash seeds and messages before calling these.
"""

from abc import abstractmethod
from typing import NamedTuple

from pqctool.errors import InputError
from pqctool.observe import Bound, show, step
from pqctool.poly.engine import Operand
from pqctool.poly.rings import Poly
from pqctool.schemes.base import InRing, SignatureScheme
from pqctool.schemes.mldsa import algebra, encoding, sampling
from pqctool.schemes.mldsa.encoding import SecretKey
from pqctool.schemes.mldsa.parameters import PARAMETERS, RING, D
from pqctool.schemes.outcomes import rejected, verdict
from pqctool.schemes.packing import cut
from pqctool.symmetric.sha3 import shake256 as H

# A real key needs about five attempts, and more than this with probability below 2^-256.
MOST_ATTEMPTS = 1000


class PreparedKey(NamedTuple):
    """What every attempt multiplies by, made ready once."""

    A: Operand
    s1: Operand
    s2: Operand
    t0: Operand


class FiatShamirWithAborts(InRing, SignatureScheme):
    problem = "MLWE+MSIS"
    default_plan = "ntt"
    keygen_draws = (32,)

    def __init__(self, name: str, mul: str | None) -> None:
        super().__init__(name, RING, mul)
        self.p = PARAMETERS[name]
        self.sizes = encoding.sizes(self.p)

    @abstractmethod
    def _expand_seed(self, xi: bytes) -> bytes:
        """128 bytes: rho, rho' and K."""

    def _keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        """Algorithm 6."""
        p, engine = self.p, self.engine
        rho, rho_prime, K = cut(self._expand_seed(seed), 32, 64)
        A_hat = sampling.expand_a(p, rho)
        s1, s2 = sampling.expand_s(p, rho_prime)
        show(rho=rho, rho_prime=rho_prime, K=K, A_hat=A_hat, s1=s1, s2=s2)
        t = algebra.public_vector(engine, engine.from_ntt("A", *A_hat), s1, s2)
        t1, t0 = algebra.split_public_vector(t, D)
        show(t=t, t1=t1, t0=t0)
        pk = encoding.pk_encode(rho, t1)
        tr = self.tr(pk)
        show(tr=tr)
        return pk, encoding.sk_encode(p, SecretKey(rho, K, tr, s1, s2, t0))

    def tr(self, pk: bytes) -> bytes:
        return H(pk, self.p.tr_bytes, "tr")

    def public_key_of(self, sk: bytes) -> bytes:
        key, engine = self._decode_secret_key(sk), self.engine
        A = engine.from_ntt("A", *sampling.expand_a(self.p, key.rho))
        t1, _ = algebra.split_public_vector(algebra.public_vector(engine, A, key.s1, key.s2), D)
        return encoding.pk_encode(key.rho, t1)

    def _challenge(self, c_tilde: bytes) -> Poly:
        return sampling.sample_in_ball(self.p, c_tilde)

    def _mu(self, tr: bytes, message: bytes) -> bytes:
        """What is really signed: the message, bound to the public key."""
        return H(tr + message, 64, "mu")

    def _decode_secret_key(self, sk: bytes) -> SecretKey:
        return encoding.sk_decode(self.p, self._secret_key(sk))

    def _sign(self, key: SecretKey, mu: bytes, mask_seed: bytes) -> bytes:
        """Algorithm 7: try fresh masks until a signature comes out that says nothing of the key."""
        p, engine = self.p, self.engine
        A_hat = sampling.expand_a(p, key.rho)
        show(mu=mu, mask_seed=mask_seed, A_hat=A_hat, s1=key.s1, s2=key.s2, t0=key.t0)
        prepared = PreparedKey(
            s1=engine.prepare("s1", key.s1),
            s2=engine.prepare("s2", key.s2),
            t0=engine.prepare("t0", key.t0),
            A=engine.from_ntt("A", *A_hat),
        )
        for attempt in range(MOST_ATTEMPTS):
            with step("attempt", self.algorithms["attempt"][1], label=str(attempt + 1)):
                signature = self._attempt(prepared, mu, mask_seed, kappa=attempt * p.l)
            if signature:
                show(attempts=attempt + 1, sig=signature)
                return signature
        raise InputError(f"the secret key is damaged: {MOST_ATTEMPTS} attempts were all rejected")

    def _attempt(self, key: PreparedKey, mu: bytes, mask_seed: bytes, kappa: int) -> bytes | None:
        p, engine = self.p, self.engine
        y = sampling.expand_mask(p, mask_seed, kappa, p.l)
        w, w1 = algebra.commit(engine, key.A, y, p.gamma2)
        c_tilde = H(mu + encoding.w1_encode(p, w1), p.c_tilde_bytes, "c_tilde")
        c = self._challenge(c_tilde)
        show(y=y, w=w, w1=w1, c_tilde=c_tilde, c=c)

        c_ready = engine.prepare("c", [c])
        z, r, r0 = algebra.respond(engine, c_ready, key.s1, key.s2, y, w, p.gamma2)
        show(z=z, r0=r0)
        # Near the edge of its range z would betray s1; a large r0 could carry into w1.
        if rejected(
            z=self.z_bound(algebra.norm(z)),
            r0=Bound("|r0| < gamma2 - beta", algebra.norm(r0), p.gamma2 - p.beta - 1),
        ):
            return None

        ct0, h = algebra.hint(engine, c_ready, key.t0, r, p.gamma2)
        show(ct0=ct0, h=h)
        # A hint can mend a carry of one at most, and a signature has room for omega of them.
        if rejected(
            ct0=Bound("|c*t0| < gamma2", algebra.norm(ct0), p.gamma2 - 1),
            hints=Bound("hints <= omega", algebra.weight(h), p.omega),
        ):
            return None
        show(outcome="accepted")
        return encoding.sig_encode(p, c_tilde, z, h)

    def _verify(self, pk: bytes, mu: bytes, signature: bytes) -> bool:
        """Algorithm 8."""
        p, engine = self.p, self.engine
        if len(signature) != self.sizes["sig"]:
            return verdict(f"it has {len(signature)} bytes, not {self.sizes['sig']}")
        rho, t1 = encoding.pk_decode(pk)
        c_tilde, z, h = encoding.sig_decode(p, signature)
        if h is None:
            return verdict("its hint is malformed")

        A_hat, c = sampling.expand_a(p, rho), self._challenge(c_tilde)
        show(mu=mu, A_hat=A_hat, t1=t1, c_tilde=c_tilde, z=z, h=h, c=c)
        A, c_ready = engine.from_ntt("A", *A_hat), engine.prepare("c", [c])
        t_high = algebra.shifted_up(t1, D)
        w_approx, w1 = algebra.recommit(engine, A, z, c_ready, t_high, h, p.gamma2)
        c_tilde_again = H(mu + encoding.w1_encode(p, w1), p.c_tilde_bytes, "c_tilde")
        z_bound = self.z_bound(algebra.norm(z))
        show(w_approx=w_approx, w1=w1, c_tilde_again=c_tilde_again, z_bound=z_bound)
        if not z_bound.holds:
            return verdict("z is too large")
        return verdict(None if c_tilde_again == c_tilde else "w1 does not hash to its c_tilde")

    def z_bound(self, norm: int) -> Bound:
        return Bound("|z| < gamma1 - beta", norm, self.p.gamma1 - self.p.beta - 1)
