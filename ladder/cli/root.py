"""Reads the command line. A subcommand's module is imported only when it is wanted."""

import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from engines import SetupError
from ladder import outages, release
from ladder.cli import help, overview
from ladder.cli.errors import Refusal, WrongCall
from workers.environment import CannotServe


class LazyCommands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return overview.offered()

    def format_help(self, ctx: Any, formatter: Any) -> None:
        formatter.write(overview.overview())

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in overview.SUMMARIES:
            return None
        if cmd_name not in self.list_commands(ctx):
            raise Refusal(
                f"`ladder {cmd_name}` is for running a site, and this is the authors' package. "
                "For all of Tabletop Ladder, run `pip install .` in a clone of its repository."
            )
        command = typer.main.get_command(help.tidied(import_module(f"ladder.cli.{cmd_name}").app))
        command.name, command.help = cmd_name, overview.SUMMARIES[cmd_name]
        return command


app = typer.Typer(
    cls=LazyCommands,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": overview.WIDEST},
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"ladder {release.version()}")
        raise typer.Exit


@app.callback()
def ladder(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_show_version, is_eager=True, help=overview.OPTIONS["--version"]
        ),
    ] = False,
) -> None:
    """Typer takes the options that come before any command from here."""


def run() -> None:
    try:
        app()
    except (Refusal, SetupError, CannotServe) as error:
        print(f"ladder: {outages.behind(error) or error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, WrongCall | SetupError) else 1)
    except Exception as error:
        if not (outage := outages.behind(error)):
            raise
        sys.exit(f"ladder: {outage}")
