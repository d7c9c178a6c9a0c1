"""The `ladder` command. A subcommand's module is imported only when it is wanted."""

import sys
from importlib import import_module
from typing import Annotated, Any

import typer

from engines import SetupError
from ladder import outages, release
from ladder.cli import help
from ladder.cli.errors import Refusal, WrongCall
from workers.environment import CannotServe

# Each names a module of this package that has a Typer `app`.
LOCAL = [
    "new",
    "play",
    "compare",
    "tune",
    "replay",
    "sim",
    "game",
]
ON_A_SITE = [
    "login",
    "submit",
    "connect",
    "standings",
    "versions",
    "rollback",
    "data",
    "challenge",
    "matches",
    "logs",
    "enter",
    "withdraw",
    "tournament",
]
# The authors' package cannot run these.
OPERATORS = [
    "up",
    "serve",
    "user",
    "worker",
    "migrate",
    "backup",
    "restore",
    "manage",
]
COMMANDS = [*LOCAL, *ON_A_SITE, *OPERATORS]
HEADINGS = {
    "On your machine": LOCAL,
    "With a site": ON_A_SITE,
    "Running a site": OPERATORS,
}


class LazyCommands(help.Group):
    def list_commands(self, ctx: Any) -> list[str]:
        return [*LOCAL, *ON_A_SITE] if release.is_authors_package() else COMMANDS

    def heading_of(self, name: str) -> str:
        return next(heading for heading, names in HEADINGS.items() if name in names)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        if cmd_name not in self.list_commands(ctx):
            raise Refusal(
                f"`ladder {cmd_name}` is for running a site, and this is the authors' package. "
                "For all of Tabletop Ladder, run `pip install .` in a clone of its repository."
            )
        command = typer.main.get_command(help.tidied(import_module(f"ladder.cli.{cmd_name}").app))
        command.name = cmd_name
        return command


app = typer.Typer(
    cls=LazyCommands,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": help.WIDEST},
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"ladder {release.version()}")
        raise typer.Exit


@app.callback()
def ladder(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the release."),
    ] = False,
) -> None:
    """Elo ladders and tournaments for board-game bots."""


def main() -> None:
    try:
        app()
    except (Refusal, SetupError, CannotServe) as error:
        print(f"ladder: {outages.behind(error) or error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, WrongCall | SetupError) else 1)
    except Exception as error:
        if not (outage := outages.behind(error)):
            raise
        sys.exit(f"ladder: {outage}")
