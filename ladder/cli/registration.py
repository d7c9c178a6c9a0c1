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
    str | None,
    typer.Option(help="The ladder to enter. By default the game's own, or a competition's main."),
]
CompetitionOption = Annotated[
    str | None, typer.Option(help="The competition that it is for, unless bot.toml gives it.")
]
EnterOption = Annotated[bool, typer.Option(help="Whether to enter a ladder at all.")]


class Identity(NamedTuple):
    name: str
    game: str | None
    # Whether the user gave the name on the command line, so that we may not vary it.
    insisted: bool
    competition: str | None = None


def whole_bot(path: Path) -> Path:
    """Naming bot.toml, or the entry file beside it, means the folder around them."""
    from workers.hosting.manifest import MANIFEST
    from workers.hosting.sources import is_archive

    in_folder = _is_generic(path) and not is_archive(path) and path.with_name(MANIFEST).is_file()
    return path.parent if in_folder else path


def _is_generic(path: Path) -> bool:
    return path.is_file() and path.name.partition(".")[0].lower() in ("bot", "main")


def identify(
    path: Path, name: str | None, game: str | None, competition: str | None = None
) -> Identity:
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
    competition = competition or (manifest.competition if manifest else None)
    return Identity(name or usual, game and game.strip().lower(), bool(name), competition)


def _may_hold_manifest(path: Path) -> bool:
    from workers.hosting.sources import is_archive

    return path.is_dir() or is_archive(path)


def register(site: "Site", identity: Identity, kind: str, dry_run: bool = False) -> dict[str, Any]:
    """The user's bot of that name and kind, made if need be. Only a new one comes with a `key`.

    A dry run makes none, and gives what it would be, with no `owner`.
    """
    from ladder.cli.site import route

    user, (typed, game, insisted, slug) = site.user(), identity
    # A full name, as the site shows it, says which competition.
    name, _, within = typed.partition("@")
    competition = _competition(site, slug or within) if slug or within else {}
    # In a competition a bot is its maker's team's, and the staff's are the hosts'.
    owner = (competition["team"] or "hosts") if competition else user
    suffix = f"@{competition['slug']}" if competition else ""
    bot = site.find(route("bots", name + suffix))
    if bot and bot["owner"] == owner and bot["kind"] != kind and not insisted:
        # The same folder may be both submitted and connected, and each needs a name.
        name, game = f"{name}-{kind}", game or bot["game"]
        bot = site.find(route("bots", name + suffix))
    if bot is None:
        if not (game := game or competition.get("game")):
            raise WrongCall("Say which game the bot plays: --game, or `game` in bot.toml.")
        home = {"competition": competition["slug"]} if competition else {}
        if dry_run:
            return {"name": name + suffix, "game": game, "reference": owner == "hosts", **home}
        return site.post("bots/", json={"name": name, "game": game, "kind": kind, **home})
    if bot["owner"] != owner:
        raise Refusal(
            f"The name {name} is taken. Choose another, as `name` in bot.toml or with --name."
        )
    if bot["kind"] != kind or game not in (None, bot["game"]):
        raise Refusal(
            f"Your bot {name} is a {bot['kind']} bot for {bot['game']}. Choose another --name."
        )
    return bot


def _competition(site: "Site", slug: str) -> dict[str, Any]:
    from ladder.cli.site import route

    if found := site.find(route("competitions", slug.strip())):
        return found
    raise Refusal(f"You are in no competition called {slug!r}. Join it at {site.url}/join/ first.")


def choose_ladder(
    site: "Site", bot: dict[str, Any], slug: str | None, otherwise: str = "--no-enter"
) -> str | None:
    """None in a competition that has no ladder, or for a reference bot unless one is named."""
    game, competition = bot["game"], bot.get("competition")
    listed = site.each("ladders/", game=game, competition=competition or "")
    slugs = [ladder["slug"] for ladder in listed if ladder.get("competition") == competition]
    if competition and slug is None and (bot["reference"] or not slugs):
        return None
    wanted = (slug or ("main" if competition else game)).lower()
    for known in slugs:
        if wanted in (known.lower(), known.lower().partition("@")[0]):
            return known
    if slug is None and len(slugs) == 1:
        return slugs[0]
    known = printable(", ".join(slugs)) or "none"
    raise Refusal(
        f"The ladders for {competition or game} are: {known}. Choose with --ladder, or {otherwise}."
    )


def enter(site: "Site", bot: str, slug: str) -> None:
    from ladder.cli.site import route

    site.post(route("ladders", slug, "entries"), json={"bot": bot})
