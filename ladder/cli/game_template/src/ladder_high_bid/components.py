"""What is in the box, and the ways to set it up."""

from typing import Literal

from engines import contract
from engines.components import Component

ROUNDS = {"short": 4, "long": 7}


class Components(Component, frozen=True):
    cards: tuple[int, ...]
    copies: int
    prizes: tuple[int, ...]


class Options(contract.Options, frozen=True):
    length: Literal["short", "long"] = "short"
