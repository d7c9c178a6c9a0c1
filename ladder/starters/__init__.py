"""A working bot in each language, as `ladder new` writes it and the site serves it.

A language's folder has the entry, which plays at random, and `search.*` to take its place. The
game's types are written afresh each time, so that they also exist for a game in another package.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import inspect, structs

from engines import Game, get_game
from ladder.starters.shapes import Named, named_shapes
from ladder.starters.writers import cpp, go, java, rust, typescript
from ladder.starters.writers.common import comment
from workers.hosting.languages import TYPESCRIPT_NAMES, language_named

# What the site takes as a bot's name.
NAME = re.compile(r"\A[A-Za-z0-9][A-Za-z0-9_-]{0,59}\Z")
NAME_RULE = "Use up to 60 letters, digits, - and _, starting with a letter or a digit."
TEMPLATES = {"random": "Random moves", "search": "A search"}


class Starter(NamedTuple):
    id: str
    title: str
    entry: str
    # The file of the game's types, and what writes it. Python has the game's own classes.
    types: str = ""
    write: Callable[[Sequence[Named]], Iterable[str]] | None = None
    # What it needs besides its language's tool.
    builder: str = ""


STARTERS = {
    starter.id: starter
    for starter in (
        Starter("python", "Python", "bot.py"),
        Starter("javascript", "JavaScript", "bot.js", "game.d.ts", typescript.write),
        Starter("cpp", "C++", "bot.cpp", "game.hpp", cpp.write),
        Starter("java", "Java", "Bot.java", "Game.java", java.write),
        Starter("rust", "Rust", "main.rs", "game.rs", rust.write, "cargo"),
        Starter("go", "Go", "bot.go", "game.go", go.write),
        Starter("typescript", "TypeScript", "bot.ts", "game.ts", typescript.write, "esbuild"),
    )
}


def starter_named(name: str) -> Starter | None:
    if name.strip().lower() in TYPESCRIPT_NAMES:
        return STARTERS["typescript"]
    language = language_named(name)
    return STARTERS[language.id] if language else None


def files(name: str, game_id: str, starter: Starter, template: str = "random") -> dict[str, bytes]:
    game, folder = get_game(game_id), Path(__file__).with_name(starter.id)
    texts = {path.name: path.read_text("utf-8") for path in folder.iterdir() if path.is_file()}
    search = texts.pop(f"search{Path(starter.entry).suffix}")
    texts["bot.toml"] = f'name = "{name}"\ngame = "{game_id}"\nlanguage = "{starter.id}"\n'
    if template == "search":
        texts[starter.entry] = search
        texts["bot.toml"] += _search_params(game)
    if starter.write:
        texts[starter.types] = types_source(starter, game)
    else:
        texts[starter.entry] = _with_own_classes(texts[starter.entry], game)
    return {each: texts[each].encode() for each in sorted(texts)}


def types_source(starter: Starter, game: Game) -> str:
    assert starter.write
    head = f"The types of {game.title}, generated from its JSON Schemas by `ladder new`."
    shapes = named_shapes(game.schemas(), _terse_records(game))
    return "\n".join([*comment(head, "//"), *starter.write(shapes), ""])


def _terse_records(game: Game) -> set[str]:
    """The names of its structs that have `omit_defaults`, of which a schema says nothing."""
    roots = game.options_type, type(game.components), game.view_type
    waiting: list[Any] = [inspect.multi_type_info([*roots, *game.move_types, *game.event_types])]
    met: set[Any] = set()
    while waiting:
        part = waiting.pop()
        if isinstance(part, inspect.StructType):
            if part.cls not in met:
                met.add(part.cls)
                waiting += part.fields
        elif isinstance(part, inspect.Type | inspect.Field):
            waiting += structs.astuple(part)
        elif isinstance(part, tuple):
            waiting += part
    return {kind.__name__ for kind in met if kind.__struct_config__.omit_defaults}


def _search_params(game: Game) -> str:
    """Far less than the house search's effort, so that comparing two versions is quick."""
    # The first rules' effort, so that a stronger house bot does not slow the starters down.
    effort = game.under(game.rules_versions[0]).search_effort
    return (
        "\n[params]\n"
        "# How many moves are tried against greedy's, and in how many imagined deals.\n"
        "# More of either takes longer, and the clock has room for it.\n"
        f"challengers = {ceil(effort.challengers / 5)}\n"
        f"deals = {ceil(effort.deals / 2)}\n"
        "# How many rounds a playout goes on for, after the turn under way.\n"
        f"rounds = {effort.rounds}\n"
    )


def _with_own_classes(source: str, game: Game) -> str:
    view = game.view_type
    alias = "" if view.__name__ == "View" else " as View"
    modules = dict.fromkeys(kind.__module__ for kind in (*game.move_types, *game.event_types))
    modules.pop("engines.records", None)
    return source.replace(
        "from engines.contract import View", f"from {view.__module__} import {view.__name__}{alias}"
    ).replace("the game's package", " and ".join(modules))
