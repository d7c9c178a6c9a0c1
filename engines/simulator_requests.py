"""What may be asked of the simulator. `docs/simulator.md` says what each request gives."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

Seed = int | float | str


class Request(Struct, tag_field="op", tag=str.lower, kw_only=True):
    pass


class Making(Request, kw_only=True):
    """A request that makes a state."""

    moves: bool = False
    values: bool = False


class Start(Making, kw_only=True):
    game: str
    players: int
    seed: Seed = 0
    options: dict[str, Any] = {}
    rules_version: int | None = None


class Imagine(Making, kw_only=True):
    seed: Seed = 0
    game: str | None = None
    view: dict[str, Any] | None = None


class Apply(Making, kw_only=True):
    state: int
    index: int


class View(Request, kw_only=True):
    state: int
    # Null is a spectator.
    seat: int | None
    events: bool = False
    moves: bool = False


class Observe(Request, kw_only=True):
    state: int
    # Null is the seat to act.
    seat: int | None = None


class Encoding(Request, kw_only=True):
    game: str | None = None


class Evaluate(Request, kw_only=True):
    state: int


class Suggest(Request, kw_only=True):
    state: int
    seed: Seed = 0


class Playout(Request, kw_only=True):
    state: int
    policy: Literal["random", "greedy"] = "random"
    turns: Annotated[int, Meta(ge=0)] | None = None
    seed: Seed = 0
    # A move to play first.
    index: int | None = None


class Drop(Request, kw_only=True):
    state: int


AnyRequest = (
    Start | Imagine | Apply | View | Observe | Encoding | Evaluate | Suggest | Playout | Drop
)
