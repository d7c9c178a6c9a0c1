"""What tools have made within a project, known by the marks that they leave and not by its name."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress

import msgspec

from workers.hosting.manifest import Manifest
from workers.hosting.members import Member

# A virtual environment, a conda environment, a cache, and Cargo's and Meson's output.
_MARKS = {"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", ".rustc_info.json", "meson-private"}
# What a tool leaves, by its mark, when it is pointed at the project's own folder.
_IN_PLACE = {
    "pyvenv.cfg": ("pyvenv.cfg", "bin", "lib", "lib64", "Lib", "Include", "Scripts", "share"),
    "CMakeCache.txt": ("CMakeCache.txt", "CMakeFiles", "cmake_install.cmake"),
}
# By a project's file: the folder that its tool writes to, and what shows that it has.
_OUTPUTS = {
    "Cargo.toml": ("target", r"debug|release"),
    "pom.xml": ("target", r"classes|maven-.*|.*\.jar"),
    "build.gradle": ("build", r"classes|libs|tmp"),
    "build.gradle.kts": ("build", r"classes|libs|tmp"),
    "setup.py": ("build", r"bdist\..*"),
    "pyproject.toml": ("build", r"bdist\..*"),
}
_NPM_RECORD = "node_modules/.package-lock.json"


class _Installed(msgspec.Struct):
    dev: bool = False


class _NpmRecord(msgspec.Struct):
    packages: dict[str, _Installed] = {}


def is_generated(holds: Collection[str]) -> bool:
    """Whether a folder is never a part of a bot, by the names within it."""
    is_cmakes = "CMakeCache.txt" in holds and "CMakeLists.txt" not in holds
    return is_cmakes or not _MARKS.isdisjoint(holds)


def without_generated(files: Mapping[str, Member], top: str) -> dict[str, Member]:
    """`top` is the folder around everything, which is the project whatever it holds."""
    tree = _tree(files)
    gone = {
        folder for folder, holds in tree.items() if len(folder) > len(top) and is_generated(holds)
    }
    for mark, parts in _IN_PLACE.items():
        if mark in tree.get(top, ()):
            gone |= {posixpath.join(top, part) for part in parts}
    return _without(files, gone)


def without_unused(files: Mapping[str, Member], manifest: Manifest) -> dict[str, Member]:
    """Output and tools that a bot may run from, and so stay if its bot.toml has commands."""
    if manifest.run or manifest.build:
        return dict(files)
    tree = _tree(files)
    gone = {folder for folder in tree if folder.endswith(".egg-info")}
    for folder, holds in tree.items():
        for settings in holds & _OUTPUTS.keys():
            name, mark = _OUTPUTS[settings]
            output = posixpath.join(folder, name)
            made = any(re.fullmatch(mark, each) for each in tree.get(output, ()))
            if made and not (manifest.entry or "").removeprefix("./").startswith(output):
                gone.add(output)
    if _NPM_RECORD in files:
        with suppress(msgspec.DecodeError, RecursionError):
            record = msgspec.json.decode(files[_NPM_RECORD].text(), type=_NpmRecord)
            gone |= {folder for folder, package in record.packages.items() if package.dev}
    return _without(files, gone)


def _tree(names: Iterable[str]) -> dict[str, set[str]]:
    """The names within each folder. The top's path is empty."""
    tree = defaultdict(set)
    for name in names:
        while name:
            name, _, last = name.rpartition("/")
            known = name in tree
            tree[name].add(last)
            if known:
                break
    return dict(tree)


def _without(files: Mapping[str, Member], gone: set[str]) -> dict[str, Member]:
    def is_kept(path: str) -> bool:
        while path and path not in gone:
            path = path.rpartition("/")[0]
        return not path

    return {name: member for name, member in files.items() if is_kept(name)}
