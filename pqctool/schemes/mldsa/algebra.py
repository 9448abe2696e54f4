"""ML-DSA without its hashing and packing. It runs in any ring, so a toy example is the real code.

The signer commits to the high bits w1 of w = A y, gets a challenge c, and answers z = y + c s1.
The verifier finds w1 again from

    A z - c t = A y + c A s1 - c (A s1 + s2) = w - c s2,

whose high bits are those of w as long as the small c s2 carries nothing into them. The public key
holds only t's high bits, so a hint says where the missing c t0 would have caused a carry.
"""

from collections.abc import Callable
from functools import partial

from pqctool.arith.linear import add, subtract
from pqctool.observe import step, tuned
from pqctool.poly.engine import Engine, Operand, Vector
from pqctool.schemes.mldsa import bulk, rounding


def public_vector(engine: Engine, A: Operand, s1: Vector, s2: Vector) -> Vector:
    """t = A s1 + s2. Algorithm 6, line 5."""
    return add(engine.to_coeffs(engine.matvec(A, engine.prepare("s1", s1))), s2)


@tuned(bulk.split_public_vector)
def split_public_vector(t: Vector, d: int) -> tuple[Vector, Vector]:
    """t1 for the public key, t0 for the secret one. Algorithm 6, line 6."""
    with step("Power2Round", "FIPS 204, Algorithm 35", kind="rounding", label="t"):
        pairs = [zip(*(rounding.power2round(r, d) for r in f)) for f in t]
        t1, t0 = zip(*(map(f.ring, pair) for f, pair in zip(t, pairs)))
        return list(t1), list(t0)


def commit(engine: Engine, A: Operand, y: Vector, gamma2: int) -> tuple[Vector, Vector]:
    """w = A y, and its high bits w1. Algorithm 7, lines 12 and 13."""
    w = engine.to_coeffs(engine.matvec(A, engine.prepare("y", y)))
    with step("HighBits", "FIPS 204, Algorithm 37", kind="rounding", label="w"):
        return w, _each_coefficient(rounding.high_bits, gamma2, w)


def respond(
    engine: Engine, c: Operand, s1: Operand, s2: Operand, y: Vector, w: Vector, gamma2: int
) -> tuple[Vector, Vector, Vector]:
    """z = y + c s1, r = w - c s2, and the low bits r0 of r. Algorithm 7, lines 18 to 21."""
    z = add(y, engine.to_coeffs(engine.scale(c, s1)))
    r = subtract(w, engine.to_coeffs(engine.scale(c, s2)))
    with step("LowBits", "FIPS 204, Algorithm 38", kind="rounding", label="w - c*s2"):
        return z, r, _each_coefficient(rounding.low_bits, gamma2, r)


def hint(engine: Engine, c: Operand, t0: Operand, r: Vector, gamma2: int) -> tuple[Vector, Vector]:
    """c t0, and the hint that makes up for it. Algorithm 7, lines 25 and 26."""
    ct0 = engine.to_coeffs(engine.scale(c, t0))
    correction, seen_by_verifier = [-f for f in ct0], add(r, ct0)
    with step("MakeHint", "FIPS 204, Algorithm 39", kind="rounding"):
        return ct0, _each_coefficient(rounding.make_hint, gamma2, correction, seen_by_verifier)


def recommit(
    engine: Engine, A: Operand, z: Vector, c: Operand, t_high: Vector, h: Vector, gamma2: int
) -> tuple[Vector, Vector]:
    """The verifier's w, and the signer's w1. t_high is t1 * 2^d. Algorithm 8, lines 9 and 10."""
    Az = engine.matvec(A, engine.prepare("z", z))
    w_approx = engine.to_coeffs(Az - engine.scale(c, engine.prepare("t1*2^d", t_high)))
    with step("UseHint", "FIPS 204, Algorithm 40", kind="rounding"):
        return w_approx, _each_coefficient(rounding.use_hint, gamma2, h, w_approx)


@tuned(bulk.shifted_up)
def shifted_up(t1: Vector, d: int) -> Vector:
    return [f.map(lambda x: x << d) for f in t1]


@tuned(bulk.weight)
def weight(h: Vector) -> int:
    """How many ones a hint has."""
    return sum(map(sum, h))


def norm(vector: Vector) -> int:
    return max(f.norm() for f in vector)


@tuned(bulk.each_coefficient)
def _each_coefficient(function: Callable[..., int], gamma2: int, *vectors: Vector) -> Vector:
    ring = vectors[0][0].ring
    apply = partial(function, gamma2=gamma2, q=ring.q)
    return [ring(map(apply, *polys)) for polys in zip(*vectors, strict=True)]
