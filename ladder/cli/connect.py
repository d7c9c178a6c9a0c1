"""`ladder connect`: put a bot that runs on this machine on a ladder."""

import os
from typing import TYPE_CHECKING, Annotated, Any

import typer

from engines import game_ids, get_game
from engines.house import house_bot
from ladder.cli import credentials, registration
from ladder.cli.errors import Refusal
from ladder.cli.local_play import BOT_HELP, load_contender, printable
from ladder.cli.registration import (
    CompetitionOption,
    EnterOption,
    GameOption,
    LadderOption,
    NameOption,
)

if TYPE_CHECKING:
    from ladder.cli.site import Site

app = typer.Typer(add_completion=False)


@app.command()
def connect(
    bot: Annotated[str, typer.Argument(help=BOT_HELP)] = ".",
    name: NameOption = None,
    game: GameOption = None,
    ladder: LadderOption = None,
    enter: EnterOption = True,
    matches: Annotated[int, typer.Option(min=1, max=64, help="How many to play at once.")] = 1,
    new_version: Annotated[
        bool, typer.Option("--new-version", help="The bot has changed: rate it as a new version.")
    ] = False,
    address: Annotated[
        str | None, typer.Option(help="The gateway, if not the one that the site names.")
    ] = None,
    competition: CompetitionOption = None,
) -> None:
    """Play from this machine until Ctrl-C, which first finishes the matches already paired."""
    from ladder.cli.connect_players import player_for
    from ladder.cli.site import current_site, route
    from ladder.sdk.client import Client, GaveUp, KeyRefused

    site = current_site()
    user = site.user()
    contender = load_contender(bot)
    if contender.path is None:
        if game and game in game_ids():
            # Refused now, or it would forfeit every match.
            house_bot(get_game(game), bot)
        usual = "-".join(filter(None, [user, game, bot]))
        identity = registration.Identity(name or usual, game, bool(name), competition)
    else:
        identity = registration.identify(contender.path, name, game, competition)
    registered = registration.register(site, identity, "remote")
    key = _key(site, registered)
    if new_version and "key" not in registered:
        site.post(route("bots", registered["name"], "versions"))
    if registered.get("benched_by_ruling"):
        _say(f"An organiser has benched it, so no ladder pairs it: {registered['benched']}")
    elif registered["benched"] and not new_version:
        _say(f"Bringing {registered['name']} off the bench. {registered['benched']}")
        site.post(route("bots", registered["name"], "unbench"))
    if enter and (slug := registration.choose_ladder(site, registered, ladder)):
        registration.enter(site, registered["name"], slug)
        _say(f"{registered['name']} is on the ladder. Follow it with: ladder standings {slug}")

    def client_with(key: str) -> Client:
        return Client(
            lambda: player_for(contender),
            address=address or site.get("site/")["gateway"],
            key=key,
            matches=matches,
            ca_file=os.environ.get("LADDER_CA_FILE"),
            say=_say,
        )

    client = client_with(key)
    try:
        try:
            client.run()
        except KeyRefused:
            # A key replaced while it played was replaced on purpose.
            if client.name is not None:
                raise
            client_with(_new_key(site, registered["name"])).run()
    except GaveUp as reason:
        raise Refusal(printable(str(reason))) from None


def _key(site: "Site", bot: dict[str, Any]) -> str:
    if "key" in bot:
        return _remember(site, bot["name"], bot["key"])
    keys = credentials.load().account(site.url).keys
    # It may have been renamed since its key was stored.
    names = [bot["name"], *reversed(bot.get("former_names", []))]
    return next((keys[name] for name in names if name in keys), "") or _new_key(site, bot["name"])


def _new_key(site: "Site", bot: str) -> str:
    from ladder.cli.site import route

    _say(f"This machine has no working key for {bot}, so a new one replaces the old.")
    replaced = site.post(route("bots", bot, "key"))
    if warning := replaced.get("warning"):
        _say(warning)
    return _remember(site, bot, replaced["key"])


def _remember(site: "Site", bot: str, key: str) -> str:
    with credentials.editing() as stored:
        stored.account(site.url).keys[bot] = key
    return key


def _say(text: str) -> None:
    typer.echo(printable(text))
