"""The languages that hosted bots may be written in, and this machine's tools for each."""

import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

Command = tuple[str, ...]

BINARY = "bot.exe" if sys.platform == "win32" else "bot.bin"
JAVA = ("java", "-XX:+UseSerialGC")
# The builder that needs no tool, only a release that reads projects' layouts.
PROJECTS = "projects"
BUILD_TOOLS = ("cargo", "cmake", "esbuild")


class Method(NamedTuple):
    """How a project is built and run, where its language's plain commands will not do."""

    # PROJECTS, or one of BUILD_TOOLS.
    builder: str
    # In words, to follow the entry's name.
    how: str
    build: Command
    run: Command
    # Files of ours that the build needs, by their names.
    aids: Mapping[str, str] = {}
    warning: str = ""


class Toolchain(NamedTuple):
    id: str
    title: str
    version: str


class Language:
    id: str
    title: str
    suffixes: tuple[str, ...]
    # Programs that give the language away in a command. The first is the one we look for.
    tools: tuple[str, ...]
    compiled = False
    # What the plain commands do, to follow the entry's name.
    how: str
    # Whether an answer can sit in a buffer, though its line is complete.
    buffers = True

    def build_command(self, entry: str, files: Sequence[str]) -> Command:
        return ()

    def run_command(self, entry: str, folder: Path) -> Command:
        return (f"./{BINARY}",)

    def environment(self, memory_mb: int) -> dict[str, str]:
        """What makes the runtime fit a memory limit that it cannot see."""
        return {}

    @cached_property
    def executable(self) -> Path | None:
        """The real program, behind any link or version manager."""
        found = shutil.which(self.tools[0])
        return Path(found).resolve() if found else None

    @cached_property
    def version(self) -> str | None:
        """None if the language is not installed."""
        banner = _ask(str(self.executable), "--version") if self.executable else ""
        match = re.search(r"(?<![\w+.-])v?(\d+(\.\d+)*)", re.sub(r"\(.*?\)", "", banner))
        return match[1] if match else None


class Python(Language):
    id, title, suffixes, tools = "python", "Python", (".py",), ("python3", "python", "py")
    how, buffers = "run with Python", False

    def run_command(self, entry: str, folder: Path) -> Command:
        return ("python3", f"./{entry}")

    @cached_property
    def executable(self) -> Path:
        """Our own interpreter, which the staged packages were built for."""
        return Path(getattr(sys, "_base_executable", sys.executable)).resolve()

    @cached_property
    def version(self) -> str:
        return platform.python_version()


class JavaScript(Language):
    id, title, suffixes, tools = "javascript", "JavaScript", (".js", ".mjs", ".cjs"), ("node",)
    how, buffers = "run with Node", False

    def run_command(self, entry: str, folder: Path) -> Command:
        return ("node", f"./{entry}")

    def environment(self, memory_mb: int) -> dict[str, str]:
        return {"NODE_OPTIONS": f"--max-old-space-size={memory_mb * 3 // 4}"}

    @cached_property
    def executable(self) -> Path | None:
        path = _ask("node", "--print", "process.execPath")
        return Path(path) if path else None


class Cpp(Language):
    id, title, suffixes = "cpp", "C++", (".cpp", ".cc", ".cxx")
    tools = ("g++", "c++", "clang++")
    how = "built by g++ with the sources beside it"
    compiled = True

    def build_command(self, entry: str, files: Sequence[str]) -> Command:
        sources = sources_beside(entry, files, self.suffixes)
        return ("g++", "-std=c++20", "-O2", "-pthread", "-I.", "-o", BINARY, "-xc++", *sources)

    @cached_property
    def executable(self) -> Path | None:
        # Not resolved: a compiler acts on the name that it is called by.
        found = shutil.which("g++")
        return Path(found) if found else None


class Java(Language):
    id, title, suffixes, tools = "java", "Java", (".java",), ("javac", "java")
    how = "built by javac with every .java file"
    compiled = True

    def build_command(self, entry: str, files: Sequence[str]) -> Command:
        sources = [f"./{name}" for name in files if name.endswith(".java")]
        quick = ("-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1")
        return ("javac", *quick, "-encoding", "UTF-8", "-d", "classes", *sources)

    def run_command(self, entry: str, folder: Path) -> Command:
        source = (folder / entry).read_text(encoding="utf-8-sig", errors="replace")
        return (*JAVA, "-cp", "classes", java_class(entry, source))

    def environment(self, memory_mb: int) -> dict[str, str]:
        return {"JDK_JAVA_OPTIONS": f"-Xmx{memory_mb * 2 // 3}m"}


class Rust(Language):
    id, title, suffixes, tools = "rust", "Rust", (".rs",), ("rustc", "cargo")
    how = "built by rustc"
    compiled = True

    def build_command(self, entry: str, files: Sequence[str]) -> Command:
        flags = ("--edition=2021", "--crate-name=bot", "-Copt-level=3", "-Cstrip=debuginfo")
        return ("rustc", *flags, "-o", BINARY, f"./{entry}")

    @cached_property
    def executable(self) -> Path | None:
        sysroot = _ask("rustc", "--print", "sysroot")
        return Path(sysroot, "bin", "rustc") if sysroot else None


LANGUAGES: dict[str, Language] = {
    language.id: language for language in (Python(), JavaScript(), Cpp(), Java(), Rust())
}


def installed_languages() -> list[Toolchain]:
    return [
        Toolchain(language.id, language.title, language.version)
        for language in LANGUAGES.values()
        if language.version
    ]


def installed_builders() -> list[str]:
    return [PROJECTS, *filter(build_tool, BUILD_TOOLS)]


def builder_title(builder: str) -> str:
    return "a release newer than 1.0.0" if builder == PROJECTS else builder


def build_tool(name: str) -> Path | None:
    """The real program. rustup's stand-in for Cargo would not work in a sandbox."""
    rustc = LANGUAGES["rust"].executable if name == "cargo" else None
    found = (rustc and shutil.which(name, path=rustc.parent)) or shutil.which(name)
    return Path(found).resolve() if found else None


def java_class(name: str, source: str) -> str:
    package = re.search(r"^[ \t]*package\s+([\w.]+)\s*;", source, re.MULTILINE)
    return (f"{package[1]}." if package else "") + PurePosixPath(name).stem


def language_of_file(name: str) -> Language | None:
    suffix = PurePosixPath(name).suffix.lower()
    return next((each for each in LANGUAGES.values() if suffix in each.suffixes), None)


def language_named(name: str) -> Language | None:
    """By id, title, tool or suffix, in any case: "C++", "node" and "js" all count."""
    word = name.strip().lower()
    for language in LANGUAGES.values():
        if word in (language.id, language.title.lower(), *language.tools):
            return language
    return language_of_file(f"bot.{word}")


def sources_beside(entry: str, files: Sequence[str], suffixes: tuple[str, ...]) -> list[str]:
    """Those in the entry's folder and below, but for tests, which have a `main` of their own."""
    home = PurePosixPath(entry).parent
    return [
        f"./{name}"
        for name in files
        if name.lower().endswith(suffixes)
        and PurePosixPath(name).is_relative_to(home)
        and (name == entry or not name.startswith(("test/", "tests/")))
    ]


def _ask(*command: str) -> str:
    """What a tool prints, or nothing if it is missing or broken."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True)
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.strip()
