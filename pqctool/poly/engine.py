"""The engine: the only way in which a scheme multiplies.

A scheme hands whole vectors to the engine and gets opaque operands back, so one text serves every
plan. A plan that starts with ntt or ntt-crt keeps its operands transformed between products; any
other keeps them as coefficients.

ML-KEM and ML-DSA sample their matrix, and ML-KEM stores its keys, in the standard's NTT domain.
An engine that works anywhere else converts them, as a visible step. Without that step the scheme
would verify its own signatures and nobody else's.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pqctool.arith.linear import add, subtract
from pqctool.observe import Kind, step
from pqctool.poly.domains import domain_for
from pqctool.poly.ntt.form import NttPoly, intt, standard_transform, transformed
from pqctool.poly.ntt.transform import Transform
from pqctool.poly.rings import Poly, Ring

Vector = list[Poly]


@dataclass(frozen=True)
class Operand:
    """A matrix in the engine's own form, named for the trace. A vector is one row."""

    name: str
    rows: Sequence[Sequence[Any]]

    def transposed(self) -> "Operand":
        return Operand(f"{self.name}^T", list(zip(*self.rows)))

    def entry_name(self, i: int, j: int) -> str:
        if len(self.rows) > 1:
            return f"{self.name}[{i}][{j}]"
        return f"{self.name}[{j}]" if len(self.rows[0]) > 1 else self.name

    def renamed(self, name: str) -> "Operand":
        return Operand(name, self.rows)

    def __add__(self, other: "Operand") -> "Operand":
        return Operand(f"({self.name} + {other.name})", [add(self.rows[0], other.rows[0])])

    def __sub__(self, other: "Operand") -> "Operand":
        return Operand(f"({self.name} - {other.name})", [subtract(self.rows[0], other.rows[0])])


class Engine:
    is_fast = False  # tuned code stands in for the plan while nothing is recorded

    def __init__(self, ring: Ring, plan: str) -> None:
        self.ring = ring
        multiplier, self._domain = domain_for(ring, plan)
        self.plan, self._method = multiplier.plan, multiplier.stage.name

    def prepare(self, name: str, *rows: Sequence[Poly]) -> Operand:
        """Take in a vector, or the rows of a matrix, in coefficient form."""
        operand = Operand(name, rows)
        if not self._domain.transforms:
            return operand
        return _each("prepare", f"NTT of {name}", "multiplying", self._domain.enter, operand)

    def from_ntt(self, name: str, *rows: Sequence[NttPoly]) -> Operand:
        """Take in a vector, or the rows of a matrix, in the standard's NTT form."""
        operand = Operand(name, rows)
        if self._in_standard_domain:
            return operand

        def convert(f_hat: NttPoly, label: str) -> Any:
            return self._domain.enter(intt(f_hat, label=label), label)

        return _each("convert", f"{name} out of the NTT domain", "converting", convert, operand)

    def matvec(self, matrix: Operand, vector: Operand) -> Operand:
        """The matrix times the vector. A matrix of one row gives an inner product."""
        name = f"{matrix.name}*{vector.name}"
        with step("matvec", label=f"{name} by {self._method}"):
            sums = []
            for i, row in enumerate(matrix.rows):
                terms = [self._product(matrix, i, j, vector, j) for j in range(len(row))]
                sums.append(sum(terms[1:], start=terms[0]))
            return Operand(name, [sums])

    def scale(self, c: Operand, vector: Operand) -> Operand:
        """The single polynomial c times each entry of the vector."""
        name = f"{c.name}*{vector.name}"
        with step("scale", label=f"{name} by {self._method}"):
            entries = range(len(vector.rows[0]))
            return Operand(name, [[self._product(c, 0, 0, vector, j) for j in entries]])

    def product(self, **factors: Poly) -> Poly:
        """One product of two named polynomials, neither of which is wanted in another."""
        left, right = (self.prepare(name, [f]) for name, f in factors.items())
        return self.to_coeffs(self.scale(left, right))[0]

    def to_coeffs(self, vector: Operand) -> Vector:
        """Give a vector back in coefficient form."""
        if self._domain.transforms:
            label = f"inverse NTT of {vector.name}"
            vector = _each("to_coeffs", label, "multiplying", self._domain.leave, vector)
        return list(vector.rows[0])

    def to_ntt(self, vector: Operand) -> list[NttPoly]:
        """Give a vector back in the standard's NTT form."""

        def convert(entry: Any, label: str) -> NttPoly:
            return transformed(self._domain.leave(entry, label), self.standard, label)

        if not self._in_standard_domain:
            label = f"{vector.name} into the NTT domain"
            vector = _each("convert", label, "converting", convert, vector)
        return list(vector.rows[0])

    @cached_property
    def standard(self) -> Transform:
        return standard_transform(self.ring)

    @cached_property
    def _in_standard_domain(self) -> bool:
        return self._domain.tree == self.standard.tree

    def _product(self, left: Operand, i: int, j: int, right: Operand, k: int) -> Any:
        a, b = left.rows[i][j], right.rows[0][k]
        label = f"{left.entry_name(i, j)} * {right.entry_name(0, k)}"
        return self._domain.product(a, b, label)


def _each(
    name: str, label: str, kind: Kind, function: Callable[[Any, str], Any], operand: Operand
) -> Operand:
    """Apply `function` to every entry, as one step."""
    with step(name, kind=kind, label=label):
        rows = [
            [function(entry, operand.entry_name(i, j)) for j, entry in enumerate(row)]
            for i, row in enumerate(operand.rows)
        ]
        return Operand(operand.name, rows)
