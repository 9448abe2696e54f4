"""`survey`."""

from typing import Annotated

import typer

from pqctool.cli import options


def survey(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[SCHEME...]", help="Left out: all twelve.")
    ] = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Set twelve schemes side by side: counted, and as published.

    \b
    Examples:
      pqctool survey
      pqctool survey Saber NTRU LAC --json
    """
    from pqctool.cost.survey import families, surveyed
    from pqctool.views.console import make_console, progress
    from pqctool.views.data import print_json
    from pqctool.views.survey import print_survey

    chosen = families(names or ())
    rows = [surveyed(name, seed) for name in progress(chosen, len(chosen), "running")]
    if as_json:
        print_json({"schemes": rows})
    else:
        print_survey(make_console(), rows)
