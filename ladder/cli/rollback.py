"""`ladder rollback`: choose the version that plays."""

from typing import Annotated

import msgspec
import typer

from ladder.cli import own_bot
from ladder.cli.local_play import JsonOption, printable

app = typer.Typer(add_completion=False)


@app.command()
def rollback(
    bot: own_bot.BotArgument,
    version: Annotated[int, typer.Argument(min=1, help="Its number: see `ladder versions`.")],
    as_json: JsonOption = False,
) -> None:
    """Make a version the live one: an earlier one, or one sent with --no-live."""
    from ladder.cli.site import current_site, route

    site = current_site()
    site.user()
    name = own_bot.find(site, bot)["name"]
    live = site.post(route("bots", name, "versions", version, "activate"))
    told = printable(f"{name} v{version} plays from now on.")
    typer.echo(msgspec.json.encode(live) if as_json else told)
