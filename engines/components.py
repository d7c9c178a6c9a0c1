"""Reads a game's cards and boards from the TOML file that an owner of the game may retype."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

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
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=kind)
    except UnicodeDecodeError:
        raise SetupError(f"{path}: save this file as UTF-8.") from None
    except (OSError, msgspec.MsgspecError) as error:
        raise SetupError(f"{path}: {error}") from None
