"""Python: a script, or a module within a package."""

import re
from pathlib import PurePosixPath

from workers.hosting.languages import PROJECTS, Method
from workers.hosting.layouts.base import Layout, Project, is_aside, narrowed, nearest_named
from workers.hosting.packages import imports_by_name, imports_relatively

# `python -m`, for a package that need not lie at the top. Its folder is searched, as a script's is.
_AS_MODULE = (
    "import os, runpy, sys; _, top, folder, module = sys.argv; del sys.argv[1:]; "
    "sys.path[0] = os.path.abspath(top); sys.path.append(os.path.abspath(folder)); "
    "runpy.run_module(module, run_name='__main__', alter_sys=True)"
)
_STARTS_ITSELF = re.compile(
    r"^(\w+\.)*run\(|__name__ ==|^for .*stdin|^while |^\w+\(\)", re.MULTILINE
)
_SURELY_PLAYS = re.compile(r"\bladder\.sdk import [\w, ]{0,200}\brun\b|\bsys\.stdin\b")
_PLAYS = re.compile(r"\brun\(|\bstdin\b|\binput\(")


class Python(Layout):
    suffixes = (".py",)

    def starts(self, project: Project) -> list[str]:
        sources = super().starts(project)
        mains = nearest_named((name for name in sources if not is_aside(name)), ("__main__",))
        named = nearest_named(sources)
        if mains and not any(_outranks(project, name, mains[0]) for name in named):
            return mains
        if any(not is_aside(name) for name in named):
            return sources
        return narrowed(
            sources,
            lambda name: not is_aside(name),
            lambda name: _STARTS_ITSELF.search(project.text(name)),
            lambda name: _PLAYS.search(project.text(name)),
            lambda name: _SURELY_PLAYS.search(project.text(name)),
            lambda name: not name.endswith("__init__.py"),
        )

    def method(self, project: Project, entry: str) -> Method | None:
        path, source = PurePosixPath(entry), project.text(entry)
        folders = list(path.parents)[:-1]
        if not folders:
            return None
        by_name = [
            folder
            for folder in folders
            if imports_by_name(source, folder.name, project.within(str(folder)))
        ]
        if not (by_name or imports_relatively(source) or path.stem == "__main__"):
            return None
        package = by_name[0] if by_name else path.parent
        while not by_name and f"{package.parent}/__init__.py" in project.files:
            package = package.parent
        module = ".".join(path.with_suffix("").relative_to(package.parent).parts)
        run = ("python3", "-c", _AS_MODULE, str(package.parent), str(path.parent), module)
        return Method(
            PROJECTS,
            f"run as python -m {module.removesuffix('.__main__').removesuffix('.__init__')}",
            (),
            run,
        )


def _outranks(project: Project, named: str, main: str) -> bool:
    """A bot.py within a package is more often a part of the program than its start."""
    return named.count("/") < main.count("/") or bool(_STARTS_ITSELF.search(project.text(named)))
