"""`ladder game new`: a package with a working game in it."""

import json
import re
import shlex
import sys
import unicodedata
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from engines import registry
from engines.assets import files_within
from ladder.cli.errors import Refusal, WrongCall

# A real package, High Bid, whose names are replaced.
TEMPLATE = Path(__file__).with_name("game_template")


def new(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help='The game\'s title, such as "Lost Cities".')
    ],
    game_id: Annotated[
        str | None, typer.Option("--id", help="Its id.", show_default="made from the title")
    ] = None,
    folder: Annotated[
        Path | None, typer.Option(help="Where to write it.", show_default="a new one, ./ID")
    ] = None,
) -> None:
    """Start a game: a package that already installs, plays and passes its checks."""
    title = _title(name)
    game_id = _id_from(title) if game_id is None else game_id
    if not registry.is_fit_id(game_id):
        raise WrongCall(f"{name!r} needs an id of {registry.ID_RULE}. Give one with --id.")
    if registry.is_taken(game_id):
        source = registry.entry_of(game_id).source
        raise Refusal(f"{source} already has a game {game_id!r}. Choose another name, or an --id.")
    if find_spec(module := _module(game_id)):
        raise Refusal(f"Python already has a module {module}. Choose another name, or an --id.")
    folder = (folder or Path(game_id)).expanduser()
    write_game(folder, game_id, title)
    # With no slash, pip would take it for a package's name.
    path = shlex.quote(str(folder) if folder.is_absolute() else f"./{folder.as_posix()}")
    print(f"Wrote {title} in {folder}. It plays as a small bidding game until you change it.")
    print("Next:")
    print(f"  {shlex.quote(sys.executable)} -m pip install -e {path}")
    print(f"  ladder game check {game_id}")
    print(f"  ladder play {game_id} greedy random")


def _title(name: str) -> str:
    title = " ".join(name.split())
    if not (title.isprintable() and 0 < len(title) <= registry.LONGEST_TITLE):
        raise WrongCall(f"A title has 1 to {registry.LONGEST_TITLE} printable characters.")
    if re.match(r"[~.]*[/\\]|\.+$", title):
        raise WrongCall(f"{name!r} looks like a path. Give the title, and the path with --folder.")
    # As in `lost-cities`, which was typed as an id.
    return re.sub("[-_]", " ", title).title() if registry.is_fit_id(title) else title


def _id_from(title: str) -> str:
    parts = unicodedata.normalize("NFKD", title.casefold())
    plain = "".join(c for c in parts if not unicodedata.combining(c) and c not in "'\u2019")
    # A letter with no plain form is kept, so that the id is refused and not quietly garbled.
    return "-".join(re.findall(r"[^\W_]+", plain))


def _module(game_id: str) -> str:
    """With a prefix, no game is called `json` or `class`, or starts with a digit."""
    return f"ladder_{re.sub('[-_]+', '_', game_id).strip('_')}"


def write_game(folder: Path, game_id: str, title: str) -> None:
    """Nothing that is already there is overwritten."""
    names = {
        "ladder_high_bid": _module(game_id),
        "ladder-high-bid": _module(game_id).replace("_", "-"),
        "high-bid": game_id,
        # In Python, and then in Markdown.
        '"High Bid"': json.dumps(title, ensure_ascii=False),
        "High Bid": title,
    }

    def renamed(text: str) -> str:
        return re.sub("|".join(names), lambda found: names[found[0]], text)

    files = {
        folder / renamed(name): renamed(path.read_text(encoding="utf-8"))
        for name, path in files_within(TEMPLATE).items()
    }
    try:
        if taken := [str(path.relative_to(folder)) for path in files if path.exists()]:
            raise Refusal(f"{folder} already holds {taken[0]}. Choose another with --folder.")
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
    except OSError as error:
        raise Refusal(f"{folder} cannot be written: {error.strerror}.") from None
