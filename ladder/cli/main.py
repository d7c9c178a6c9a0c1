"""The `ladder` command. A subcommand's module is imported only when it is wanted."""

import sys
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from engines import SetupError
from ladder import outages
from ladder.cli.errors import Refusal, WrongCall
from workers.environment import CannotServe

# Each names a module of this package that has a Typer `app`.
COMMANDS = [
    "new",
    "play",
    "compare",
    "tune",
    "replay",
    "game",
    "login",
    "submit",
    "connect",
    "standings",
    "versions",
    "rollback",
    "challenge",
    "matches",
    "logs",
    "enter",
    "withdraw",
    "tournament",
    "up",
    "serve",
    "user",
    "worker",
    "migrate",
    "backup",
    "restore",
    "manage",
]


class LazyCommands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        command = typer.main.get_command(import_module(f"ladder.cli.{cmd_name}").app)
        command.name = cmd_name
        return command


app = typer.Typer(cls=LazyCommands, no_args_is_help=True, add_completion=False)


@app.callback()
def ladder() -> None:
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
