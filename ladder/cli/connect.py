"""`ladder connect`: put a bot that runs on this machine on a ladder."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import typer

from engines import game_ids, get_game
from engines.house import house_bot
from ladder.cli import connect_keys, registration
from ladder.cli.errors import Refusal
from ladder.cli.local_play import BOT_HELP, Contender, load_contender, printable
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
    key: Annotated[
        str | None,
        typer.Option(envvar="LADDER_BOT_KEY", help="Play as the bot that has this key: no login."),
    ] = None,
    replace_key: Annotated[
        bool,
        typer.Option("--replace-key", help="If this machine has no working key, get one unasked."),
    ] = False,
) -> None:
    from ladder.cli.connect_players import player_for
    from ladder.cli.site import current_site, route
    from ladder.sdk.client import Client, GaveUp, KeyRefused

    site = current_site()
    # An empty --key, as from an unset variable, is still not a wish to register a bot.
    if key is None or new_version or ladder:
        site.user()
    contender = load_contender(bot)

    def client_with(key: str, welcomed: Callable[[str], None] = lambda name: None) -> Client:
        return Client(
            lambda: player_for(contender),
            address=address or site.get("site/")["gateway"],
            key=key,
            matches=matches,
            ca_file=os.environ.get("LADDER_CA_FILE"),
            say=_say,
            welcomed=welcomed,
        )

    def adopt(key: str, known_as: str) -> None:
        """Only the gateway can say whose a key is, so what needs a login comes after it."""
        if name and not connect_keys.same_bot(name, known_as):
            raise GaveUp(
                f"The key in --key or LADDER_BOT_KEY is that of {known_as}, and not of {name}."
            )
        own = None
        with suppress(Refusal):
            own = contender.path and registration.identify(contender.path, name, game).name
        if own and not connect_keys.same_bot(own, known_as):
            _say(f"The key is that of {known_as}, so {own} plays under that name and rating.")
        try:
            if site.has_token and address in (None, site.get("site/")["gateway"]):
                found = site.get(route("bots", known_as))
                connect_keys.remember(site, known_as, key)
                _make_ready(site, found, new_version, enter, ladder)
            elif new_version or ladder:
                raise Refusal(f"{address} is not the gateway that {site.url} names.")
        except Refusal as refusal:
            _say(f"{known_as} plays on, but its version and ladders are as they were. {refusal}")

    try:
        if key is not None:
            client_with(key, lambda known_as: adopt(key, known_as)).run()
            return
        identity = _identify(site, contender, bot, name, game, competition)
        registered = registration.register(site, identity, "remote")
        client = client_with(connect_keys.key_of(site, registered, replace_key))
        _make_ready(site, registered, new_version, enter, ladder)
        try:
            client.run()
        except KeyRefused:
            # A key replaced while it played was replaced on purpose.
            if client.name is not None:
                raise
            client_with(connect_keys.replace(site, registered["name"], replace_key)).run()
    except GaveUp as reason:
        raise Refusal(printable(str(reason))) from None


def _identify(
    site: "Site",
    contender: Contender,
    bot: str,
    name: str | None,
    game: str | None,
    competition: str | None,
) -> registration.Identity:
    if contender.path is not None:
        return registration.identify(contender.path, name, game, competition)
    if game and game in game_ids():
        # Refused now, or it would forfeit every match.
        house_bot(get_game(game), bot)
    usual = "-".join(filter(None, [site.user(), game, bot]))
    return registration.Identity(name or usual, game, bool(name), competition)


def _make_ready(
    site: "Site", registered: dict[str, Any], new_version: bool, enter: bool, ladder: str | None
) -> None:
    from ladder.cli.site import route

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


def _say(text: str) -> None:
    typer.echo(printable(text))
