"""`check`."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pqctool.cli import options
from pqctool.cli.output import Shown
from pqctool.errors import InputError
from pqctool.schemes.registry import SCHEMES
from pqctool.schemes.registry import scheme as make_scheme

if TYPE_CHECKING:
    from pqctool.diagnose.findings import Diagnosis
    from pqctool.vectors.cases import Case

_MOST_REMARKS = 10


def check(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A .rsp file, ACVP JSON, or a folder of vectors.")
    ],
    expected: Annotated[
        Path | None,
        typer.Option("--expected", metavar="FILE", help="The answers to an ACVP prompt."),
    ] = None,
    scheme: Annotated[
        str | None,
        typer.Option(
            "--scheme", metavar="S", help="Overrides a .rsp header; picks one set from ACVP."
        ),
    ] = None,
    mul: options.Mul = None,
    record: Annotated[
        int | None, options.flag("--record", "N", "Trace only the case with this count or tcId.")
    ] = None,
    log: Annotated[
        Path | None, options.flag("--log", "FILE", "With --record: your log, as for `diff`.")
    ] = None,
    depth: options.Depth = None,
    as_json: options.Json = False,
) -> None:
    """Replay a file of known answers. The exit status is 1 if any is wrong.

    \b
    Examples:
      pqctool check kyber512.rsp --mul karatsuba
      pqctool check kyber512.rsp --record 3
    """
    from pqctool.vectors.cases import replay
    from pqctool.vectors.check import load_cases
    from pqctool.views.console import make_console, progress
    from pqctool.views.data import print_json
    from pqctool.views.reports import print_note, print_table

    cases = load_cases(file, expected, scheme, mul)
    if record is not None:
        _trace_one(cases, record, log, Shown(2 if depth is None else depth, as_json=as_json))
        return
    if log or depth is not None:
        raise InputError("--log and --depth are for one case; choose it with --record")
    report = replay(progress(cases, len(cases), "checking"))
    total = report.total
    failed = (
        case
        for case in cases
        if report.failures and (case.scheme, case.name) == report.failures[0][:2]
    )
    found = _diagnosis(next(failed)) if total.failed else None
    schemes = [make_scheme(name) for name in report.by_scheme if name in SCHEMES]
    notes = [f"{each.name}: {each.caveat}" for each in schemes if each.caveat]
    if as_json:
        remarks = {"failures": report.failures, "skips": report.skips}
        data = asdict(total) | {key: [r._asdict() for r in rs] for key, rs in remarks.items()}
        print_json(data | {"diagnosis": found and found.data(), "notes": notes})
    else:
        console = make_console()
        rows = [[name, *asdict(tally).values()] for name, tally in report.by_scheme.items()]
        print_table(console, ["what", "passed", "failed", "skipped"], rows)
        for remark in report.failures[:_MOST_REMARKS]:
            console.print(f"FAILED {remark.scheme}, {remark.case}: {remark.detail}", style="red")
        if total.failed > _MOST_REMARKS:
            console.print(f"… and {total.failed - _MOST_REMARKS} more; --json lists them all")
        if found:
            console.print(f"\nThe first of them, {report.failures[0].case}:")
            console.print(found)
            console.print()
        for reason in dict.fromkeys(remark.detail for remark in report.skips):
            console.print(f"skipped: {reason}", style="yellow")
        for note in notes:
            print_note(console, note)
        summary = f"{total.passed} passed, {total.failed} failed, {total.skipped} skipped"
        console.print(summary, style="bold red" if total.failed else "bold green")
    if total.failed:
        raise typer.Exit(1)


def _diagnosis(case: "Case") -> "Diagnosis | None":
    """Of the first output that is wrong."""
    from pqctool.diagnose.schemes import Call, explain_scheme

    with suppress(InputError):  # the scheme refuses the inputs, as the failure has said
        if case.inputs and case.outputs:
            scheme, call = make_scheme(case.scheme), Call(**case.inputs)
            ours = call.run(scheme)
            for what, theirs in case.outputs.items():
                if ours[what] != theirs:
                    return explain_scheme(scheme, call, theirs, what)
    return None


def _trace_one(cases: list["Case"], number: int, log: Path | None, shown: Shown) -> None:
    from pqctool.cli.diagnosis import diff_scheme, show
    from pqctool.diagnose.schemes import Call
    from pqctool.observe import record

    case = next((case for case in cases if case.name.split()[-1] == str(number)), None)
    others = dict.fromkeys(x.scheme for x in cases if case and x.name == case.name)
    if len(others) > 1:
        typer.echo(f"Note: {', '.join(others)} each have one; this is the first's.", err=True)
    if case is None or case.replay is None:
        raise InputError(f"there is no case {number} to run; the first is {cases[0].name}")
    if log:
        if not case.inputs:
            raise InputError(f"{case.name} is a kind of test that --log does not take")
        show(diff_scheme(make_scheme(case.scheme), Call(**case.inputs), log, None), shown.as_json)
        return
    with record(shown.deep) as trace:
        fault = case.replay()
    data = {"passed": int(not fault), "failed": int(bool(fault)), "skipped": 0, "detail": fault}
    shown.report(trace, data, {"case": f"{case.scheme}, {case.name}", "result": fault or "passed"})
    if fault:
        raise typer.Exit(1)
