"""Tables for generated multipliers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich.console import Console

from pqctool.views.grid import Right
from pqctool.views.reports import print_note, print_section, print_table

Row = Mapping[str, Any]


def cell(value: Any) -> Any:
    if isinstance(value, bool):
        return "yes" if value else "NO"
    if isinstance(value, float):
        return Right(f"{value:,.0f}" if value >= 1000 else f"{value:.3g}")
    return value if isinstance(value, str) else Right("-" if value is None else f"{value:,}")


def print_rows(
    console: Console, rows: Iterable[Row], columns: Sequence[str], notes: Iterable[str]
) -> None:
    headings = [column.replace("_", "-") for column in columns]
    print_table(console, headings, [[cell(row[column]) for column in columns] for row in rows])
    for note in notes:
        print_note(console, note)


def print_exploration(
    console: Console, rows: Sequence[Row], published: Sequence[Row], picture: Any
) -> None:
    def merits(row: Row) -> list[Any]:
        figures = [
            row["latency"],
            row["area"],
            row["power"],
            10**6 * row["area_merit"],
            row["power_merit"],
        ]
        return [*map(cell, figures), "•" * row["pareto"]]

    headings = ["µs", "area", "mW", "FoM A", "FoM P", ""]
    table = [
        [chr(97 + i % 26), row["name"], cell(row["cycles"]), cell(row["delay"]), *merits(row)]
        for i, row in enumerate(rows)
    ]
    print_section(
        console, "Measured by Yosys and OpenSTA", ["", "design", "cycles", "ns", *headings], table
    )
    console.print(picture)
    console.print()
    table = [
        [row["technology"], row["width"], row["name"], cell(row["mhz"]), *merits(row)]
        for row in published
    ]
    print_section(
        console,
        "Published: Imran 2023, Tables 3, 4 and I",
        ["", "bits", "design", "MHz", *headings],
        table,
    )
    print_note(
        console,
        "• is the Pareto front of area and latency. FoM A is 10^6 / (area × µs), and FoM P is "
        "1 / (mW × µs); higher is better. Area is in µm², or LUTs on Artix-7. Compare only within "
        "one technology.",
    )
