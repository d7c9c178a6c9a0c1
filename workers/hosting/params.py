"""A bot's parameters: what `[params]` in bot.toml may hold, and reading others from text."""

import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from engines.messages import Params, ParamValue
from workers.hosting.errors import BadBot, listing
from workers.seats.tail import printable

MAX_PARAMS = 100
MAX_NAME_LENGTH = 40
MAX_TEXT_LENGTH = 200
# JavaScript, and many JSON readers, would round a larger one.
MAX_INTEGER = 2**53 - 1
NAME = r"[A-Za-z_][A-Za-z0-9_-]*"

_KINDS = {
    bool: "true or false",
    int: "a whole number, of less than 2^53 either way",
    float: "a finite number",
    str: f"printable text of up to {MAX_TEXT_LENGTH} characters",
}


def check_defaults(defaults: Mapping[str, Any]) -> None:
    if len(defaults) > MAX_PARAMS:
        raise BadBot(f"[params] is over the limit of {MAX_PARAMS} parameters.")
    for name, value in defaults.items():
        if len(name) > MAX_NAME_LENGTH or not re.fullmatch(NAME, name):
            raise BadBot(
                f"[params] has `{printable(name)}`. A name is up to {MAX_NAME_LENGTH} letters, "
                "digits, _ and -, and starts with a letter or _."
            )
        if not _within_limits(value):
            kind = _KINDS.get(type(value), "a number, a text, true or false")
            raise BadBot(f"[params]: `{name}` must be {kind}.")


def default_of(defaults: Params, name: str) -> ParamValue:
    if name in defaults:
        return defaults[name]
    if not defaults:
        raise BadBot(f"It has no parameters. Give `{name}` a default under [params] in bot.toml.")
    guess = "".join(f" Did you mean `{each}`?" for each in get_close_matches(name, defaults, 1))
    raise BadBot(f"It has no parameter `{name}`.{guess} Its bot.toml has {listing(defaults)}.")


def parse_value(defaults: Params, name: str, text: str) -> ParamValue:
    """The text as a value of its default's type."""
    default, text = default_of(defaults, name), text.strip()
    kind = type(default)
    value: ParamValue | None = None
    if kind is bool:
        value = {"true": True, "false": False}.get(text.lower())
    elif kind is str:
        value = quoted[2] if (quoted := re.fullmatch(r"(['\"])(.*)\1", text)) else text
    else:
        with suppress(ValueError):
            value = kind(text)
    if value is not None and _within_limits(value):
        return value
    fraction = kind is int and re.fullmatch(r"-?\d*\.\d+", text)
    hint = f" For fractions, write its default as {default}.0." if fraction else ""
    raise BadBot(
        f"`{name}` takes {_KINDS[kind]}, as its default is {_literal(default)}. "
        f"It was given {text[:MAX_TEXT_LENGTH]!r}.{hint}"
    )


def as_words(params: Params) -> str:
    """As they are typed after a bot's path."""
    return " ".join(
        f"{name}={value if isinstance(value, str) else _literal(value)}"
        for name, value in params.items()
    )


def as_toml(params: Params) -> str:
    lines = [f"{name} = {_literal(value)}" for name, value in params.items()]
    return "\n".join(["[params]", *lines])


def _literal(value: ParamValue) -> str:
    # JSON and TOML spell all of these alike.
    return json.dumps(value, ensure_ascii=False)


def _within_limits(value: object) -> bool:
    if isinstance(value, str):
        return len(value) <= MAX_TEXT_LENGTH and value.isprintable()
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int) and abs(value) <= MAX_INTEGER
