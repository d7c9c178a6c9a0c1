"""Which of the site's bots a command is about: the one named, or the one in this folder."""

import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from engines.house import HOUSE_BOTS
from ladder.cli import registration
from ladder.cli.errors import Refusal, WrongCall
from ladder.cli.local_play import printable

if TYPE_CHECKING:
    from ladder.cli.site import Site

BOT_HELP = "A bot's name on the site, or its folder."
BotArgument = Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)]


def find(site: "Site", typed: str) -> dict[str, Any]:
    from ladder.cli.site import route

    name = name_of(typed)
    if found := name and site.find(route("bots", name)):
        return found
    raise Refusal(printable(f"{site.url} has no bot called {name!r}."))


def name_of(typed: str) -> str:
    """A folder goes by the name that `submit` gives it, and anything else is a name already."""
    from workers.hosting.manifest import MANIFEST

    # Not every text is a path: it may be too long, or name a home that nobody has.
    with suppress(OSError, RuntimeError):
        if typed and ((folder := Path(typed).expanduser()) / MANIFEST).is_file():
            found = registration.identify(folder, None, None)
            within = found.competition and "@" not in found.name
            return f"{found.name}@{found.competition}" if within else found.name
    if typed == ".":
        raise WrongCall(f"This folder has no {MANIFEST}, so name the bot.")
    # A shell completes a folder's name with a slash.
    return typed.strip().removesuffix("/")


def with_version(typed: str) -> str:
    """As `name_of`, for what may end in `@3`."""
    bot, version = split_version(typed.strip())
    return name_of(typed) if version is None else name_of(bot) + typed.strip().removeprefix(bot)


def split_version(typed: str) -> tuple[str, int | None]:
    """`mybot@3` or `mybot@v3` in its two parts. Anything else is all name."""
    found = re.fullmatch(r"(.+)@[vV]?([0-9]{1,9})", typed)
    return (found[1], int(found[2])) if found else (typed, None)


def is_a_kind(typed: str) -> bool:
    """A house bot may go by its kind, as it does under `ladder play`."""
    return typed.lower() in HOUSE_BOTS


def house_bot(game: str, kind: str) -> str:
    return f"{game}-{kind.lower()}"
