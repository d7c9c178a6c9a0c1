"""JavaScript and TypeScript: a project with a package.json, or loose sources."""

import posixpath
import re
from pathlib import PurePosixPath
from typing import Any

import msgspec

from workers.hosting.errors import BadBot, listing
from workers.hosting.languages import LANGUAGES, Method
from workers.hosting.layouts.base import NO_NETWORK, Layout, Project, narrowed, stem
from workers.seats.tail import printable

PACKAGE = "package.json"
TYPESCRIPT = (".ts", ".mts", ".cts")
_IMPORTED = re.compile(r"""\b(?:from|import|require)\s*+\(?\s*+["']((?:@[\w.-]++/)?[\w.-]++)""")


class _Package(msgspec.Struct):
    main: Any = None
    bin: Any = None
    type: Any = None
    scripts: dict[str, Any] = {}
    dependencies: dict[str, Any] = {}


class Node(Layout):
    suffixes = (*LANGUAGES["javascript"].suffixes, *TYPESCRIPT)
    settings = PACKAGE

    def starts(self, project: Project) -> list[str]:
        sources = super().starts(project)
        # A script that shares its name with one in TypeScript was compiled from it.
        typed = {stem(name) for name in sources if name.endswith(TYPESCRIPT)}
        own = [name for name in sources if name.endswith(TYPESCRIPT) or stem(name) not in typed]
        if any(stem(name) in ("bot", "main") for name in own):
            return own
        return narrowed(own, lambda name: re.fullmatch(r"(src/)?index\.\w+", name))

    def declared(self, project: Project) -> list[str]:
        package, sources = _package(project), project.ending(*self.suffixes)
        # The command itself is not run: it may call tools that the site lacks.
        start = str(package.scripts.get("start", "")).rpartition("&&")[2].split()[1:20]
        bins = list(package.bin.values())[:20] if isinstance(package.bin, dict) else [package.bin]
        if started := _resolve(project, start):
            return started[-1:]
        if programs := _resolve(project, bins):
            return narrowed(programs, lambda name: "bot" in stem(name))
        main = _resolve(project, [package.main])
        # `main` may be a library's face, beside a bot.js that does the talking.
        talking = [name for name in sources if stem(name) == "bot"] if main else []
        talking = [name for name in talking if "process.stdin" in project.text(name)]
        if talking and not re.search(r"process\.stdin|/bot\b", project.text(main[0])):
            return []
        return main

    def method(self, project: Project, entry: str) -> Method | None:
        home = self.home(project)
        project = project.inside(home)
        package = _package(project)
        _check_installed(project, package, entry.removeprefix(home))
        if not entry.endswith(TYPESCRIPT):
            return None
        path = PurePosixPath(entry)
        is_module = path.suffix == ".mts" or (package.type == "module" and path.suffix != ".cts")
        # Beside its source, so that paths from there lead where they did.
        bundle = f"./{path.with_suffix('.built.mjs' if is_module else '.built.cjs')}"
        build = (
            *("esbuild", f"./{entry}", "--bundle", "--platform=node", "--target=node18"),
            *(f"--format={'esm' if is_module else 'cjs'}", f"--outfile={bundle}"),
            *("--sourcemap", "--log-level=warning"),
            *(f"--external:{name}" for name in package.dependencies if _has(project, name)),
        )
        how = "built by esbuild, which does not check types"
        return Method("esbuild", how, build, ("node", "--enable-source-maps", bundle))


def _package(project: Project) -> _Package:
    try:
        return msgspec.json.decode(project.text(PACKAGE) or "{}", type=_Package)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadBot(f"{PACKAGE} cannot be read: {printable(str(error)[:200])}.") from None


def _resolve(project: Project, written: list[Any]) -> list[str]:
    """The sources that these paths mean. What a compiler would write means its TypeScript."""
    found, sources = [], project.ending(*Node.suffixes)
    output, root = _compiler_folder(project, "outDir"), _compiler_folder(project, "rootDir")
    for word in written:
        if not isinstance(word, str) or word.startswith("-"):
            continue
        path = posixpath.normpath(word.strip("\"'").replace("\\", "/"))
        bare = re.sub(r"\.[cm]?[jt]s$", "", path)
        inner = re.sub(rf"^({re.escape(output)}|dist|build|out|lib)/", "", bare)
        places = (bare, posixpath.join(root, inner), f"src/{inner}", inner)
        typed = [each + suffix for each in places for suffix in TYPESCRIPT]
        tried = [*typed, path, f"{path}.js", posixpath.normpath(f"{path}/index.js")]
        found += [name for name in tried if name in sources][:1]
    return list(dict.fromkeys(found))


def _compiler_folder(project: Project, option: str) -> str:
    """tsconfig.json is not JSON: it may have comments, and commas at the ends of lists."""
    settings = re.sub(r"(?m)^[ \t]*+/[/*].*", "", project.text("tsconfig.json"))
    found = re.search(rf'"{option}"\s*+:\s*+"([^"]{{1,240}})"', settings)
    return posixpath.normpath(found[1]) if found else ""


def _has(project: Project, package: str) -> bool:
    return f"node_modules/{package}/{PACKAGE}" in project.files


def _check_installed(project: Project, package: _Package, entry: str) -> None:
    """Only what the entry itself imports is sure to be needed."""
    imported = set(_IMPORTED.findall(project.text(entry))) & package.dependencies.keys()
    if lacking := [name for name in imported if not _has(project, name)]:
        raise BadBot(
            f"{entry} imports {listing(lacking)}, which node_modules lacks. {NO_NETWORK} "
            "Run `npm install` first."
        )
