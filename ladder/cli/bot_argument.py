"""A BOT on the command line: a name or a path, and then any parameters, as in "mybot depth=3"."""

import os.path
import re

from engines.messages import Params
from workers.hosting.errors import BadBot
from workers.hosting.params import NAME, parse_value

_BEFORE_A_PARAMETER = re.compile(rf"(?<!\s)\s+(?={NAME}\s*=)")


def split_bot(text: str) -> tuple[str, list[str]]:
    """The bot and its NAME=VALUE parts. The longest path that exists wins, so it may hold both."""
    cuts = [found.start() for found in _BEFORE_A_PARAMETER.finditer(text)] + [len(text)]
    cut = next((cut for cut in reversed(cuts) if exists(text[:cut])), cuts[0])
    return text[:cut], _BEFORE_A_PARAMETER.split(text[cut:])[1:]


def exists(path: str) -> bool:
    # Path would raise for a name that is too long, and for an unknown ~user.
    return os.path.exists(os.path.expanduser(path))  # noqa: PTH110, PTH111


def parse_params(defaults: Params, parts: list[str]) -> Params:
    params: Params = {}
    for part in parts:
        name, _, text = map(str.strip, part.partition("="))
        if name in params:
            raise BadBot(f"`{name}` is given twice.")
        params[name] = parse_value(defaults, name, text)
    return params
