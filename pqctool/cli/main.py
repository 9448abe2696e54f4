"""The `pqctool` command. Exit status: 0 fine, 1 a check failed, 2 bad input."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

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
from pqctool.errors import DecryptionError, InputError
from pqctool.version import __version__

app = typer.Typer(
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


@contextmanager
def _tidy_when_terminated() -> Iterator[None]:
    """As with Ctrl-C: a job that is killed removes the files that it had begun."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def main(arguments: list[str] | None = None) -> None:
    sys.set_int_max_str_digits(0)  # our own limits bound what is read, and results may be longer
    try:
        with _tidy_when_terminated():
            app(arguments, prog_name="pqctool")
    except InputError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(1 if isinstance(error, DecryptionError) else 2)
