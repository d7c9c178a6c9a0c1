"""A bot that is ready to run, the commands that get it there, and running them bare."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from engines import registry
from engines.messages import Params
from workers.hosting.errors import BadBot
from workers.hosting.languages import LANGUAGES, Command
from workers.hosting.manifest import MANIFEST, Recipe
from workers.seats.capped import Capped
from workers.seats.child import Child, Starter

# A Python bot that forgets to flush, or prints an accent on Windows, still plays.
# onnxruntime would report to its makers, on a thread of its own.
PYTHON_SETTINGS = {"PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1", "ORT_DISABLE_TELEMETRY": "1"}
# Numerical libraries would start a thread per core of the machine, past the process limit.
ONE_THREAD = {
    f"{library}_NUM_THREADS": "1"
    for library in ("OMP", "OPENBLAS", "MKL", "ORT_INTRA_OP", "ORT_INTER_OP")
}
_SHELL = ("cmd", "/c") if sys.platform == "win32" else ("sh", "-c")


class Program(NamedTuple):
    folder: Path
    command: Command
    # An id in LANGUAGES. A local bot may be in any other language.
    language: str | None
    params: Params = {}
    # For its author: which file is the entry and how it was built, and then any warnings.
    notes: tuple[str, ...] = ()


def program_in(folder: Path, recipe: Recipe) -> Program:
    manifest, language, entry = recipe.manifest, recipe.language, recipe.entry
    if manifest.run:
        command = _parse_command(manifest.run)
    elif recipe.method:
        command = recipe.method.run
    else:
        assert language and entry
        command = language.run_command(entry, folder)
    return Program(folder, command, language.id if language else None, manifest.params)


def build_command(recipe: Recipe, files: Sequence[str]) -> Command:
    """Empty if there is nothing to build."""
    manifest, language, entry = recipe.manifest, recipe.language, recipe.entry
    if manifest.build:
        return _parse_command(manifest.build)
    if recipe.method:
        return recipe.method.build
    return language.build_command(entry, files) if language and entry else ()


def may_buffer(program: Program) -> bool:
    return LANGUAGES[program.language].buffers if program.language else True


def _parse_command(written: str | list[str]) -> Command:
    if isinstance(written, list):
        return tuple(written)
    if re.search(r"[&|;<>*$\n]|^\w+=", written):
        return (*_SHELL, written)
    try:
        # A backslash within a word is a Windows path.
        return tuple(shlex.split(re.sub(r"\\(?=[\w.])", "/", written)))
    except ValueError as error:
        raise BadBot(f"{MANIFEST} has a command that cannot be read: {error}.") from None


def run_bare(
    command: Command,
    folder: Path,
    environment: Mapping[str, str],
    memory_mb: int | None = None,
    start: Starter | None = None,
) -> Child:
    """With no sandbox. `python` means our own, which has the SDK."""
    path = os.pathsep.join([str(Path(sys.executable).parent), environment.get("PATH", os.defpath)])
    tool, *arguments = command
    if tool in LANGUAGES["python"].tools:
        tool = sys.executable
    elif tool.startswith("./"):
        # Windows would look in our folder, not the bot's.
        tool = str(folder / tool)
    else:
        tool = shutil.which(tool, path=path) or tool
    ours = {**PYTHON_SETTINGS, **registry.environment(), "PATH": path}
    launch = [tool, *arguments], folder, {**environment, **ours}
    return Capped(*launch, memory_mb, start=start) if memory_mb else Child(*launch, start=start)
