"""`ladder challenge`: unrated games on the site."""

import time
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer
from rich.text import Text

from ladder.cli import local_play as local
from ladder.cli import own_bot, tables
from ladder.cli.errors import Refusal

if TYPE_CHECKING:
    from ladder.cli.site import Site

POLL_SECONDS = 1.0

app = typer.Typer(add_completion=False)


@app.command()
def challenge(
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="BOT...",
            help="By seat: a name on the site or a folder, `mybot@3`, or a house bot's kind.",
        ),
    ],
    games: Annotated[int, typer.Option(min=1, help="Seats rotate from game to game.")] = 1,
    seed: local.SeedOption = None,
    rules: Annotated[
        int | None,
        typer.Option(metavar="N", help="The rules' version.", show_default="as the bots compete"),
    ] = None,
    options: local.OptionsOption = None,
    wait: Annotated[bool, typer.Option(help="Whether to wait for the results.")] = True,
    as_json: local.JsonOption = False,
) -> None:
    from ladder.cli.site import current_site

    site = current_site()
    site.user()
    named = [bot for bot in bots if not own_bot.is_a_kind(own_bot.split_version(bot)[0])]
    names = {bot: own_bot.with_version(bot) for bot in named}
    game = _game_of(site, next(iter(names.values()), None))
    asked = {
        "game": game,
        "bots": [names.get(bot, own_bot.house_bot(game, bot)) for bot in bots],
        "games": games,
        "seed": seed or "",
        "options": local.parse_pairs(options or []),
    }
    first = site.post("matches/", json=asked | ({} if rules is None else {"rules_version": rules}))
    played = []
    for number in first["series"]:
        try:
            played.append(_fetch(site, number, wait))
        except KeyboardInterrupt:
            typer.echo(
                f"The site plays on. See or cancel it at {site.url}/matches/{number}/", err=True
            )
            raise typer.Exit(local.INTERRUPTED) from None
        if not as_json:
            typer.echo(local.printable(f"{_in_words(played[-1])}\n  {site.url}/matches/{number}/"))
    if as_json:
        typer.echo(msgspec.json.encode({"matches": played}))
    if any(match["status"] in ("failed", "cancelled") for match in played):
        raise typer.Exit(1)


def _game_of(site: "Site", named: str | None) -> str:
    from ladder.cli.site import route

    if named is None:
        raise Refusal("Name one of the bots in full, such as manila-greedy, to say which game.")
    for name in filter(None, (named, named.rpartition("@")[0])):
        if found := site.find(route("bots", name)):
            return found["game"]
    raise Refusal(local.printable(f"There is no bot called {named}."))


def _fetch(site: "Site", number: int, wait: bool) -> dict[str, Any]:
    from ladder.cli.site import Unreachable, route

    match = site.get(route("matches", number))
    with local.console(stderr=True).status("") as spinner:
        while wait and (progress := match["progress"]):
            spinner.update(Text(local.printable(f"Match {number}: {progress['text']}")))
            time.sleep(POLL_SECONDS)
            with suppress(Unreachable):
                match = site.get(route("matches", number))
    return match


def _in_words(match: dict[str, Any]) -> str:
    if match["status"] != "finished":
        return f"Match {match['id']} is {match['status']}. {match['reason']}".strip()
    return f"Match {match['id']}: {tables.result(match)}"
