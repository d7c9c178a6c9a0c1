"""Which file a bot starts at and how it is built, from all that its files say.

The first release went by names alone (`find_recipe`). What it stored is still built that way, and
its workers know no other, so a recipe says which builder it needs if names would not lead to it.
"""

import posixpath
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from itertools import chain

from workers.hosting.errors import BadBot
from workers.hosting.languages import BINARY, LANGUAGES, PROJECTS, builder_title, hosted_as
from workers.hosting.layouts import cpp, go, java, node, python, rust
from workers.hosting.layouts.base import (
    Layout,
    Project,
    is_aside,
    is_settings,
    narrowed,
    nearest_named,
    stem,
)
from workers.hosting.manifest import (
    ENTRY_STEMS,
    MANIFEST,
    Manifest,
    Recipe,
    ambiguous,
    command_text,
    find_recipe,
    language_of_run,
    named_entry,
    no_entry,
)
from workers.hosting.members import Member, manifest_of
from workers.seats.tail import printable

LAYOUTS: dict[str, Layout] = {
    "cpp": cpp.Cpp(),
    "rust": rust.Rust(),
    "java": java.Java(),
    "javascript": node.Node(),
    "python": python.Python(),
}
# Apart from the rest, since a bot in one of those may have Go files, as data.
GO = go.Go()
_OTHER_SUFFIXES = tuple(suffix for layout in LAYOUTS.values() for suffix in layout.suffixes)
ENTRY_SUFFIXES = (*_OTHER_SUFFIXES, *GO.suffixes)
MAX_SUMMARY_CHARACTERS = 500
_FIRST_KEYS = {"name", "game", "language", "entry", "build", "run"}


def recipe_by_names(files: Mapping[str, Member]) -> Recipe:
    return find_recipe(manifest_of(files), list(files))


def recipe_of(files: Mapping[str, Member], builders: Collection[str] | None = None) -> Recipe:
    """If its builder is not among `builders`, the plain commands stand in where they can."""
    recipe = _read(Project(files, manifest_of(files)))
    plain = None
    with suppress(BadBot):
        plain = recipe_by_names(files) if _suits_first_release(files, recipe.manifest) else None
    if recipe == plain:
        return recipe
    builder = recipe.method.builder if recipe.method else PROJECTS
    if builders is not None and builder not in builders and plain and _start_alike(plain, recipe):
        lack = f"For want of {builder_title(builder)}, it is not built as its layout asks."
        return plain._replace(warning=lack if recipe.method else "")
    return recipe._replace(builder=builder)


def summary(entry: str, how: str) -> str:
    return f"The entry is {entry}, {how}."


def how_built(recipe: Recipe) -> str:
    """To follow the entry's name."""
    manifest, steps = recipe.manifest, []
    if manifest.build:
        steps.append(f"built with `{command_text(manifest.build)}`")
    elif recipe.method:
        steps.append(recipe.method.how)
    elif recipe.language and recipe.entry and (recipe.language.compiled or not manifest.run):
        steps.append(recipe.language.how)
    if manifest.run:
        steps.append(f"run with `{command_text(manifest.run)}`")
    return printable(", and ".join(steps))[:MAX_SUMMARY_CHARACTERS]


def entry_of(recipe: Recipe) -> str:
    """With only a `run` command, the file that it names, or else the file that gives it."""
    words = printable(command_text(recipe.manifest.run)).split()
    named = (word.removeprefix("./") for word in words if word.endswith(ENTRY_SUFFIXES))
    return recipe.entry or next(named, MANIFEST)


def warnings_of(recipe: Recipe) -> list[str]:
    warning = recipe.method.warning if recipe.method else recipe.warning
    return [warning] if warning else []


def _start_alike(plain: Recipe, recipe: Recipe) -> bool:
    """At one file, or at a script and the TypeScript that it was compiled from."""
    if (recipe.entry or "").endswith(node.TYPESCRIPT) and plain.language == recipe.language:
        return stem(plain.entry or "") == stem(recipe.entry or "")
    return plain.entry == recipe.entry


