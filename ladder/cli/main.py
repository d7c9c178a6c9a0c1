"""The `ladder` command."""

import sys
from importlib import import_module

from ladder.cli.overview import LOCAL, ON_A_SITE, OPERATORS, overview

COMMANDS = [*LOCAL, *ON_A_SITE, *OPERATORS]


def main() -> None:
    # Importing Typer alone takes several times as long as this answer.
    if sys.argv[1:] == ["--help"]:
        print(overview())
    else:
        from ladder.cli import root

        root.run()


def __getattr__(name: str) -> object:
    if name not in ("app", "LazyCommands"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("ladder.cli.root"), name)
