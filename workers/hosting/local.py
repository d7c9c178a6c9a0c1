"""An author's own bots, run on their own machine with no sandbox."""

import os
from collections.abc import Mapping
from pathlib import Path

from platformdirs import user_cache_path

from engines.messages import Limits
from workers.hosting.archive import read_manifest
from workers.hosting.build import Builds, compile_bare, fingerprint
from workers.hosting.cache import Cache
from workers.hosting.errors import BadBot, BuildFailed
from workers.hosting.languages import (
    BINARY,
    LANGUAGES,
    Command,
    Language,
    installed_builders,
    language_of_file,
)
from workers.hosting.manifest import MANIFEST, Recipe, find_recipe
from workers.hosting.members import Member
from workers.hosting.program import (
    ONE_THREAD,
    Program,
    build_command,
    may_buffer,
    program_in,
    run_bare,
)
from workers.hosting.recipes import (
    ENTRY_SUFFIXES,
    entry_of,
    how_built,
    recipe_of,
    summary,
    warnings_of,
)
from workers.hosting.sources import is_archive, open_bot
from workers.seats.base import Seat
from workers.seats.child import Child, Starter
from workers.seats.process import ProcessSeat

# These have a say in where a bot starts.
_LAID_OUT = {"package.json", "tsconfig.json", "__init__.py", "__main__.py"}


def local_program(path: Path) -> Program:
    """Raises BadBot or BuildFailed. What needs no build runs where it is."""
    path = path.expanduser().absolute()
    if path.name.lower() == MANIFEST:
        path = path.parent
    elif path.is_file() and not is_archive(path):
        language = language_of_file(path.name)
        if not path.name.lower().endswith(ENTRY_SUFFIXES) and os.access(path, os.X_OK):
            return Program(
                path.parent, (str(path),), None, notes=(summary(path.name, "run as it is"),)
            )
        in_folder = language and _is_entry_of_folder(path)
        if language and in_folder and (language.compiled or read_manifest(path.parent).params):
            path = path.parent
    if path.is_dir() and (recipe := _run_in_place(path)):
        return program_in(path, recipe)._replace(notes=_notes(recipe))
    with open_bot(path) as files:
        recipe = recipe_of(files, installed_builders())
        require_tools(recipe.language, recipe.builder)
        try:
            return _prepare(path, files, recipe)._replace(notes=_notes(recipe))
        except BuildFailed as failure:
            raise failure.after(_notes(recipe)) from None


def cache_folder() -> Path:
    return user_cache_path("tabletop-ladder")


def require_tools(language: Language | None, builder: str) -> None:
    if language and not language.version:
        raise BadBot(
            f"This bot is in {language.title}, and {language.tools[0]} is not on the PATH."
        )
    if builder and builder not in installed_builders():
        remedy = "Run `npm install -g esbuild`." if builder == "esbuild" else "Install it."
        raise BadBot(f"This bot is built by {builder}, which is not on the PATH. {remedy}")


def local_seat(
    program: Program,
    *,
    one_thread: bool = False,
    capped: bool = False,
    settings: Mapping[str, str] = {},
    start: Starter | None = None,
) -> Seat:
    """If `capped`, the bot is held to the memory limit that it is told."""
    environment = {**os.environ, **(ONE_THREAD if one_thread else {}), **settings}

    def launch(limits: Limits) -> Child:
        if not capped:
            return run_bare(program.command, program.folder, environment, start=start)
        language = LANGUAGES.get(program.language or "")
        fitted = environment | (language.environment(limits.memory_mb) if language else {})
        return run_bare(program.command, program.folder, fitted, limits.memory_mb, start)

    return ProcessSeat(launch, program.params, buffers=may_buffer(program))


def _notes(recipe: Recipe) -> tuple[str, ...]:
    return summary(entry_of(recipe), how_built(recipe)), *warnings_of(recipe)


def _prepare(path: Path, files: Mapping[str, Member], recipe: Recipe) -> Program:
    if not is_archive(path) and not build_command(recipe, list(files)):
        name, member = next(iter(files.items()))
        # Unless a package had to be put in a folder of its name.
        if all(each.name.endswith(clean) for clean, each in files.items()) or not recipe.method:
            folder = path / member.name.removesuffix(name) if path.is_dir() else path.parent
            return program_in(folder if folder.is_dir() else path, recipe)
    builds = Builds(Cache(cache_folder() / "builds"), _compile)
    key = fingerprint(files) + recipe.builder
    return builds.find(key) or builds.add(key, files, recipe)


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
    if not (manifest.run or manifest.entry) and not _LAID_OUT.isdisjoint(names):
        return None
    try:
        recipe = find_recipe(manifest, names)
    except BadBot:
        return None
    needs_more = recipe.language and (recipe.language.compiled or not recipe.language.version)
    # What `run` names is yet to be built, from a language that names alone do not tell.
    if not recipe.language and BINARY in str(manifest.run) and BINARY not in names:
        return None
    # With no `run`, a stray script at the top must not hide an entry further down.
    named = manifest.run or Path(recipe.entry or "").stem.lower() in ("bot", "main")
    return recipe if named and not needs_more else None
