"""Reads a game's cards and boards from the TOML file that an owner of the game may retype."""

from pathlib import Path
from typing import TypeVar

import msgspec

from engines.contract import SetupError

ComponentsT = TypeVar("ComponentsT", bound=msgspec.Struct)


def load_components(path: Path, kind: type[ComponentsT]) -> ComponentsT:
    """The types check the shape; their `__post_init__` raises ValueError for any other slip."""
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=kind)
    except UnicodeDecodeError:
        raise SetupError(f"{path}: save this file as UTF-8.") from None
    except (OSError, msgspec.MsgspecError) as error:
        raise SetupError(f"{path}: {error}") from None
