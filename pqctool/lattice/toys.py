"""Kyber, Saber and Dilithium with parameters of your own. The algebra is the real schemes' code;
only the sampling is simpler, and nothing is packed into bytes."""

import hashlib
import random
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from pqctool.errors import InputError, as_integer
from pqctool.lattice.sampling import MOST_ETA, binomial, source_for, toy_ring, uniform
from pqctool.observe import Bound, show, step
from pqctool.poly.engine import Engine, Vector
from pqctool.poly.rings import Poly, Ring
from pqctool.schemes.mldsa import algebra as dilithium
from pqctool.schemes.mldsa.core import MOST_ATTEMPTS
from pqctool.schemes.mlkem import algebra as kyber
from pqctool.schemes.mlkem.encoding import compress_vector, decompress_vector
from pqctool.schemes.outcomes import rejected
from pqctool.schemes.saber import algebra as saber
from pqctool.schemes.saber.parameters import Parameters as SaberParameters

_MOST = {"n": 1024, "k": 16, "l": 16, "mu": 2 * MOST_ETA}
_MOST |= dict.fromkeys(("eta", "eta1", "eta2", "du", "dv", "d", "eps_q"), MOST_ETA)


class Run(NamedTuple):
    ok: bool  # the message came back, or the signature verified
    values: dict[str, Any]


@dataclass(frozen=True)
class Toy:
    may_be_zero: ClassVar[tuple[str, ...]] = ()
    n: int = 4

    def __post_init__(self) -> None:
        for name in (f.name for f in fields(self) if f.name != "mul"):
            value = as_integer(name, getattr(self, name), least=int(name not in self.may_be_zero))
            if value > _MOST.get(name, value):
                raise InputError(f"{name} must be at most {_MOST[name]}, not {value}")
            object.__setattr__(self, name, value)
        self._check()

    def _check(self) -> None:
        """Whether the parameters fit each other."""

    @cached_property
    def ring(self) -> Ring:
        return toy_ring(self.n, getattr(self, "q"))  # noqa: B009 - a field or a property

    def _matrix(self, rows: int, columns: int, source: random.Random) -> list[Vector]:
        return [[self.ring.random(source) for _ in range(columns)] for _ in range(rows)]

    def _noise(self, length: int, eta: int, source: random.Random) -> Vector:
        return [binomial(self.ring, eta, source) for _ in range(length)]


@dataclass(frozen=True)
class ToyKyber(Toy):
    may_be_zero = ("du", "dv", "eta2")
    q: int = 137
    k: int = 2
    eta1: int = 2
    eta2: int = 2
    du: int = 0  # bits kept of u and of v; 0 keeps all
    dv: int = 0
    mul: str = "schoolbook"

    def run(self, seed: int = 0) -> Run:
        """Make keys, encrypt n random bits, and decrypt them."""
        source, engine = source_for(seed), Engine(self.ring, self.mul)
        with step("KeyGen", label="t = A s + e"):
            A = self._matrix(self.k, self.k, source)
            s, e = (self._noise(self.k, self.eta1, source) for _ in "se")
            A_ready, s_ready = engine.prepare("A", *A), engine.prepare("s", s)
            t = kyber.public_vector(engine, A_ready, s_ready, e)
            public = engine.to_coeffs(t)
            show(A=A, s=_signed(s), e=_signed(e), t=public)
        with step("Encrypt", label="u = A^T y + e1, v = t.y + e2 + m q/2"):
            m, y = uniform(self.ring, 0, 1, source), self._noise(self.k, self.eta1, source)
            *e1, e2 = self._noise(self.k + 1, self.eta2, source)
            show(m=m, y=_signed(y), e1=_signed(e1), e2=e2.centred())
            u, v = kyber.encrypt(engine, A_ready, t, y, e1, e2, m)
            u, [v] = _squeezed("u", u, self.du), _squeezed("v", [v], self.dv)
        with step("Decrypt", label="round w = v - s.u"):
            decrypted = kyber.decrypt(engine, s_ready, u, v)
            show(m=decrypted)
        values = {"A": A, "s": s, "e": e, "t": public, "m": m, "u": u, "v": v}
        return Run(decrypted == m, values | {"decrypted": decrypted})


def _squeezed(name: str, vector: Vector, bits: int) -> Vector:
    """With enough bits for every residue nothing is lost, and the ring could not hold them."""
    if not bits or 2**bits > (vector[0].ring.q or 0):
        return vector
    return decompress_vector(name, compress_vector(name, vector, bits), bits)


def _signed(vector: Vector) -> list[list[int]]:
    return [f.centred() for f in vector]


