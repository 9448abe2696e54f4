"""For rings with no tuned engine: while nobody is recording, one long product does the work."""

from typing import Any

from pqctool.observe import recording
from pqctool.poly.engine import Engine, Operand
from pqctool.poly.multiplier import multiplier
from pqctool.poly.rings import Ring


class StandInEngine(Engine):
    def __init__(self, ring: Ring, plan: str) -> None:
        super().__init__(ring, plan)
        self.is_fast = not self._domain.transforms  # an NTT is quick enough as it is

    def _product(self, left: Operand, i: int, j: int, right: Operand, k: int) -> Any:
        if recording() or not self.is_fast:
            return super()._product(left, i, j, right, k)
        return multiplier(self.ring, "kronecker")(left.rows[i][j], right.rows[0][k])
