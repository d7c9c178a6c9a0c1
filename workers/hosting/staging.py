"""Copies of what hosted Python bots may import. They see nothing else of our environment."""

import compileall
import hashlib
import re
import shutil
import sys
from collections.abc import Sequence
from functools import partial
from importlib import metadata
from importlib.util import cache_from_source
from itertools import accumulate
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from engines import assets, registry
from engines.entries import OURS, Entry
from workers.hosting.archive import file_sha256
from workers.hosting.cache import Cache
from workers.seats.base import GameFault, PlatformFault

ALWAYS = ("msgspec", "numpy")
# A worker offers these unasked, if it has them.
WHEN_INSTALLED = ("onnxruntime",)
# The checkout, or site-packages.
_ROOT = Path(__file__).parents[2]


def package_versions(extra: Sequence[str] = ()) -> dict[str, str]:
    """What hosted Python bots may import. Raises PlatformFault if a package is not installed."""
    versions = {name: found.version for name, found in _distributions(extra).items()}
    return {OURS: metadata.version(OURS), **versions}


def installed_extras() -> list[str]:
    return [name for name in WHEN_INSTALLED if any(metadata.distributions(name=name))]


class Staging:
    def __init__(self, cache: Cache, extra: Sequence[str]) -> None:
        self._cache = cache
        self._extra = extra
        self._keys: tuple[str, str] | None = None
        self._games: dict[str, tuple[str, dict[str, Path]]] = {}

    def folders(self) -> tuple[Path, Path]:
        """Two folders for PYTHONPATH: the SDK with the engines, and the packages."""
        if self._keys is None:
            sdk = [
                part for name, path in _sdk_files().items() for part in (name, path.read_bytes())
            ]
            versions = package_versions(self._extra)
            self._keys = _key("sdk", sdk), _key("packages", sorted(versions.items()))
        sdk_key, packages_key = self._keys
        return (
            self._cache.find(sdk_key) or self._cache.add(sdk_key, partial(_stage, _sdk_files())),
            self._cache.find(packages_key) or self._cache.add(packages_key, self._stage_packages),
        )

    def game_folder(self, game_id: str) -> Path | None:
        """A third, with the game and the packages that it needs. The SDK's has our own games."""
        try:
            if game_id not in self._games:
                files = _game_files(game_id)
                # By their contents, as an editable install changes and keeps its version.
                contents = {name: file_sha256(path) for name, path in files.items()}
                self._games[game_id] = _key("game", contents), files
        except (PlatformFault, ValueError, OSError) as error:
            raise GameFault(f"The sandbox cannot have the game {game_id}. {error}") from None
        key, files = self._games[game_id]
        if not files:
            return None
        return self._cache.find(key) or self._cache.add(key, partial(_stage, files))

    def _stage_packages(self, folder: Path) -> None:
        files: dict[str, Path] = {}
        for distribution in _distributions(self._extra).values():
            files |= _package_files(distribution)
        _stage(files, folder)


def _key(kind: str, facts: object) -> str:
    return f"{kind}-{hashlib.sha256(repr((sys.version, facts)).encode()).hexdigest()[:32]}"


def _distributions(extra: Sequence[str]) -> dict[str, metadata.Distribution]:
    """The named packages, and all that they depend on."""
    found: dict[str, metadata.Distribution] = {}
    wanted = [Requirement(text) for text in (*ALWAYS, *extra)]
    seen = set()
    while wanted:
        requirement = wanted.pop()
        name = canonicalize_name(requirement.name)
        if name == OURS or (name, frozenset(requirement.extras)) in seen:
            continue
        seen.add((name, frozenset(requirement.extras)))
        try:
            found[name] = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            raise PlatformFault(
                f"The package {name} is offered to bots, but is not installed here."
            ) from None
        extras = [{"extra": each} for each in requirement.extras or [""]]
        for needed in map(Requirement, found[name].requires or []):
            if needed.marker is None or any(map(needed.marker.evaluate, extras)):
                wanted.append(needed)
    return dict(sorted(found.items()))


