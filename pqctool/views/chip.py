"""Tables for the coprocessor."""

from collections.abc import Mapping

from rich.console import Console

from pqctool.views.grid import Right
from pqctool.views.reports import print_note, print_section
from pqctool.views.rtl import Row, cell


def print_blocks(console: Console, data: Row) -> None:
    design, blocks, cycles = data["design"], data["blocks"], data["cycles"]
    totals: dict[str, int] = {}
    for each in blocks.values():
        totals |= {block: totals.get(block, 0) + n for block, n in each.items()}
    rows = [
        [
            block,
            *(cell(each.get(block)) for each in blocks.values()),
            "█" * round(40 * total / sum(cycles.values())),
        ]
        for block, total in sorted(totals.items(), key=lambda pair: -pair[1])
    ]
    rows.append(["all", *map(cell, cycles.values()), ""])
    rows.append(
        [
            f"µs at {design['mhz']:g} MHz",
            *(Right(f"{n / design['mhz']:.1f}") for n in cycles.values()),
            "",
        ]
    )
    title = f"{data['scheme']} on {design['name']}: cycles, {data['basis']}"
    print_section(console, title, ["block", *blocks, ""], rows)
    if data.get("right") is not None:
        verdict = "are Saber's own" if data["right"] else "are NOT Saber's"
        console.print(f"The keys, the ciphertext and the secrets {verdict}.")
    for name, output in data.get("outputs", {}).get("program", {}).items():
        console.print(f"{name} = {output.hex()}")
    for note in data["notes"]:
        print_note(console, note)


def print_designs(console: Console, data: Row) -> None:
    def three(values: Mapping[str, float] | None, style: str) -> Right:
        return Right(" ".join(format(x, style) for x in values.values()) if values else "-")

    rows = [
        [
            row["name"],
            three(row["cycles"], "4"),
            three(row["published"], "4"),
            three(row["error"], "+.1%"),
            row["basis"],
        ]
        for row in data["designs"]
    ]
    title = "Cycles for KeyGen, Encaps and Decaps"
    print_section(console, title, ["design", "ours", "published", "error", "basis"], rows)
    rows = [
        [
            row["design"],
            row["technology"],
            Right(row["mhz"]),
            Right(f"{row['area']:.3f}" if row["area"] else "-"),
            cell(row["power"]),
            three(row["latency"], "5.1f"),
            three(row["energy"], ".2f"),
        ]
        for row in data["builds"]
    ]
    title = "Published: Imran 2023, Tables 6 to 12"
    print_section(
        console, title, ["design", "in", "MHz", "mm²", "mW", "latency, µs", "energy, µJ"], rows
    )
    areas = ", ".join(f"{part} {area}" for part, area in data["chip_areas"].items())
    print_note(
        console,
        f"The chip's mm²: {areas}. Latency and energy are from the published cycles, "
        "clock and power.",
    )
