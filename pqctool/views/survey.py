"""The survey of twelve schemes, as four tables."""

from collections.abc import Sequence

from rich.console import Console

from pqctool.cost.survey import MEMORY_MHZ, Row
from pqctool.views.grid import KEEP_TOGETHER, Right
from pqctool.views.reports import grouped, print_note, print_section

_NOTE = (
    "Counts are of one run: key generation, then both parties' work. A product is of two "
    "polynomials, two matrices or two long integers; inversions and Falcon's FFTs are in mul but "
    "not in products. Published figures are from Imran's thesis (2023), Appendix 1, for 65 nm; it "
    "studied the code of round 2, and sized operands by their C types. Its estimate gives every "
    "scheme a bit-serial schoolbook multiplier at 500 MHz, and no control logic. We add up its "
    f"tables, with memories at {MEMORY_MHZ} MHz, which gives the one total that its text states."
)


def print_survey(console: Console, rows: Sequence[Row]) -> None:
    print_section(
        console,
        "Design",
        ["set", "problem", "ring", "multiplier"],
        [[r["set"], r["problem"], r["ring"], _methods(r["multiplier"])] for r in rows],
    )
    print_section(
        console,
        "Arithmetic and bytes, counted",
        ["set", "bits", "products", "mul", "pk", "sk", "ct/sig"],
        [[r["set"], *map(grouped, _numbers(r))] for r in rows],
    )
    print_section(
        console,
        "Hashes and ciphers, counted",
        ["set", "keccak", "calls"],
        [[r["set"], grouped(r["counts"]["keccak"]), _calls(r["hashes"])] for r in rows],
    )
    print_section(
        console,
        "Published, and the sum of its blocks",
        ["set", "multiplier", "bits", "RAM kB", "ROM kB", "mm²", "mW"],
        [_published(row["published"]) for row in rows],
    )
    print_note(console, _NOTE)


def _methods(plan: str) -> str:
    """A plan that splits always ends in schoolbook."""
    return ", ".join(dict.fromkeys(plan.removesuffix("/schoolbook").split("/")))


def _numbers(row: Row) -> list[int]:
    sizes = row["sizes"]
    lengths = [sizes["pk"], sizes["sk"], sizes.get("ct") or sizes["sig"]]
    return [row["operand_bits"], row["products"], row["counts"]["mul"], *lengths]


def _calls(hashes: dict[str, int]) -> str:
    return ", ".join(f"{calls:,}{KEEP_TOGETHER}{name}" for name, calls in hashes.items())


def _published(row: Row) -> list[str]:
    sizes = [f"{x:.2f}" if x else "-" for x in (row["ram_kb"], row["rom_kb"])]
    totals = [f"{row['area_mm2']['total']:.2f}", f"{row['power_mw']['total']:,.0f}"]
    return [
        row["set"],
        row["multiplier"],
        grouped(row["operand_bits"]),
        *map(Right, sizes + totals),
    ]
