"""What is in the box, and the ways to set it up."""

from typing import Literal

from msgspec import Struct

from engines import contract

ROUNDS = {"short": 4, "long": 7}


class Components(Struct, frozen=True, forbid_unknown_fields=True):
    cards: tuple[int, ...]
    copies: int
    prizes: tuple[int, ...]


class Options(contract.Options, frozen=True):
    length: Literal["short", "long"] = "short"
