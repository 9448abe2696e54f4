"""Integers as rows of limbs, lowest first, and the carries between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from pqctool.arith.carryless import Carryless
from pqctool.arith.linear import scale
from pqctool.observe import Number, Numbers, Table, as_data, plain, show, step, watching


class Operand(NamedTuple):
    """An integer and the room that it has: the work depends on the room, not on the value."""

    value: int
    room: int  # the value is less than this in size

    @property
    def bits(self) -> int:
        return (self.room - 1).bit_length()


class Term(NamedTuple):
    """weight * operand * base^offset."""

    weight: int
    operand: Operand
    offset: int = 0


@dataclass(frozen=True)
class NumberSystem:
    base: int  # of one limb
    carryless: bool = False

    def data(self, value: int) -> Number:
        return as_data(Carryless(value) if self.carryless else value)

    def length(self, room: int) -> int:
        """How many limbs the numbers below `room` need."""
        length = ((room - 1).bit_length() - 1) // (self.base - 1).bit_length()
        length, reach = max(0, length), self.base ** max(0, length)
        while reach < room:
            length, reach = length + 1, reach * self.base
        return length

    def limbs(self, operand: Operand) -> list[Number]:
        """The limbs of its magnitude."""
        rest, limbs = abs(operand.value), []
        for _ in range(self.length(operand.room)):
            rest, limb = divmod(rest, self.base)
            limbs.append(self.data(limb))
        return limbs

    def value(self, limbs: Numbers) -> int:
        total = 0
        for limb in reversed(limbs):
            total = total * self.base + int(plain(limb))
        return total

    def add(self, label: str, terms: Sequence[Term]) -> Operand:
        """Add the terms column by column, then pass the carries up. A borrow is a carry of -1."""
        columns: list[Number] = []
        signed = [(weight if x.value >= 0 else -weight, x, at) for weight, x, at in terms if weight]
        with step("add", label=label):
            for weight, operand, offset in sorted(signed, key=lambda term: term[0] < 0):
                limbs = scale(abs(weight), self.limbs(operand))
                columns += [0] * (offset + len(limbs) - len(columns))
                for i, limb in enumerate(limbs, start=offset):
                    columns[i] = columns[i] + limb if weight > 0 else columns[i] - limb
            total = self.value(columns if self.carryless else self._carry(columns))
            show(sum=self.shown(total))
        return Operand(total, 1 + sum(abs(w) * (x.room - 1) * self.base**at for w, x, at in signed))

    def _carry(self, columns: Numbers) -> list[Number]:
        limbs, carries = [], [0]
        for column in columns:
            carry, limb = divmod(column + carries[-1], self.base)
            limbs.append(limb)
            carries.append(carry)
        if watching():
            rows = enumerate(zip(columns, carries, limbs, carries[1:]))
            shown = [[i, *map(self.shown, row)] for i, row in rows]
            show(carries=Table(["", "column", "carry in", "limb", "carry out"], shown))
        return [*limbs, carries[-1]]

    def shown(self, number: Number) -> str:
        """In hex where the limbs are binary, so that they can be seen."""
        value = int(plain(number))
        binary = self.base.bit_count() == 1 and not -256 < value < 10
        return hex(value) if binary else str(Decimal(value))  # `str` has a limit, and this has none
