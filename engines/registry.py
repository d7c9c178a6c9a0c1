"""The games that work, and what is wrong with the others.

Each is imported when first asked for, so a bot loads only its own.
"""

import importlib
import os
import re
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import msgspec

from engines import entries
from engines.contract import Game, SetupError
from engines.entries import Entry

# Games that a program adds by hand: an id, and the package whose `GAME` it is.
PACKAGES: dict[str, str] = {}

# An id is stored with each match, and is a ladder's slug and the start of its house bots' names.
LONGEST_ID = 40
ID_RULE = f"up to {LONGEST_ID} lower-case letters, digits, - and _, starting with a letter or digit"
# It is a ladder's title too.
LONGEST_TITLE = 120
# What the database's column holds.
HIGHEST_RULES = 32_767
# An error is never blamed on a line of these.
_MACHINERY = (__file__, importlib.__file__, str(Path(__file__).with_name("conformance")))


class Broken(NamedTuple):
    entry: Entry
    cause: str
    error: BaseException | None = None

    def __str__(self) -> str:
        return f"The game {self.entry.id!r} of {self.entry.source} is broken: {self.cause}"


def game_ids() -> list[str]:
    """Those that work. It imports them all."""
    return [entry.id for entry in _entries() if isinstance(_examine(entry), Game)]


def broken_games() -> list[Broken]:
    return [found for found in map(_examine, _entries()) if isinstance(found, Broken)]


def get_game(game_id: str, rules_version: int | None = None) -> Game:
    """The game under that version of its rules, or else the newest."""
    game = _examine(entry_of(game_id))
    if isinstance(game, Broken):
        raise SetupError(str(game))
    return game if rules_version is None else game.under(rules_version)


def why_missing(game_id: str) -> str:
    """Empty if the game works."""
    try:
        get_game(game_id)
    except SetupError as error:
        return str(error)
    return ""


def ties_win(game_id: str, rules_version: int) -> bool:
    """For counting stored results, whose game may be missing."""
    try:
        return get_game(game_id, rules_version).ties_win
    except SetupError:
        return True


def entry_of(game_id: str) -> Entry:
    for entry in _entries():
        if entry.id == game_id:
            return entry
    raise SetupError(f"There is no game {game_id!r}. The games are: {', '.join(game_ids())}.")


def is_taken(game_id: str) -> bool:
    """By a game that works, or by one that does not."""
    return any(entry.id == game_id for entry in _entries())


def is_fit_id(text: str) -> bool:
    return len(text) <= LONGEST_ID and bool(re.fullmatch(r"[a-z0-9][a-z0-9_-]*", text))


def environment() -> dict[str, str]:
    """What a Python process that we start needs, to find our games without looking for them."""
    return entries.hand_down(_entries())


def _entries() -> list[Entry]:
    installed = [entry for entry in entries.declared() if entry.id not in PACKAGES]
    return installed + [Entry(*added) for added in PACKAGES.items()]


def _examine(entry: Entry) -> Game | Broken:
    rivals = [other for other in _entries() if other.id == entry.id and other != entry]
    # Between two strangers, a choice could change a ladder's rules unnoticed.
    if rivals and entry.distribution != entries.OURS:
        return Broken(entry, f"{rivals[0].source} has a game with the same id.")
    return _load(entry)


@cache
def _load(entry: Entry) -> Game | Broken:
    if not is_fit_id(entry.id):
        return Broken(entry, f"an id has {ID_RULE}.")
    try:
        game = attrgetter(entry.attribute)(importlib.import_module(entry.module))
        flaw = _flaw(game, entry)
    except (Exception, SystemExit) as error:
        return Broken(entry, describe(error), error)
    return Broken(entry, flaw) if flaw else game


def _flaw(game: object, entry: Entry) -> str:
    """Reads all that lists of games and forms show, so that no game can bring those down."""
    if not isinstance(game, Game):
        what = "a class" if isinstance(game, type) else f"of type {type(game).__name__}"
        return f"{entry.module}:{entry.attribute} is {what}, and not an instance of engines.Game."
    if game.id != entry.id:
        return f"its class has the id {game.id!r}, and its entry point must have the same name."
    if not (isinstance(game.title, str) and 0 < len(game.title) <= LONGEST_TITLE):
        return f"its title must be a text of 1 to {LONGEST_TITLE} characters."
    if not isinstance(game.summary, str):
        return "its summary must be a text."
    counts = list(game.player_counts)
    if not counts or counts[0] < 2 or counts != list(range(counts[0], counts[-1] + 1)):
        return "its player_counts must be a range that starts at 2 or more."
    if not all(type(each) is int and 0 < each <= HIGHEST_RULES for each in game.rules_versions):
        return f"each version of its rules must be a whole number from 1 to {HIGHEST_RULES:,}."
    if game.rules_versions != sorted({*game.rules_versions}):
        return "its rulesets must be listed oldest first, each version once."
    if game.rules_version != game.rules_versions[-1]:
        return "its rules_version must be that of the last of its rulesets."
    # These take a while, and whoever handed the entry down has tried them.
    if entries.HANDED_DOWN not in os.environ:
        import json

        for each in map(game.under, game.rules_versions):
            # Databases and the API refuse `inf` and `nan`, which msgspec would write as null.
            data = msgspec.to_builtins([each.parse_options({}), each.components], str_keys=True)
            json.dumps(data, allow_nan=False)
        game.schemas()
    return ""


def describe(error: BaseException) -> str:
    """A game's error in one line, with the place that it came from."""
    import traceback

    said = " ".join(str(error).split())
    if isinstance(error, SetupError):
        return said
    frames = traceback.extract_tb(error.__traceback__)
    places = [
        f" ({Path(frame.filename).name}, line {frame.lineno})"
        for frame in frames
        if not frame.filename.startswith(("<", *_MACHINERY))
    ]
    return f"{type(error).__name__}: {said}".removesuffix(": ") + "".join(places[-1:])
