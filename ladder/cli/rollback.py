"""`ladder rollback`: choose the version that plays."""

from typing import Annotated

import msgspec
import typer

from ladder.cli import own_bot
from ladder.cli.errors import WrongCall
from ladder.cli.local_play import JsonOption, printable

app = typer.Typer(add_completion=False)


@app.command()
def rollback(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="[BOT] VERSION",
            help=f"{own_bot.BOT_HELP} Then the version's number: see `ladder versions`.",
        ),
    ],
    as_json: JsonOption = False,
) -> None:
    from ladder.cli.site import current_site, route

    bot, version = _bot_and_version(words)
    site = current_site()
    site.user()
    name = own_bot.find(site, bot)["name"]
    live = site.post(route("bots", name, "versions", version, "activate"))
    told = printable(f"{name} v{version} plays from now on.")
    typer.echo(msgspec.json.encode(live) if as_json else told)


def _bot_and_version(words: list[str]) -> tuple[str, int]:
    """From `mybot 3`, `mybot@3` as in a challenge, or `3` in the bot's folder."""
    typed = "@".join(words)
    bot, version = own_bot.split_version(typed if "@" in typed else f".@{typed}")
    if version is None or len(words) > 2:
        raise WrongCall("Give the version's number, as in `ladder rollback mybot 3`.")
    return bot, version
