"""How a command ends when it cannot finish: with a status and one line, never a traceback."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

import typer
from typer.core import TyperGroup

from pqctool.errors import DecryptionError, InputError

CLOSED_PIPE = 141  # as a shell reports a program that SIGPIPE ended


class Commands(TyperGroup):
    """Left to itself, typer gives status 1 for a closed pipe, which means a failed check."""

    def make_context(self, *arguments: Any, **options: Any) -> Any:
        with _ending_with_the_pipe():  # --help and --version print from here
            return super().make_context(*arguments, **options)

    def invoke(self, ctx: Any) -> Any:
        with _ending_with_the_pipe():
            return super().invoke(ctx)


@contextmanager
def _ending_with_the_pipe() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        _end(CLOSED_PIPE)


@contextmanager
def ending_cleanly() -> Iterator[None]:
    try:
        try:
            with _tidy_when_terminated():
                yield
        finally:
            if sys.stdout:
                sys.stdout.flush()  # so that a full disk is noticed here, and not as Python exits
    except InputError as error:
        _end(1 if isinstance(error, DecryptionError) else 2, str(error))
    except BrokenPipeError:
        _end(CLOSED_PIPE)
    except OSError as error:
        _end(
            2, f"cannot {f'use {error.filename}' if error.filename else 'write'}: {error.strerror}"
        )
    except MemoryError:
        _end(2, "this needs more memory than there is")
    except KeyboardInterrupt:
        _end(128 + signal.SIGINT)


def _end(status: int, message: str = "") -> NoReturn:
    with suppress(OSError):
        if message:
            typer.echo(f"Error: {message}", err=True)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # what it still holds must go somewhere, or Python would complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)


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
