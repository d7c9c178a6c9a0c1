"""Which of the site's bots a command is about: the one named, or the one in this folder."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ladder.cli import registration
from ladder.cli.errors import Refusal
from ladder.cli.local_play import printable

if TYPE_CHECKING:
    from ladder.cli.site import Site

BOT_HELP = "A bot's name on the site, or its folder."
BotArgument = Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)]


def find(site: "Site", typed: str) -> dict[str, Any]:
    from ladder.cli.site import route

    name, path = typed.strip(), Path(typed).expanduser()
    if name and path.is_dir():
        identity = registration.identify(path, None, None)
        name = identity.name
        if identity.competition and "@" not in name:
            name += f"@{identity.competition}"
    if found := name and site.find(route("bots", name)):
        return found
    raise Refusal(printable(f"{site.url} has no bot called {name!r}."))
