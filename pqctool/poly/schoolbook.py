"""Schoolbook multiplication: the definition of the product."""

from pqctool.observe import Number, Numbers, Table, show, watching
from pqctool.poly.stage import Footprint, Plan, Stage, Task

_FITS_IN_REGISTERS = 4
_FITS_ON_PAPER = range(3, 9)  # sizes at which the rows of partial products are worth showing


class Schoolbook(Stage):
    name = "schoolbook"
    idea = "Multiply every coefficient by every other: n^2 products."
    reference = "the definition of the product"
    example = "1,2,3,4 5,6,7,8 --n 4 --q 17"

    def __init__(self, plan: Plan, task: Task) -> None:
        super().__init__(plan, task)
        plan.must_end()
        self.narrates = task.size in _FITS_ON_PAPER

    def multiply(self, a: Numbers, b: Numbers) -> list[Number]:
        rows: list[Numbers] | None = [] if self.narrates and watching() else None
        product: list[Number] = [0] * (len(a) + len(b) - 1)
        for i, a_i in enumerate(a):
            for k, b_j in enumerate(b, start=i):
                product[k] += a_i * b_j
            if rows is not None:
                rows.append([f"+ a{i} * b", *product[: i + len(b)], *[""] * (len(a) - 1 - i)])
        if rows:
            show(sums=Table(["", *(f"x^{k}" for k in range(len(product)))], rows))
        return product

    def work(self) -> int:
        return self.task.size**2

    def footprint(self) -> Footprint:
        """Column by column, with the sum in a register. Short operands stay in registers too."""
        n = self.task.size
        return Footprint(2 * n if n <= _FITS_IN_REGISTERS else 2 * n * n, 2 * n - 1)


SCHOOLBOOK = Plan(Schoolbook)
