"""The `pqctool` command. Exit status: 0 fine, 1 a check failed, 2 bad input."""

import sys
from functools import cache
from typing import Annotated, Any

import typer

from pqctool.cli import (
    algebra,
    bench,
    bounds,
    catalogue,
    check,
    chip,
    costs,
    course,
    demo,
    diagnosis,
    hashes,
    inspection,
    integers,
    keys,
    lattices,
    options,
    protocol,
    rtl,
    survey,
    toys,
    vectors,
)
from pqctool.cli.endings import Commands, ending_cleanly
from pqctool.version import __version__
from pqctool.views.streams import allow_any_text

app = typer.Typer(
    cls=Commands,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

app.command()(demo.demo)
for teaching in (course.lesson, course.exercise, course.worksheet, course.lab):
    app.command()(teaching)
app.command("list")(catalogue.list_things)
app.command(context_settings=options.SIGNED_OPERANDS)(algebra.mul)
app.command(context_settings=options.SIGNED_OPERANDS)(algebra.ntt)
app.command(context_settings=options.SIGNED_OPERANDS)(integers.imul)
app.command(context_settings=options.SIGNED_OPERANDS)(integers.reduce)
app.command()(hashes.keccak)
app.command()(protocol.run)
app.command()(costs.cost)
app.command()(costs.compare)
app.command()(survey.survey)
app.command()(bounds.bounds)
app.command()(bench.bench)
for command in (keys.keygen, keys.encaps, keys.decaps, keys.sign, keys.verify):
    app.command()(command)
app.command()(keys.encrypt)
app.command()(keys.decrypt)
app.command()(check.check)
app.command()(vectors.vectors)
for finding in (diagnosis.diagnose, diagnosis.diff, inspection.inspect):
    app.command()(finding)
app.add_typer(rtl.app, name="rtl")
app.add_typer(chip.app, name="chip")
app.add_typer(lattices.app, name="lattice")
for toy in (toys.lwe, toys.kyber, toys.saber, toys.dilithium, toys.failure):
    lattices.app.command()(toy)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"pqctool {__version__}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show it.")
    ] = False,
) -> None:
    """Watch, count and export lattice cryptography and its multipliers.

    For learning and testing only: it leaks through timing. Start with `pqctool demo`.
    """


@cache
def commands() -> Any:
    """Built once, for a notebook or a test that runs many."""
    return typer.main.get_command(app)


def main(arguments: list[str] | None = None) -> None:
    sys.set_int_max_str_digits(0)  # our own limits bound what is read, and results may be longer
    for stream in (sys.stdout, sys.stderr):
        allow_any_text(stream)
    with ending_cleanly():
        commands().main(arguments, prog_name="pqctool")
