"""Which local bots start as forks of a Python that has already imported the SDK and the game."""

import re
import sys
from functools import partial

from engines import registry
from engines.entries import OURS
from workers.hosting.languages import LANGUAGES
from workers.hosting.program import Program
from workers.seats.child import Starter
from workers.seats.templates import start_as_fork

_IMPORTS_THE_SDK = re.compile(rb"^(from|import) ladder\.sdk\b", re.MULTILINE)


def starter_for(program: Program, game_id: str) -> Starter | None:
    """None for a bot that could tell the difference. On macOS a fork may crash."""
    if sys.platform != "linux" or not _is_plain_sdk_script(program):
        return None
    preamble = "import random, ladder.sdk"
    # Another's game may start threads, or seed a generator that no fork seeds again, as it loads.
    if registry.entry_of(game_id).distribution == OURS:
        preamble += f"; ladder.sdk.session.warm_up({game_id!r})"
    return partial(start_as_fork, preamble)


def _is_plain_sdk_script(program: Program) -> bool:
    tool, *arguments = program.command
    if tool not in LANGUAGES["python"].tools or not arguments or arguments[0].startswith("-"):
        return False
    try:
        source = (program.folder / arguments[0]).read_bytes()
    except OSError:
        return False
    # One that changes its path may mean another copy of what we would import.
    return bool(_IMPORTS_THE_SDK.search(source)) and b"sys.path" not in source
