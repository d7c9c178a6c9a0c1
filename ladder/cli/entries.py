"""What `enter`, `withdraw` and `tournament` share."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ladder.cli import registration
from ladder.cli.errors import Refusal, WrongCall
from ladder.cli.local_play import printable

if TYPE_CHECKING:
    from ladder.cli.site import Site

LadderOption = Annotated[
    str | None, typer.Option(help="By default the game's own, or a competition's main.")
]
TournamentOption = Annotated[str | None, typer.Option(help="A tournament, and not a ladder.")]
YesOption = Annotated[bool, typer.Option("--yes", help="Do not ask, even if it cannot be undone.")]


def contest_of(
    site: "Site", bot: dict[str, Any], ladder: str | None, tournament: str | None
) -> tuple[str, dict[str, Any]]:
    """Its kind, and the contest itself."""
    from ladder.cli.site import route

    if tournament is None:
        slug = registration.choose_ladder(site, bot, ladder, otherwise="--tournament")
        if slug is None:
            raise WrongCall("Say where, with --ladder or --tournament.")
        return "ladder", site.get(route("ladders", slug))
    if ladder is not None:
        raise WrongCall("Choose --ladder or --tournament, not both.")
    if bot.get("competition") and "@" not in tournament:
        tournament += f"@{bot['competition']}"
    return "tournament", find_tournament(site, tournament)


def find_tournament(site: "Site", typed: str) -> dict[str, Any]:
    from ladder.cli.site import route

    if found := typed.strip() and site.find(route("tournaments", typed.strip())):
        return found
    raise Refusal(f"{site.url} has no tournament called {typed!r}. See `ladder tournament list`.")


def confirm(warning: str) -> None:
    if not sys.stdin.isatty():
        raise Refusal(printable(f"{warning} Add --yes to go ahead."))
    typer.confirm(printable(f"{warning} Go ahead?"), abort=True, err=True)
