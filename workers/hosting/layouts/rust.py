"""Rust: a Cargo package or workspace, or loose sources."""

import posixpath
import re
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

import msgspec

from workers.hosting.errors import BadBot, listing
from workers.hosting.languages import BINARY, Method
from workers.hosting.layouts.base import NO_NETWORK, WORK, Layout, Project, narrowed
from workers.seats.tail import printable

CARGO = "Cargo.toml"
MAX_CRATES = 100


class _Package(msgspec.Struct, rename="kebab"):
    name: str
    default_run: str = ""


class _Bin(msgspec.Struct, rename="kebab"):
    name: str
    path: str = ""
    required_features: list[str] = []


class _Workspace(msgspec.Struct, rename="kebab"):
    members: list[str] = []
    default_members: list[str] = []
    dependencies: dict[str, str | dict[str, Any]] = {}


class _Crate(msgspec.Struct):
    package: _Package | None = None
    bin: list[_Bin] = []
    workspace: _Workspace = msgspec.field(default_factory=_Workspace)
    dependencies: dict[str, str | dict[str, Any]] = {}
    patch: dict[str, Any] = {}


class _Program(NamedTuple):
    folder: str
    bin: _Bin
    is_default: bool


class Rust(Layout):
    suffixes = (".rs",)
    settings = CARGO

    def starts(self, project: Project) -> list[str]:
        sources = super().starts(project)
        return narrowed(sources, lambda name: re.search(r"\bfn\s++main\b", project.text(name)))

    def declared(self, project: Project) -> list[str]:
        programs = _programs(project)
        preferred = _crate(project, ".").workspace.default_members
        return narrowed(
            programs,
            lambda entry: programs[entry].is_default,
            lambda entry: programs[entry].bin.name == "bot",
            lambda entry: programs[entry].folder in preferred,
            lambda entry: entry == "src/main.rs",
            lambda entry: "bot" in programs[entry].bin.name,
            lambda entry: entry.endswith("/src/main.rs"),
        )

    def method(self, project: Project, entry: str) -> Method | None:
        home = self.home(project)
        project = project.inside(home)
        program = _programs(project).get(entry.removeprefix(home))
        # A `run` that names rustc's output was written for rustc.
        if program is None or BINARY in str(project.manifest.run):
            return None
        vendored = project.called(".cargo-checksum.json")
        if not vendored and (remote := _remote(project, program.folder)):
            code = {word for name in project.ending(".rs") for word in _words(project, name)}
            if code.isdisjoint(name.replace("-", "_") for name in remote):
                return None
            raise BadBot(
                f"{CARGO} needs crates that are not in the project: {listing(remote)}. "
                f"{NO_NETWORK} Run `cargo vendor`, which copies them in."
            )
        name, features = program.bin.name, ",".join(program.bin.required_features)
        # Unlike `cargo build`, this needs no dev-dependencies, and says where the program goes.
        build = ["cargo", "install", "--offline", "--jobs=2", f"--path={home}{program.folder}"]
        build += [f"--bin={name}", f"--features={features}", f"--root={WORK}", "--no-track"]
        build += ["--force", "--target-dir=target"]
        if vendored and "replace-with" not in _settings(project):
            folder = posixpath.dirname(posixpath.dirname(home + vendored[0])) or "."
            build += ['--config=source.crates-io.replace-with="vendored"']
            build += [f"--config=source.vendored.directory={msgspec.json.encode(folder).decode()}"]
        how = f"built by Cargo from {home}{CARGO}, as the binary {name} in release mode"
        return Method("cargo", how, tuple(build), (f"./{WORK}/bin/{name}",))


def _words(project: Project, name: str) -> list[str]:
    return re.findall(r"\w+", project.code(name))


def _settings(project: Project) -> str:
    return project.text(".cargo/config.toml") + project.text(".cargo/config")


def _within(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def _crate(project: Project, folder: str) -> _Crate:
    name = _within(folder, CARGO)
    try:
        return msgspec.convert(tomllib.loads(project.text(name)), _Crate)
    except (ValueError, RecursionError) as error:
        raise BadBot(f"{name} cannot be read: {printable(str(error)[:200])}.") from None


def _programs(project: Project) -> dict[str, _Program]:
    """The binaries of the package and of the workspace's members, by their entry files."""
    members = [_within(".", each) for each in _crate(project, ".").workspace.members[:MAX_CRATES]]
    folders = [posixpath.dirname(name) or "." for name in project.called(CARGO)]
    own = [each for each in folders if each == "." or any(fnmatchcase(each, m) for m in members)]
    found = {}
    for folder in own[:MAX_CRATES]:
        crate = _crate(project, folder)
        if package := crate.package:
            for entry, bin in _bins(project, folder, package, crate.bin):
                found[entry] = _Program(folder, bin, bin.name == package.default_run)
    return found


def _bins(
    project: Project, folder: str, package: _Package, listed: list[_Bin]
) -> Iterator[tuple[str, _Bin]]:
    """Those that Cargo finds by their place, and then those listed, which override them."""
    usual = {package.name: _within(folder, "src/main.rs")}
    in_bin = re.compile(re.escape(_within(folder, "src/bin")) + r"/([^/]+)(?:/main)?\.rs")
    usual |= {found[1]: name for name in project.files if (found := in_bin.fullmatch(name))}
    for bin in [*map(_Bin, usual), *listed]:
        entry = _within(folder, bin.path) if bin.path else usual.get(bin.name, usual[package.name])
        if entry in project.files:
            yield entry, bin


def _remote(project: Project, folder: str) -> set[str]:
    """What the crate, and those that it has by path, would have to download."""
    root = _crate(project, ".")
    remote, folders = set(), [folder]
    for current in folders:
        for name, source in _crate(project, current).dependencies.items():
            home = current
            if isinstance(source, dict) and source.get("workspace"):
                home, source = ".", root.workspace.dependencies.get(name, "")
            if not (isinstance(source, dict) and "path" in source):
                remote.add(name)
            elif (path := _within(home, str(source["path"]))) not in folders:
                folders += [path] * (len(folders) < MAX_CRATES)
    # Whether a patch stands in for them is for Cargo to say.
    return set() if root.patch else remote
