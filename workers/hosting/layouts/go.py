"""Go: a module, or loose sources."""

import posixpath
import re

from workers.hosting.errors import BadBot, listing
from workers.hosting.languages import BINARY, PROJECTS, Method
from workers.hosting.layouts.base import NO_NETWORK, Layout, Project, is_aside, narrowed

MODULE = "go.mod"
_MAIN = re.compile(r"\bfunc\s++main\s*+\(")
# A generator, which `go build` leaves out of its package.
_IGNORED = re.compile(r"^//go:build ignore\b", re.MULTILINE)
_REQUIRED = re.compile(r'^[ \t]*+(?:require[ \t]++)?"?([\w./~-]++)"?[ \t]++v\d', re.MULTILINE)
_REPLACED = re.compile(
    r'^[ \t]*+(?:replace[ \t]++)?"?([\w./~-]++)[^=\n]*+=>[ \t]*+"?\./', re.MULTILINE
)
_IMPORTED = re.compile(r'^[ \t]*+(?:import\b[ \t(]*+)?(?:[\w.]++[ \t]++)?"([\w./~-]++)"', re.M)
_TOO_NEW = re.compile(r"go\.(mod|work):\d+: (invalid go version '1\.|unknown directive: toolchain)")
MAX_MODULES = 200


class Go(Layout):
    suffixes = (".go",)

    def starts(self, project: Project) -> list[str]:
        return narrowed(_sources(project), lambda name: _MAIN.search(project.code(name)))

    def declared(self, project: Project) -> list[str]:
        """Go starts at a package, so it is the folder's name that tells."""
        programs = narrowed(self.starts(project), lambda name: not is_aside(name))
        at_top = [name for name in programs if "/" not in name]
        called_bot = [name for name in programs if name.split("/")[-2:-1] == ["bot"]]
        return chosen if len(chosen := at_top or called_bot) == 1 else []

    def method(self, project: Project, entry: str) -> Method:
        folder = posixpath.dirname(entry)
        if MODULE in project.files or "go.work" in project.files:
            _check_vendored(project)
            how, targets = f"built by Go as the package ./{folder}", [f"./{folder}"]
        else:
            how = "built by Go with the sources beside it"
            others = set(self.starts(project)) if _MAIN.search(project.code(entry)) else set()
            beside = [name for name in _sources(project) if posixpath.dirname(name) == folder]
            targets = [f"./{name}" for name in beside if name == entry or name not in others]
        build = ("go", "build", "-buildvcs=false", "-o", BINARY, *targets)
        return Method(PROJECTS, how, build, (f"./{BINARY}",))


def advice_on(log: str) -> str:
    """For a build that failed because Go before 1.21 cannot read what later ones write."""
    if not (found := _TOO_NEW.search(log)):
        return ""
    return (
        f"A newer Go than the one here wrote go.{found[1]}. Put `go 1.19` in it, with no third "
        "number, and take out any `toolchain` line."
    )


def _sources(project: Project) -> list[str]:
    return [
        name
        for name in project.ending(*Go.suffixes)
        if not name.endswith("_test.go")
        and not name.startswith("vendor/")
        and not _IGNORED.search(project.text(name))
    ]


def _check_vendored(project: Project) -> None:
    """What only the tests import is not needed."""
    if "vendor/modules.txt" in project.files:
        return
    module = project.text(MODULE)
    remote = sorted(set(_REQUIRED.findall(module)) - set(_REPLACED.findall(module)))[:MAX_MODULES]
    paths = {
        f"{path}/" for name in _sources(project) for path in _IMPORTED.findall(project.text(name))
    }
    if lacking := [each for each in remote if any(path.startswith(f"{each}/") for path in paths)]:
        raise BadBot(
            f"{MODULE} needs modules that are not in the project: {listing(lacking)}. "
            f"{NO_NETWORK} Run `go mod vendor`, which copies them in."
        )
