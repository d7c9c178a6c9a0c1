"""What `submit` and `connect` share: naming a bot, registering it, and entering its ladder."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from ladder.cli.errors import Refusal, WrongCall
from ladder.cli.local_play import printable

if TYPE_CHECKING:
    from ladder.cli.site import Site

NameOption = Annotated[
    str | None, typer.Option(help="The bot's name. By default from bot.toml, or else its file's.")
]
GameOption = Annotated[str | None, typer.Option(help="The game's id, unless bot.toml gives it.")]
LadderOption = Annotated[
    str | None, typer.Option(help="The ladder to enter. By default the one named after the game.")
]
EnterOption = Annotated[bool, typer.Option(help="Whether to enter a ladder at all.")]


class Identity(NamedTuple):
    name: str
    game: str | None
    # Whether the user gave the name on the command line, so that we may not vary it.
    insisted: bool


def whole_bot(path: Path) -> Path:
    """Naming bot.toml, or the entry file beside it, means the folder around them."""
    from workers.hosting.manifest import MANIFEST
    from workers.hosting.sources import is_archive

    in_folder = _is_generic(path) and not is_archive(path) and path.with_name(MANIFEST).is_file()
    return path.parent if in_folder else path


def _is_generic(path: Path) -> bool:
    return path.is_file() and path.name.partition(".")[0].lower() in ("bot", "main")


def identify(path: Path, name: str | None, game: str | None) -> Identity:
    from workers.hosting.archive import read_manifest
    from workers.hosting.errors import BadBot

    path = whole_bot(path.resolve())
    named_after = path.parent if _is_generic(path) else path
    stem = named_after.name if named_after.is_dir() else named_after.name.partition(".")[0]
    try:
        manifest = read_manifest(path) if _may_hold_manifest(path) else None
    except BadBot as error:
        raise Refusal(printable(f"{path}: {error}")) from None
    usual = (manifest and manifest.name) or re.sub(r"[^\w-]+", "-", stem, flags=re.ASCII).strip("-")
    if not (name or usual):
        raise WrongCall("Give the bot a name with --name.")
    game = game or (manifest.game if manifest else None)
    return Identity(name or usual, game and game.strip().lower(), insisted=bool(name))


def _may_hold_manifest(path: Path) -> bool:
    from workers.hosting.sources import is_archive

    return path.is_dir() or is_archive(path)


def register(site: "Site", identity: Identity, kind: str) -> dict[str, Any]:
    """The user's bot of that name and kind, made if need be. Only a new one comes with a `key`."""
    from ladder.cli.site import route

    user, (name, game, insisted) = site.user(), identity
    bot = site.find(route("bots", name))
    if bot and bot["owner"] == user and bot["kind"] != kind and not insisted:
        # The same folder may be both submitted and connected, and each needs a name.
        name, game = f"{name}-{kind}", game or bot["game"]
        bot = site.find(route("bots", name))
    if bot is None:
        if not game:
            raise WrongCall("Say which game the bot plays: --game, or `game` in bot.toml.")
        return site.post("bots/", json={"name": name, "game": game, "kind": kind})
    if bot["owner"] != user:
        raise Refusal(f"The name {name} is taken. Choose another with --name.")
    if bot["kind"] != kind or game not in (None, bot["game"]):
        raise Refusal(
            f"Your bot {name} is a {bot['kind']} bot for {bot['game']}. Choose another --name."
        )
    return bot


def choose_ladder(site: "Site", game: str, slug: str | None) -> str:
    slugs = [ladder["slug"] for ladder in site.each("ladders/", game=game)]
    for known in slugs:
        if known.lower() == (slug or game).lower():
            return known
    if slug is None and len(slugs) == 1:
        return slugs[0]
    listed = printable(", ".join(slugs)) or "none"
    raise Refusal(f"The ladders for {game} are: {listed}. Choose with --ladder, or --no-enter.")


def enter(site: "Site", bot: str, slug: str) -> None:
    from ladder.cli.site import route

    site.post(route("ladders", slug, "entries"), json={"bot": bot})