def _suits_first_release(files: Mapping[str, Member], manifest: Manifest) -> bool:
    """It removes a folder around everything and any called venv, and refuses later keys."""
    keys = {key for key in manifest.__struct_fields__ if getattr(manifest, key)}
    return (
        keys <= _FIRST_KEYS
        and not posixpath.commonpath([posixpath.dirname(name) for name in files])
        and not any("/venv/" in f"/{name.lower()}/" for name in files)
    )


def _read(project: Project) -> Recipe:
    manifest, names = project.manifest, list(project.files)
    if _is_go(project):
        return _read_go(project)
    language = hosted_as(manifest.language or "")
    if manifest.build or (manifest.language and not language):
        return _as_told(project)
    if manifest.run:
        language = language or (None if manifest.entry else language_of_run(manifest, names))
        if not (language and language.compiled):
            return _as_told(project)
        words = command_text(manifest.run).replace(":", " ").split()
        has_jar = "-jar" in words and any(word.removeprefix("./") in names for word in words)
        if not manifest.entry and (has_jar or not project.ending(*language.suffixes)):
            return Recipe(manifest, language, None)
    layouts = {language.id: LAYOUTS[language.id]} if language else LAYOUTS
    entry = named_entry(manifest.entry, names) if manifest.entry else _entry(project, layouts)
    for id, layout in layouts.items():
        if entry.lower().endswith(layout.suffixes):
            return Recipe(manifest, LANGUAGES[id], entry, layout.method(project, entry))
    return _as_told(project)


def _is_go(project: Project) -> bool:
    manifest = project.manifest
    if manifest.language:
        return hosted_as(manifest.language) is LANGUAGES["go"]
    if manifest.entry:
        return manifest.entry.lower().endswith(GO.suffixes)
    if not project.ending(*GO.suffixes):
        return False
    if manifest.run:
        return language_of_run(manifest, list(project.files)) is None
    others = project.ending(*_OTHER_SUFFIXES)
    if go.MODULE in project.files:
        return not any("/" not in name and stem(name) in ENTRY_STEMS for name in others)
    return not others


def _read_go(project: Project) -> Recipe:
    manifest, names = project.manifest, list(project.files)
    if manifest.run and (manifest.build or BINARY not in command_text(manifest.run)):
        return Recipe(manifest, LANGUAGES["go"], None)
    entry = named_entry(manifest.entry, names) if manifest.entry else _entry(project, {"go": GO})
    return Recipe(manifest, LANGUAGES["go"], entry, GO.method(project, entry))


def _as_told(project: Project) -> Recipe:
    """For a bot.toml that leaves the layout nothing to say."""
    recipe = find_recipe(project.manifest, list(project.files))
    if recipe.entry and not project.manifest.entry and is_settings(recipe.entry):
        raise no_entry(list(project.files), has_sources=True)
    return recipe


def _entry(project: Project, layouts: Mapping[str, Layout]) -> str:
    starts = {layout: found for layout in layouts.values() if (found := layout.starts(project))}
    _, named = _candidates(starts.values())
    # The project file of a helper in another language does not outrank a plain bot.py.
    if len(named) == 1 and ("/" not in named[0] or stem(named[0]) == "bot"):
        asked = [layout for layout in starts if named[0] in starts[layout]]
    else:
        asked = narrowed(starts, lambda layout: layout.reads_input(project))
    every, named = _candidates(starts[layout] for layout in asked)
    declared = next(filter(None, (_declared(project, layout) for layout in asked)), [])
    if len(chosen := declared or named or every) == 1:
        return chosen[0]
    if declared or named:
        raise ambiguous(chosen)
    raise no_entry(list(project.files), has_sources=bool(every))


def _candidates(starts: Iterable[list[str]]) -> tuple[list[str], list[str]]:
    """The author's own, and those among them that are named as an entry is."""
    every = narrowed(chain.from_iterable(starts), lambda name: not is_aside(name))
    return every, nearest_named(every, ("bot", "main", "__main__"))


def _declared(project: Project, layout: Layout) -> list[str]:
    home = layout.home(project)
    return [home + name for name in layout.declared(project.inside(home))]
