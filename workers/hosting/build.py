"""Compiling a bot once, within limits, and keeping the result."""

import hashlib
from collections.abc import Callable, Mapping
from pathlib import Path

import msgspec

from engines.messages import Params
from workers.hosting.archive import unpack
from workers.hosting.cache import Cache
from workers.hosting.errors import BuildFailed
from workers.hosting.languages import LANGUAGES, Command, Language
from workers.hosting.layouts import go
from workers.hosting.manifest import Recipe
from workers.hosting.members import Member
from workers.hosting.program import Program, build_command, program_in, run_bare
from workers.seats.base import PlatformFault
from workers.seats.child import Child, describe_exit
from workers.seats.pipes import open_pipes
from workers.seats.stopwatch import Stopwatch
from workers.seats.tail import Tail

BUILD_SECONDS = 180
MAX_BUILD_OUTPUT_BYTES = 16 * 1024 * 1024

# Runs a build command on a folder of sources, and leaves the result in their place.
Compiler = Callable[[Command, Path, Language | None], None]


class _Record(msgspec.Struct):
    command: Command
    language: str | None
    toolchain: str | None
    params: Params = {}


class Builds:
    def __init__(self, cache: Cache, compiler: Compiler) -> None:
        self.cache = cache
        self._compiler = compiler

    def find(self, key: str) -> Program | None:
        entry = self.cache.find(key)
        if entry is None:
            return None
        record = msgspec.json.decode((entry / "record.json").read_bytes(), type=_Record)
        if record.toolchain != _toolchain(record.language):
            # The language was upgraded since. A worker that just lacks it spoils nothing.
            if _toolchain(record.language):
                self.cache.drop(key)
            return None
        return Program(entry / "bot", record.command, record.language, record.params)

    def add(self, key: str, files: Mapping[str, Member], recipe: Recipe) -> Program:
        def fill(entry: Path) -> None:
            unpack(files, entry / "bot")
            program = program_in(entry / "bot", recipe)
            if command := build_command(recipe, list(files)):
                for name in files:
                    (program.folder / name).chmod(0o755)
                _write_aids(recipe, program.folder)
                self._compiler(command, program.folder, recipe.language)
            toolchain = _toolchain(program.language)
            record = _Record(program.command, program.language, toolchain, program.params)
            (entry / "record.json").write_bytes(msgspec.json.encode(record))

        self.cache.add(key, fill)
        program = self.find(key)
        assert program
        return program


def _write_aids(recipe: Recipe, folder: Path) -> None:
    for name, text in (recipe.method.aids if recipe.method else {}).items():
        try:
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text)
        except (FileExistsError, IsADirectoryError):
            raise BuildFailed(f"The build needs the name {name} for itself.") from None


def _toolchain(language: str | None) -> str | None:
    return LANGUAGES[language].version if language else None


def fingerprint(files: Mapping[str, Member]) -> str:
    digest = hashlib.sha256()
    for name, member in files.items():
        digest.update(f"{name}\0{member.size}\0".encode())
        for block in member.blocks():
            digest.update(block)
    return digest.hexdigest()


def compile_bare(command: Command, folder: Path, environment: Mapping[str, str]) -> None:
    try:
        child = run_bare(command, folder, environment)
    except OSError as error:
        raise BuildFailed(f"The build could not be run: {error}") from None
    finish_build(child)


def finish_build(child: Child) -> None:
    """Wait for a build to succeed, or raise BuildFailed. Either way nothing of it runs on."""
    watch = Stopwatch(child.process.pid)
    watch.start(chore=True)
    log, printed = Tail(), 0
    pipes = open_pipes(child.process)
    pipes.finish_input()
    try:
        while True:
            code = child.process.poll()
            if not (pause := watch.pause_for(BUILD_SECONDS)):
                raise BuildFailed(f"The build took more than {BUILD_SECONDS} s.", log.text())
            received = pipes.receive(pause if code is None else 0)
            for _, data in received:
                log.add(data)
                printed += len(data)
            if printed > MAX_BUILD_OUTPUT_BYTES:
                limit = MAX_BUILD_OUTPUT_BYTES // 1024**2
                raise BuildFailed(f"The build printed more than {limit} MB.", log.text())
            if code is not None and not (received and pipes.open_outputs):
                break
        if not child.breach and child.killed_from_outside():
            raise PlatformFault(f"A build {describe_exit(code)}, apparently from outside.")
    finally:
        child.kill()
        pipes.close()
    if child.breach or code:
        why = f"The build {child.breach or describe_exit(code)}. {go.advice_on(log.text())}"
        raise BuildFailed(why.rstrip(), log.text())
