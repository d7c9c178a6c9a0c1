"""The keys that `ladder connect` remembers. None is replaced without its owner's word."""

import sys
from typing import TYPE_CHECKING, Any

import typer

from ladder.cli import credentials
from ladder.cli.errors import Refusal
from ladder.cli.local_play import printable

if TYPE_CHECKING:
    from ladder.cli.site import Site


def key_of(site: "Site", bot: dict[str, Any], may_replace: bool) -> str:
    if "key" in bot:
        return remember(site, bot["name"], bot["key"])
    keys = credentials.load().account(site.url).keys
    # It may have been renamed since its key was stored.
    names = [bot["name"], *reversed(bot.get("former_names", []))]
    stored = next((keys[name] for name in names if name in keys), "")
    return stored or replace(site, bot["name"], may_replace)


def same_bot(name: str, known_as: str) -> bool:
    """Whether a name is that of a key's bot, in any case, with or without its competition."""
    return name.partition("@")[0].lower() == known_as.partition("@")[0].lower()


def replace(site: "Site", bot: str, may_replace: bool) -> str:
    from ladder.cli.site import route

    lacking = printable(f"This machine has no working key for {bot}.")
    cost = "The old key then stops working, and a bot that uses it is disconnected."
    question = f"{lacking} Make a new one? {cost}"
    if not (may_replace or (_can_ask() and typer.confirm(question, err=True))):
        raise Refusal(
            f"{lacking} Give its key with --key or LADDER_BOT_KEY, or add --replace-key for a "
            f"new one. {cost}"
        )
    replaced = site.post(route("bots", bot, "key"))
    typer.echo(printable(f"{bot} has a new key. {replaced.get('warning') or ''}".strip()))
    return remember(site, bot, replaced["key"])


def _can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def remember(site: "Site", bot: str, key: str) -> str:
    with credentials.editing() as stored:
        stored.account(site.url).keys[bot] = key
    return key
