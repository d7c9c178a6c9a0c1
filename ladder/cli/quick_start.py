"""Which local bots start as forks of a Python that has already imported what they need."""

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
_PLAIN, _WITH_SDK = "import json, random", "import random, ladder.sdk"


def preamble_for(program: Program) -> str | None:
    """None for a bot that could tell the difference. On macOS a fork may crash."""
    source = _script_of(program) if sys.platform == "linux" else None
    # One that changes its path may mean another copy of what we would import.
    if source is None or b"sys.path" in source:
        return None
    return _WITH_SDK if _IMPORTS_THE_SDK.search(source) else _PLAIN


def starter_for(preamble: str, game_id: str) -> Starter:
    # Another's game may start threads, or seed a generator that no fork seeds again, as it loads.
    if preamble == _WITH_SDK and registry.entry_of(game_id).distribution == OURS:
        preamble += f"; ladder.sdk.session.warm_up({game_id!r})"
    return partial(start_as_fork, preamble)


def _script_of(program: Program) -> bytes | None:
    """None unless its command is `python SCRIPT`."""
    tool, *arguments = program.command
    if tool not in LANGUAGES["python"].tools or not arguments or arguments[0].startswith("-"):
        return None
    try:
        return (program.folder / arguments[0]).read_bytes()
    except OSError:
        return None
