"""Reads a game's cards and boards from the TOML file that an owner of the game may retype."""

import re
import sys
import tomllib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from engines.contract import SetupError

ComponentsT = TypeVar("ComponentsT", bound=msgspec.Struct)


class Component(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


def check_unique(where: str, ids: Iterable[str]) -> None:
    for name, count in Counter(ids).items():
        if count > 1:
            raise ValueError(f"{where} has {name!r} {count} times")


def load_components(path: Path, kind: type[ComponentsT], *changes: Path) -> ComponentsT:
    """The types check the shape; their `__post_init__` raises ValueError for any other slip.

    Each file of `changes` is laid over those before it: a table key by key, and any other value
    whole. The set is checked after every file, so a slip is blamed on the file that brought it.
    """
    data: dict[str, Any] = {}
    for file in (path, *changes):
        data = _overlaid(data, _read(file))
        try:
            components = msgspec.convert(data, kind)
        except msgspec.ValidationError as error:
            raise SetupError(f"{file}: {error}{_entry_at_fault(data, str(error))}") from None
    return components


def _overlaid(old: Any, new: Any) -> Any:
    if not isinstance(old, dict) or not isinstance(new, dict):
        return new
    return old | {key: _overlaid(old.get(key), value) for key, value in new.items()}


def _read(path: Path) -> dict[str, Any]:
    try:
        text = path.read_text(encoding="utf-8-sig")
        return _interned(tomllib.loads(text))
    except UnicodeDecodeError:
        raise SetupError(f"{path}: save this file as UTF-8.") from None
    except OSError as error:
        raise SetupError(f"{path}: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        raise SetupError(f"{path}: {error}{_line_at_fault(text, str(error))}") from None


def _interned(value: Any) -> Any:
    """Each mention of an id becomes the same string, which makes every look-up of it quicker."""
    if isinstance(value, dict):
        return {key: _interned(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_interned(item) for item in value]
    return sys.intern(value) if isinstance(value, str) else value


def _line_at_fault(text: str, message: str) -> str:
    """Escaped, so that a curly quote or a no-break space shows."""
    found = re.search(r"\(at line (\d+)", message)
    return ": " + ascii(text.split("\n")[int(found[1]) - 1].strip()) if found else ""


def _entry_at_fault(data: dict[str, Any], message: str) -> str:
    """Nobody wants to count down to `$.buildings[37]`, so the entry is named as well."""
    found = re.search(r"at `\$\.(\w+)\[(\d+)\]", message)
    entry = data[found[1]][int(found[2])] if found else None
    if not isinstance(entry, dict) or not entry:
        return ""
    key, value = next(iter(entry.items()))
    return f", the entry with {key} = {value!r}"
