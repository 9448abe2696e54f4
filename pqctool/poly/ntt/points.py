"""A complete NTT is a list of values at fixed points. Each scheme lists them in its own order."""

from collections.abc import Iterable

from pqctool.poly.engine import Engine
from pqctool.poly.ntt.form import NttPoly
from pqctool.poly.rings import Poly


def bit_reversed(n: int) -> list[int]:
    """0 to n - 1, each with its bits in reverse."""
    half = bit_reversed(n // 2) if n > 1 else []
    return [2 * i + low for low in (0, 1) for i in half] or [0]


class Points:
    """Between the engine's order, and one whose entry i is the value at root^(2 order[i] + 1)."""

    def __init__(self, engine: Engine, root: int, order: Iterable[int]) -> None:
        self._ring, self._transform = engine.ring, engine.standard
        tree = self._transform.tree
        place = {point: i for i, point in enumerate(tree.leaves)}
        self._places = [place[pow(root, 2 * i + 1, tree.q)] for i in order]

    def ours(self, values: Iterable[int]) -> NttPoly:
        placed = sorted(zip(self._places, values))
        return NttPoly.of(self._ring, self._transform, [value for _, value in placed])

    def theirs(self, f_hat: NttPoly) -> Poly:
        return self._ring([f_hat[i] for i in self._places])
