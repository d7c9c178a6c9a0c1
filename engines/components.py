"""Reads a game's cards and boards from the TOML file that an owner of the game may retype."""

import re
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


def load_components(path: Path, kind: type[ComponentsT]) -> ComponentsT:
    """The types check the shape; their `__post_init__` raises ValueError for any other slip."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        data = tomllib.loads(text)
        return msgspec.convert(data, kind)
    except UnicodeDecodeError:
        raise SetupError(f"{path}: save this file as UTF-8.") from None
    except OSError as error:
        raise SetupError(f"{path}: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        raise SetupError(f"{path}: {error}{_line_at_fault(text, str(error))}") from None
    except msgspec.ValidationError as error:
        raise SetupError(f"{path}: {error}{_entry_at_fault(data, str(error))}") from None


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
