"""An author's own bots, run on their own machine with no sandbox."""

import os
from pathlib import Path

from platformdirs import user_cache_path

from workers.hosting.archive import read_manifest, recipe_of
from workers.hosting.build import Builds, compile_bare, fingerprint
from workers.hosting.cache import Cache
from workers.hosting.errors import BadBot
from workers.hosting.languages import Command, Language, language_of_file
from workers.hosting.manifest import MANIFEST, Recipe, find_recipe
from workers.hosting.program import ONE_THREAD, Program, build_command, program_in, run_bare
from workers.hosting.sources import is_archive, open_bot
from workers.seats.base import Seat
from workers.seats.process import ProcessSeat


def local_program(path: Path) -> Program:
    """Raises BadBot or BuildFailed. What needs no build runs where it is."""
    path = path.expanduser().absolute()
    if path.name.lower() == MANIFEST:
        path = path.parent
    elif path.is_file() and not is_archive(path):
        language = language_of_file(path.name)
        if language is None and os.access(path, os.X_OK):
            return Program(path.parent, (str(path),), None)
        in_folder = language and _is_entry_of_folder(path)
        if language and in_folder and (language.compiled or read_manifest(path.parent).params):
            path = path.parent
    if path.is_dir() and (recipe := _run_in_place(path)):
        return program_in(path, recipe)
    with open_bot(path) as files:
        recipe = recipe_of(files)
        if recipe.language and not recipe.language.version:
            tool = recipe.language.tools[0]
            raise BadBot(f"This bot is in {recipe.language.title}, and {tool} is not on the PATH.")
        if not is_archive(path) and not build_command(recipe, list(files)):
            name, member = next(iter(files.items()))
            folder = path / member.name.removesuffix(name) if path.is_dir() else path.parent
            return program_in(folder if folder.is_dir() else path, recipe)
        builds = Builds(Cache(user_cache_path("tabletop-ladder") / "builds"), _compile)
        key = fingerprint(files)
        return builds.find(key) or builds.add(key, files)


def local_seat(program: Program, *, one_thread: bool = False) -> Seat:
    environment = os.environ | (ONE_THREAD if one_thread else {})
    return ProcessSeat(
        lambda limits: run_bare(program.command, program.folder, environment), program.params
    )


def _compile(command: Command, folder: Path, language: Language | None) -> None:
    compile_bare(command, folder, os.environ)


def _is_entry_of_folder(path: Path) -> bool:
    """Whether naming this file means the bot around it, whose other sources it needs."""
    return path.stem.lower() in ("bot", "main") and path.with_name(MANIFEST).is_file()


def _run_in_place(folder: Path) -> Recipe | None:
    """A folder that is only run need not keep to the limits on uploads: it may hold data sets."""
    names = sorted(path.name for path in folder.iterdir())
    manifest = read_manifest(folder) if MANIFEST in names else None
    if manifest is None or manifest.build:
        return None
    try:
        recipe = find_recipe(manifest, names)
    except BadBot:
        return None
    needs_more = recipe.language and (recipe.language.compiled or not recipe.language.version)
    # With no `run`, a stray script at the top must not hide an entry further down.
    named = manifest.run or Path(recipe.entry or "").stem.lower() in ("bot", "main")
    return recipe if named and not needs_more else None
