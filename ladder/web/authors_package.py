"""What an author installs from the site: our code without the service, and others' games.

The package has the whole product's name, so pip puts one in the other's place and never mixes them.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from engines import entries, game_ids, registry
from engines.assets import files_within
from engines.entries import OURS, Entry
from ladder import release
from ladder.web.wheels import Wheel, repackage
from workers.hosting import staging
from workers.seats.base import PlatformFault

# The checkout, or site-packages.
ROOT = Path(__file__).parents[2]
# A test checks that these two lists have all that the authors' commands import.
PARTS = [
    *("engines", "protos", "workers"),
    *("ladder/cli", "ladder/learning", "ladder/rating", "ladder/sdk"),
    *("ladder/starters", "ladder/web/static"),
    *("ladder/__init__.py", "ladder/__main__.py", "ladder/outages.py", "ladder/release.py"),
    *("ladder/web/__init__.py", "ladder/web/local_pages.py", "ladder/web/standalone.py"),
]
NEEDS = {
    *("grpcio", "httpx", "jsonschema", "loky", "msgspec", "numpy", "packaging", "platformdirs"),
    *("protobuf", "psutil", "rich", "tenacity", "typer"),
}
EXTRAS = ["learning", "tune"]
_COMPILED = (".so", ".pyd", ".dylib", ".dll")


def own_files() -> dict[str, Path]:
    found = {}
    for part in PARTS:
        if (path := ROOT / part).is_file():
            found[part] = path
        else:
            found |= {f"{part}/{name}": file for name, file in files_within(path).items()}
    return found


def own_requirements() -> list[Requirement]:
    """With the bounds that pyproject.toml gives them."""
    if project := entries.checkout():
        extras = project["optional-dependencies"].items()
        optional = [f"{line}; extra == '{extra}'" for extra, lines in extras for line in lines]
        lines = [*project["dependencies"], *optional]
    else:
        lines = metadata.requires(OURS) or []
    return [each for each in map(Requirement, lines) if _is_for_authors(each)]


def _is_for_authors(requirement: Requirement) -> bool:
    if "extra" in (marker := str(requirement.marker)):
        return any(f'extra == "{extra}"' in marker for extra in EXTRAS)
    return canonicalize_name(requirement.name) in NEEDS


@cache
def ours() -> Wheel:
    games = [entry for entry in entries.declared() if entry.distribution == OURS]
    points = f"[console_scripts]\nladder = ladder.cli.main:main\n{_entry_points(games)}"
    fields = [f"Provides-Extra: {extra}" for extra in EXTRAS]
    fields += [f"Requires-Dist: {each}" for each in own_requirements()]
    files = _read(own_files(), points)
    return repackage(metadata.distribution(OURS), release.version(), files, fields)


def is_ours(game_id: str) -> bool:
    return registry.entry_of(game_id).distribution == OURS


def of_game(game_id: str) -> Wheel | None:
    """A game from another package. None if it is not the site's to give, or would not install."""
    name = registry.entry_of(game_id).distribution
    return _of_distribution(name) if name not in ("", OURS) else None


def called(file_name: str) -> Wheel | None:
    wheels = filter(None, [ours(), *map(of_game, game_ids())])
    return next((wheel for wheel in wheels if wheel.file_name == file_name), None)


@cache
def _of_distribution(name: str) -> Wheel | None:
    source = metadata.distribution(name)
    games = [entry for entry in map(registry.entry_of, game_ids()) if entry.distribution == name]
    # Ours comes from the site too, and in full it would bring the service's dependencies.
    needs = [
        n for n in map(Requirement, source.requires or []) if canonicalize_name(n.name) != OURS
    ]
    is_private = any(c.startswith("Private ::") for c in source.metadata.get_all("Classifier", []))
    # A dependency's address may hold a password.
    if is_private or any(each.url for each in needs):
        return None
    try:
        paths = {path: file for game in games for path, file in staging.own_files(game).items()}
    except PlatformFault:
        return None
    if any(path.endswith(_COMPILED) for path in paths):
        return None
    fields = [f"Requires-Dist: {each}" for each in needs]
    return repackage(source, source.version, _read(paths, _entry_points(games)), fields)


def _entry_points(games: Iterable[Entry]) -> str:
    return f"[{entries.GROUP}]\n" + "".join(f"{game.id} = {game.target}\n" for game in games)


def _read(paths: Mapping[str, Path], entry_points: str) -> dict[str, bytes]:
    files = {name: path.read_bytes() for name, path in paths.items()}
    return files | {"entry_points.txt": entry_points.encode()}