@dataclass(frozen=True)
class ToySaber(Toy):
    l: int = 2
    mu: int = 2
    eps_q: int = 9  # q, p and T are these powers of two
    eps_p: int = 6
    eps_t: int = 3
    mul: str = "schoolbook"

    @property
    def q(self) -> int:
        return 1 << self.eps_q

    @property
    def parameters(self) -> SaberParameters:
        return SaberParameters(self.l, self.mu, self.eps_t, self.eps_p, self.eps_q)

    def _check(self) -> None:
        if not self.eps_t < self.eps_p < self.eps_q:
            raise InputError("each rounding must drop a bit at least: eps_t < eps_p < eps_q")
        if self.mu % 2:
            raise InputError(f"mu counts two equal groups of coins, so it cannot be {self.mu}")

    def run(self, seed: int = 0) -> Run:
        """Make keys, encrypt n random bits, and decrypt them."""
        source, engine, p = source_for(seed), Engine(self.ring, self.mul), self.parameters
        with step("KeyGen", label="b = A^T s, rounded"):
            A, s = self._matrix(p.l, p.l, source), self._noise(p.l, p.mu // 2, source)
            A_ready = engine.prepare("A", *A)
            b = saber.rounded_product(engine, p, A_ready.transposed(), engine.prepare("s", s))
            show(A=A, s=_signed(s), b=b)
        with step("Encrypt", label="b' = A s' and c_m = b.s' - m p/2, rounded"):
            m, s_prime = uniform(self.ring, 0, 1, source), self._noise(p.l, p.mu // 2, source)
            show(m=m, s_prime=_signed(s_prime))
            b_prime, c_m = saber.encrypt(engine, p, A_ready, b, s_prime, m)
        with step("Decrypt", label="round b'.s - c_m"):
            decrypted = saber.decrypt(engine, p, s, b_prime, c_m)
            show(m=decrypted)
        values = {"A": A, "s": s, "b": b, "m": m, "b_prime": b_prime, "c_m": c_m}
        return Run(decrypted == m, values | {"decrypted": decrypted})


@dataclass(frozen=True)
class ToyDilithium(Toy):
    may_be_zero = ("d",)
    q: int = 16417
    k: int = 3
    l: int = 2
    eta: int = 10
    tau: int = 4
    gamma1: int = 1024
    gamma2: int = 513
    d: int = 0  # low bits of t that the public key leaves out; with none, no hint is ever set
    mul: str = "schoolbook"

    @property
    def beta(self) -> int:
        return self.tau * self.eta

    def _check(self) -> None:
        if self.tau > self.n:
            raise InputError(f"a challenge has n = {self.n} places, too few for tau = {self.tau}")
        if (self.q - 1) % (2 * self.gamma2) or self.q - 1 == 2 * self.gamma2:
            raise InputError(f"2 * gamma2 must be a proper divisor of q - 1 = {self.q - 1}")
        if self.beta >= min(self.gamma1, self.gamma2) or 2 * self.gamma1 > self.q:
            raise InputError(
                f"gamma1 and gamma2 must exceed beta = tau * eta = {self.beta}, and gamma1 must be "
                "at most q/2"
            )

    def run(self, seed: int = 0) -> Run:
        """Make keys, sign, and verify."""
        source, engine, R = source_for(seed), Engine(self.ring, self.mul), self.ring
        with step("KeyGen", label="t = A s1 + s2"):
            A = self._matrix(self.k, self.l, source)
            s1, s2 = (
                [uniform(R, -self.eta, self.eta, source) for _ in range(size)]
                for size in (self.l, self.k)
            )
            A_ready = engine.prepare("A", *A)
            t = dilithium.public_vector(engine, A_ready, s1, s2)
            t1, t0 = dilithium.split_public_vector(t, self.d)
            show(A=A, s1=_signed(s1), s2=_signed(s2), t=t)
        secrets = [engine.prepare(*pair) for pair in (("s1", s1), ("s2", s2), ("t0", t0))]
        signature, attempts = None, 0
        while not signature:
            if attempts == MOST_ATTEMPTS:
                raise InputError(f"{attempts} attempts were all rejected: widen gamma1 and gamma2")
            attempts += 1
            with step("attempt", label=str(attempts)):
                signature = self._attempt(engine, A_ready, secrets, source)
        c, z, h = signature
        with step("Verify", label="the high bits of A z - c t must give c again"):
            t_high, c_ready = [f.map(lambda x: x << self.d) for f in t1], engine.prepare("c", [c])
            _, w1 = dilithium.recommit(engine, A_ready, z, c_ready, t_high, h, self.gamma2)
            ok = self._challenge(w1) == c
            show(w1=w1, outcome="valid" if ok else "invalid")
        values = {"A": A, "s1": s1, "s2": s2, "t": t, "c": c, "z": z, "h": h}
        return Run(ok, values | {"attempts": attempts})

    def _attempt(
        self, engine: Engine, A: Any, secrets: list[Any], source: random.Random
    ) -> tuple[Poly, Vector, Vector] | None:
        s1, s2, t0 = secrets
        y = [uniform(self.ring, 1 - self.gamma1, self.gamma1, source) for _ in range(self.l)]
        w, w1 = dilithium.commit(engine, A, y, self.gamma2)
        c = self._challenge(w1)
        c_ready = engine.prepare("c", [c])
        z, r, r0 = dilithium.respond(engine, c_ready, s1, s2, y, w, self.gamma2)
        show(y=_signed(y), w1=w1, c=c.centred(), z=_signed(z))
        if rejected(
            z=Bound("|z| < gamma1 - beta", dilithium.norm(z), self.gamma1 - self.beta - 1),
            r0=Bound("|r0| < gamma2 - beta", dilithium.norm(r0), self.gamma2 - self.beta - 1),
        ):
            return None
        ct0, h = dilithium.hint(engine, c_ready, t0, r, self.gamma2)
        if self.d and rejected(ct0=Bound("|c*t0| < gamma2", dilithium.norm(ct0), self.gamma2 - 1)):
            return None
        show(outcome="accepted")
        return c, z, h

    def _challenge(self, w1: Vector) -> Poly:
        source = random.Random(hashlib.sha3_256(str([list(f) for f in w1]).encode()).digest())
        places = source.sample(range(self.n), self.tau)
        return self.ring([source.choice((-1, 1)) * (i in places) for i in range(self.n)])
