"""A bot's files as a project to be read, and what each language makes of them."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from pathlib import PurePosixPath
from typing import TypeVar

from workers.hosting.languages import Method
from workers.hosting.manifest import ENTRY_STEMS, Manifest
from workers.hosting.members import Member

T = TypeVar("T")

# Where a build keeps what it makes, apart from the author's folders.
WORK = ".ladder"
NO_NETWORK = "Builds have no network."

_SETTINGS = re.compile(
    r"(.*\.(config|conf|d)\.\w+|\..*|(gulp|grunt|jake)file\..*|build\.rs"
    r"|(setup|conftest|noxfile|conanfile|conf)\.py)",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"(^|/)(tests?|__tests__|bench|benches|benchmarks?|examples?|third_?party|external|vendor)/"
    r"|(^|/)tests?[_.][^/]*$|[_.](tests?|spec)\.\w+$",
    re.IGNORECASE,
)
# Java's tools call a new project's package com.example.
_JAVA_PACKAGE = re.compile(r"src/main/java/.*|\b(com|org|net)/example/")
_READS_INPUT = re.compile(
    r"stdin|ladder\.sdk|System\.in\b|\bcin\b|getchar|scanf|\binput\(|\bread\w*\(0\b", re.IGNORECASE
)
_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)


class Project:
    def __init__(self, files: Mapping[str, Member], manifest: Manifest) -> None:
        self.files = files
        self.manifest = manifest
        # As each layout has found its own, since both the entry and the build ask.
        self.homes: dict[Layout, str] = {}

    def text(self, name: str) -> str:
        """Empty if there is no such file."""
        return self.files[name].text() if name in self.files else ""

    def code(self, name: str) -> str:
        """The text of a file in a language like C, less its comments and strings."""
        return _COMMENT.sub(" ", self.text(name))

    def called(self, *base_names: str) -> list[str]:
        return [name for name in self.files if name.rpartition("/")[2] in base_names]

    def within(self, folder: str) -> list[str]:
        """The files under it, by their paths from there."""
        return [name[len(folder) + 1 :] for name in self.files if name.startswith(f"{folder}/")]

    def inside(self, home: str) -> "Project":
        """As seen from a folder whose path is empty or ends in a slash."""
        if not home:
            return self
        files = {
            name[len(home) :]: file for name, file in self.files.items() if name.startswith(home)
        }
        return Project(files, self.manifest)

    def ending(self, *suffixes: str) -> list[str]:
        """The author's own files of that kind: no tool's settings, and no installed package."""
        return [
            name
            for name in self.files
            if name.lower().endswith(suffixes)
            and "node_modules/" not in name
            and not name.startswith(self._installed)
            and not is_settings(name)
        ]

    @cached_property
    def _installed(self) -> tuple[str, ...]:
        """How the paths begin that `pip install --target` wrote, perhaps among the author's own."""
        starts = set()
        for record in map(PurePosixPath, self.called("RECORD")):
            if record.parent.suffix == ".dist-info":
                target = "".join(f"{part}/" for part in record.parts[:-2])
                for line in filter(None, self.text(str(record)).splitlines()):
                    # Its scripts are listed as ../../bin/name, and lie in bin.
                    top, slash, _ = line.partition(",")[0].replace("../", "").partition("/")
                    starts.add(target + top + slash)
        return tuple(starts)


class Layout:
    # Of the files that can be an entry.
    suffixes: tuple[str, ...]
    # The project's own file, if its paths count from where it lies.
    settings = ""

    def home(self, project: Project) -> str:
        """The top, unless that file lies in a folder that holds all the language's sources."""
        if self not in project.homes:
            project.homes[self] = self._find_home(project)
        return project.homes[self]

    def _find_home(self, project: Project) -> str:
        own = (name for name in project.ending(*self.suffixes) if not is_aside(name))
        shared = posixpath.commonpath([posixpath.dirname(name) for name in own] or [""]) + "/"
        homes = ["", *(shared[: slash.end()] for slash in re.finditer("/", shared))]
        return next((home for home in homes if home + self.settings in project.files), "")

    def reads_input(self, project: Project) -> bool:
        """As a bot must. A built jar may."""
        sources = project.ending(*self.suffixes)
        return any(
            name.endswith(".jar") or _READS_INPUT.search(project.text(name)) for name in sources
        )

    def starts(self, project: Project) -> list[str]:
        """The files at which the program could start."""
        return project.ending(*self.suffixes)

    def declared(self, project: Project) -> list[str]:
        """The entry that the project's own file gives; several, if it leaves the choice open.

        The project is given as seen from its home.
        """
        return []

    def method(self, project: Project, entry: str) -> Method | None:
        """None if the language's plain commands will do."""
        raise NotImplementedError


def is_settings(name: str) -> bool:
    return bool(_SETTINGS.fullmatch(name.rpartition("/")[2]))


def is_aside(name: str) -> bool:
    """Tests, examples and others' code, which have a `main` of their own."""
    return bool(_ASIDE.search(_JAVA_PACKAGE.sub("", name)))


def stem(name: str) -> str:
    return PurePosixPath(name).stem.lower()


def narrowed(names: Iterable[T], *preferences: Callable[[T], object]) -> list[T]:
    """Applies each preference in turn, unless it would leave nothing."""
    left = list(names)
    for preferred in preferences:
        left = list(filter(preferred, left)) or left
    return left


def nearest_named(names: Iterable[str], stems: tuple[str, ...] = ENTRY_STEMS) -> list[str]:
    """The bot.* and main.* that are nearest the top."""
    named = [name for name in names if stem(name) in stems]
    depth = min((name.count("/") for name in named), default=0)
    return [name for name in named if name.count("/") == depth]
