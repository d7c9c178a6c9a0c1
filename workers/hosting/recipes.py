"""Which file a bot starts at and how it is built, from all that its files say.

The first release went by names alone (`find_recipe`). What it stored is still built that way, and
its workers know no other, so a recipe says which builder it needs if names would not lead to it.
"""

import posixpath
from collections.abc import Collection, Mapping
from contextlib import suppress

from workers.hosting.errors import BadBot
from workers.hosting.languages import LANGUAGES, PROJECTS, builder_title, language_named
from workers.hosting.layouts import cpp, java, node, python, rust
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
ENTRY_SUFFIXES = tuple(suffix for layout in LAYOUTS.values() for suffix in layout.suffixes)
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
    language = language_named(manifest.language or "")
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


def _as_told(project: Project) -> Recipe:
    """For a bot.toml that leaves the layout nothing to say."""
    recipe = find_recipe(project.manifest, list(project.files))
    if recipe.entry and not project.manifest.entry and is_settings(recipe.entry):
        raise no_entry(list(project.files), has_sources=True)
    return recipe


def _entry(project: Project, layouts: Mapping[str, Layout]) -> str:
    starts = {layout: layout.starts(project) for layout in layouts.values()}
    every = narrowed((name for each in starts.values() for name in each), _is_own)
    named = nearest_named(every, ("bot", "main", "__main__"))
    # The project file of a helper in another language does not outrank a plain bot.py.
    is_plain = len(named) == 1 and ("/" not in named[0] or stem(named[0]) == "bot")
    asked = [layout for layout in starts if not is_plain or named[0] in starts[layout]]
    declared = next(filter(None, (layout.declared(project) for layout in asked)), [])
    if len(chosen := declared or named or every) == 1:
        return chosen[0]
    if declared or named:
        raise ambiguous(chosen)
    raise no_entry(list(project.files), has_sources=bool(every))


def _is_own(name: str) -> bool:
    return not is_aside(name)