def _sdk_files() -> dict[str, Path]:
    paths = [
        _ROOT / "ladder" / "__init__.py",
        *(_ROOT / "ladder" / "sdk").rglob("*"),
        *(_ROOT / "engines").rglob("*"),
    ]
    return {
        str(path.relative_to(_ROOT)): path
        for path in sorted(paths)
        if path.is_file() and path.parent.name != "__pycache__"
    }


def _game_files(game_id: str) -> dict[str, Path]:
    if missing := registry.why_missing(game_id):
        raise PlatformFault(missing)
    entry = registry.entry_of(game_id)
    if entry.module.startswith("engines."):
        return {}
    files = _imported_files(entry.module)
    needed = _distributions([entry.distribution] if entry.distribution else [])
    for name, distribution in needed.items():
        # The .egg-info that setuptools leaves in a project has no RECORD, and lists all its files.
        in_place = not (_is_from_a_wheel(distribution) and distribution.read_text("RECORD"))
        if in_place and name == canonicalize_name(entry.distribution):
            # For a game that asks for its own version. The other files name the author's folder.
            listed = [file for file in distribution.files or [] if file.name == "METADATA"]
            files |= {str(file): Path(str(file.locate())) for file in listed}
        elif name not in ALWAYS:
            files |= _package_files(distribution)
    return files


def own_files(entry: Entry) -> dict[str, Path]:
    """What hosted bots can read of a game's own distribution, less its metadata."""
    files, distribution = _imported_files(entry.module), metadata.distribution(entry.distribution)
    if _is_from_a_wheel(distribution) and distribution.read_text("RECORD"):
        files |= _package_files(distribution)
    return {name: path for name, path in files.items() if ".dist-info/" not in name}


def _imported_files(module: str) -> dict[str, Path]:
    """The outermost package around the module, wherever it lies, and nothing beside it."""
    names = accumulate(module.split("."), lambda outer, inner: f"{outer}.{inner}")
    # A namespace package has no file, and no folder that is all its own.
    outermost = next(each for each in map(sys.modules.__getitem__, names) if each.__file__)
    source, place = Path(outermost.__file__ or ""), outermost.__name__.replace(".", "/")
    if not hasattr(outermost, "__path__"):
        return {f"{place}{source.suffix}": source}
    if any(source.with_name(name).exists() for name in ("pyproject.toml", "setup.py")):
        raise PlatformFault(
            "Its package is its project's whole folder, all of which bots could read. "
            "Give the package a folder of its own."
        )
    return {f"{place}/{name}": path for name, path in assets.files_within(source.parent).items()}


def _is_from_a_wheel(distribution: metadata.Distribution) -> bool:
    origin = distribution.read_text("direct_url.json") or ""
    return distribution.files is not None and not re.search(r'"editable":\s*true', origin)


def _package_files(distribution: metadata.Distribution) -> dict[str, Path]:
    if not _is_from_a_wheel(distribution):
        raise PlatformFault(f"To offer {distribution.name} to bots, install it from a wheel.")
    paths = {
        str(file): Path(str(file.locate()))
        for file in distribution.files or []
        # direct_url.json can hold the password of a private index.
        if ".." not in file.parts and file.suffix != ".pyc" and file.name != "direct_url.json"
    }
    return {name: path for name, path in paths.items() if path.is_file()}


def _stage(files: dict[str, Path], folder: Path) -> None:
    for name, source in files.items():
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, target)
        if source.suffix == ".py" and (compiled := Path(cache_from_source(str(source)))).is_file():
            (target.parent / "__pycache__").mkdir(exist_ok=True)
            shutil.copy2(compiled, cache_from_source(str(target)))
    # The copy is read-only, so without this every match would compile it again.
    compileall.compile_dir(folder, quiet=2, rx=re.compile(f"^{re.escape(str(folder))}.*/tests/"))
