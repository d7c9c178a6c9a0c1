"""What a game must offer. `docs/adding-a-game.md` walks through it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar, Union

import msgspec

from engines.chance import Chance
from engines.records import Event, Move, Outcome, Played, PlayedInSecret, Secret


class IllegalMove(ValueError):
    """The move is not among the legal moves. The state is as it was."""


class SetupError(ValueError):
    """A game cannot be set up as asked: an unknown game or option, or faulty components."""


class Options(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A game's settings. Every field has a default."""


# The option `round_cap` of a game whose rules set no limit, since bots can dawdle for ever.
RoundCap = Annotated[int, msgspec.Meta(ge=1, le=10_000, description="Turns per player, at most")]


class Ruleset(msgspec.Struct, frozen=True, kw_only=True):
    """One version of a game's rules. A game adds a field for each way in which versions differ."""

    version: int


# For each cause, in the order to show them, what it has given each seat.
Points = dict[str, list[int]]

FIRST_RULES = Ruleset(version=1)
# Between two decisions. Rules that loop would otherwise hold a worker until its memory ran out.
MOST_EVENTS_UNASKED = 100_000


class Effort(msgspec.Struct, frozen=True, kw_only=True):
    """The most that the search does for one decision."""

    # Moves tried besides the policy's.
    challengers: int = 10
    # Imagined deals in which a challenger must keep up.
    deals: int = 4
    # Rounds that a playout goes on for, after the turn under way.
    rounds: int = 0
    # Points by which a challenger may trail over all its deals so far, and still be given another.
    patience: float = 0
    # Spent instead on a decision that the game calls pivotal.
    pivotal: "Effort | None" = None


class View(msgspec.Struct, kw_only=True):
    """What one seat, or a spectator (`seat` is null), knows. Games add to it field by field."""

    seat: int | None
    to_act: int | None
    turn: int
    # Absent under version 1, whose views stay as they were released.
    rules_version: int | msgspec.UnsetType = msgspec.UNSET


ViewT = TypeVar("ViewT", bound=View)
OptionsT = TypeVar("OptionsT", bound=Options)
ComponentsT = TypeVar("ComponentsT", bound=msgspec.Struct)


def blank_view(view_type: type[ViewT]) -> ViewT:
    """To copy and fill in. Python passes over 15 keywords through a dict, at thrice the cost."""
    fields = msgspec.structs.fields(view_type)
    required: dict[str, Any] = {field.name: None for field in fields if field.required}
    return view_type(**required)


class State(ABC, Generic[ViewT]):
    """A game in progress, hidden cards and all. Only its views are ever sent to a bot."""

    __slots__ = ("_log", "_moves", "players", "ruleset", "to_act", "turn")

    # The moves that do nothing, or end something: what a forfeited seat plays when it can.
    passive_moves: ClassVar[tuple[type[Move], ...]] = ()

    def __init__(self, players: int, ruleset: Ruleset = FIRST_RULES) -> None:
        self.players = players
        self.ruleset = ruleset
        # The seat that decides next, which need not own the turn; None once the game is over.
        self.to_act: int | None = None
        # Counts players' turns. A replay keeps a snapshot whenever it changes.
        self.turn = 0
        self._moves: Sequence[Move] | None = None
        self._log: list[Event | Secret] = []

    def legal_moves(self) -> Sequence[Move]:
        """Short, in a stable order, and empty only once the game is over. Do not change it."""
        if self._moves is None:
            self._moves = () if self.to_act is None else self._list_moves()
        return self._moves

    def apply(self, move: Move) -> None:
        """Play the move in place, and then every step that leaves no choice."""
        moves = self.legal_moves()
        # It is nearly always one of the listed objects, and `is` costs far less than `==`.
        for legal in moves:
            if legal is move:
                break
        else:
            if move not in moves:
                raise IllegalMove(f"{move!r} is not a legal move now.")
        self._log = []
        self._step(move)
        if len(self.legal_moves()) == 1:
            self.play_forced_steps()

    def play_forced_steps(self) -> None:
        while len(moves := self.legal_moves()) == 1 and not self._must_ask():
            if len(self._log) > MOST_EVENTS_UNASKED:
                raise RuntimeError("The game goes on for ever without giving anyone a choice.")
            self._step(moves[0])

    def _step(self, move: Move) -> None:
        seat = self.to_act
        assert seat is not None
        played = Played(seat, move)
        self._log.append(Secret(seat, played, PlayedInSecret(seat)) if move.secret else played)
        self._moves = None
        self._play(move)

    def announce(self, event: Event) -> None:
        """For the rules: record an event that everyone sees."""
        self._log.append(event)

    def confide(self, seat: int, event: Event, public: Event | None = None) -> None:
        """For the rules: record an event that one seat sees; the others get `public`."""
        self._log.append(Secret(seat, event, public))

    def events(self, seat: int | None) -> list[Event]:
        """What the last `apply`, or the set-up, showed to a seat or to a spectator (None)."""
        seen = []
        for entry in self._log:
            if not isinstance(entry, Secret):
                seen.append(entry)
            elif entry.seat == seat:
                seen.append(entry.event)
            elif entry.public is not None:
                seen.append(entry.public)
        return seen

    def all_events(self) -> list[Event]:
        """The same with nothing withheld, for the replay."""
        return [entry.event if isinstance(entry, Secret) else entry for entry in self._log]

    def view(self, seat: int | None) -> ViewT:
        """What a seat, or a spectator (None), may know. It shares nothing mutable with us."""
        return self._versioned(self._view(seat, () if seat is None else (seat,)))

    def snapshot(self) -> ViewT:
        """A spectator's view with every seat's secrets face up, for the replay."""
        return self._versioned(self._view(None, revealed=range(self.players)))

    def _versioned(self, view: ViewT) -> ViewT:
        if self.ruleset.version > 1:
            view.rules_version = self.ruleset.version
        return view

    def default_move(self) -> Move:
        """The move that plays on a forfeited seat: harmless, and never stalling the game."""
        return self._most_passive(self.legal_moves())

    def _most_passive(self, moves: Sequence[Move]) -> Move:
        return next((move for move in moves if isinstance(move, self.passive_moves)), moves[0])

    def _bare_clone(self) -> Self:
        """The start of every `clone`: a new object with only this class's fields set."""
        twin = object.__new__(type(self))
        twin.players = self.players
        twin.ruleset = self.ruleset
        twin.to_act = self.to_act
        twin.turn = self.turn
        twin._moves = self._moves
        twin._log = []
        return twin

    @abstractmethod
    def clone(self) -> Self:
        """An independent copy, with the same luck ahead of it and no events behind it."""

    @abstractmethod
    def outcome(self) -> Outcome:
        """The result. Before the end it ranks the seats as they stand, as "unfinished"."""

    @abstractmethod
    def _list_moves(self) -> Sequence[Move]:
        """The moves of the seat to act, every one of which can be completed."""

    @abstractmethod
    def _play(self, move: Any) -> None:
        """Carry out a legal move, and set `to_act`."""

    @abstractmethod
    def _view(self, seat: int | None, revealed: Sequence[int]) -> ViewT:
        """Build a view from an allow-list, with the secrets of the `revealed` seats only."""

    def _must_ask(self) -> bool:
        """Whether skipping this one-move decision would tell rivals something hidden."""
        return False


class Game(ABC, Generic[ComponentsT, OptionsT, ViewT]):
    """A game's facts and types, and the ways to get a state of it."""

    id: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    player_counts: ClassVar[range]
    # Raised by any change to how the game plays, its components included. The class has the
    # newest, and `under` gives the game as it was under an older one.
    rules_version: int
    # Every version, oldest first, once there is more than one.
    rulesets: ClassVar[tuple[Ruleset, ...]] = ()
    move_types: ClassVar[tuple[type[Move], ...]]
    event_types: ClassVar[tuple[type[Event], ...]]
    options_type: type[OptionsT]
    view_type: type[ViewT]
    # What the `search` house bot spends. Aim for a few seconds per seat and match.
    search_effort: Effort = Effort()
    # By version of the rules, the efforts that it was released with, so that old ratings hold.
    earlier_efforts: ClassVar[Mapping[int, Effort]] = {}

    def __init__(self, components: ComponentsT, rules_version: int | None = None) -> None:
        self.components = components
        self.rules_version = rules_version or self.rules_version
        rulesets = self.rulesets or (Ruleset(version=self.rules_version),)
        self.rules_versions = [ruleset.version for ruleset in rulesets]
        self.ruleset: Any = rulesets[self.rules_versions.index(self.rules_version)]
        self.search_effort = self.earlier_efforts.get(self.rules_version, self.search_effort)
        self._by_version: dict[int, Any] = {self.rules_version: self}

    def under(self, rules_version: int) -> Self:
        """This game under one of its `rules_versions`."""
        if rules_version not in self._by_version:
            if rules_version not in self.rules_versions:
                known = ", ".join(map(str, self.rules_versions))
                raise SetupError(
                    f"There is no version {rules_version} of the rules of {self.title} here. "
                    f"The versions are: {known}."
                )
            other = type(self)(self._components_under(rules_version), rules_version)
            other._by_version = self._by_version
            self._by_version[rules_version] = other
        return self._by_version[rules_version]

    def as_in(self, view: View) -> Self:
        """This game under the rules of the match that a view comes from."""
        version = view.rules_version or self.rules_versions[0]
        return self if version == self.rules_version else self.under(version)

    @property
    def ties_win(self) -> bool:
        """Optional: whether seats that share first place have all won. If not, nobody has."""
        return True

    def _components_under(self, rules_version: int) -> ComponentsT:
        """For a game whose versions differ in their cards or boards."""
        return self.components

    def start(
        self, players: int, seed: str, options: Mapping[str, Any] | None = None
    ) -> State[ViewT]:
        self.check_players(players)
        state = self._set_up(players, seed, self.parse_options(options or {}))
        state.play_forced_steps()
        return state

    def imagine(self, view: ViewT | Mapping[str, Any], seed: str) -> State[ViewT]:
        """A full state that agrees with the view of the seat to act; `seed` deals the rest.

        It follows the view's version of the rules.
        """
        typed = msgspec.convert(view, self.view_type) if isinstance(view, Mapping) else view
        if typed.to_act is None or typed.seat != typed.to_act:
            raise SetupError("Only the view of the seat to act can be imagined.")
        return self.as_in(typed)._imagine(typed, seed)

    def check_players(self, players: int) -> None:
        counts = self.player_counts
        if players not in counts:
            raise SetupError(f"{self.title} seats {counts[0]} to {counts[-1]}, not {players}.")

    def parse_options(self, options: Mapping[str, Any]) -> OptionsT:
        """Options with their defaults filled in. Numbers may come as text, as flags do."""
        try:
            return msgspec.convert(options, self.options_type, strict=False)
        except msgspec.ValidationError as error:
            raise SetupError(f"{error}. {self.title} takes {self._options_help()}.") from None

    def _options_help(self) -> str:
        fields = msgspec.json.schema(self.options_type)["$defs"][self.options_type.__name__]
        described = [
            f"{name}={'|'.join(map(str, field.get('enum', ['N'])))}"
            for name, field in fields["properties"].items()
        ]
        return ", ".join(described) or "no options"

    @cached_property
    def move_type(self) -> Any:
        """The union of this game's moves, as msgspec wants it for decoding."""
        return Union[self.move_types]  # noqa: UP007

    @cached_property
    def event_type(self) -> Any:
        played: Any = Played
        return Union[(played[self.move_type], PlayedInSecret, *self.event_types)]

    def schemas(self) -> dict[str, Any]:
        """A self-contained JSON Schema for each kind of game data that a bot meets."""
        # A generic class would be named after all its arguments, differently on each Python.
        fields = [("seat", int), ("move", self.move_type)]
        namespace = {"__doc__": Played.__doc__}
        played = msgspec.defstruct("Played", fields, bases=(Event,), namespace=namespace)
        types = {
            "options": self.options_type,
            "components": type(self.components),
            "view": self.view_type,
            "move": self.move_type,
            "event": Union[(played, PlayedInSecret, *self.event_types)],
        }
        return {name: msgspec.json.schema(kind) for name, kind in types.items()}

    def greedy(self, view: ViewT, moves: Sequence[Move], chance: Chance) -> Move:
        """Optional: a sensible choice, from the view alone. It gives the game a `greedy` bot."""
        return chance.choice(moves)

    def search_policy(self, view: ViewT, moves: Sequence[Move], chance: Chance) -> Move:
        """Optional: a search's move to beat, and every move of its playouts."""
        return self.greedy(view, moves, chance)

    def evaluate(self, state: Any) -> list[float]:
        """Optional: each seat's prospects in a state, in about the game's points, for search."""
        # Not the scores, since in some games the lowest wins.
        return [-float(place) for place in state.outcome().places]

    def shortlist(self, view: ViewT, moves: Sequence[Move]) -> Sequence[Move]:
        """Optional: the moves worth a search's time, the most promising first. It may be empty."""
        return moves

    def guess(self, view: ViewT, seed: str) -> State[ViewT]:
        """Optional: as `imagine`, but with secrets that fit how the rivals have played."""
        return self.imagine(view, seed)

    def is_pivotal(self, view: ViewT) -> bool:
        """Optional: whether a search should spend its `pivotal` effort on this decision."""
        return False

    def points_by_cause(self, state: Any, events: Sequence[Event]) -> Points:
        """Optional: where the scores came from. `events` are all so far, with nothing withheld.

        They add up to the scores at any decision, since a forfeit may end a match there.
        """
        return {}

    def question(self, view: ViewT, moves: Sequence[Move]) -> str:
        """Optional: what the seat to act is asked, as a sentence for a person who sits there."""
        return "Choose a move."

    def ending_text(self, state: Any) -> str:
        """Optional: why a finished game ended, and what broke any tie, in whole sentences."""
        return ""

    @property
    def has_encoding(self) -> bool:
        return type(self)._encoding is not Game._encoding

    @cached_property
    def encoding(self) -> Any:
        """Its `engines.encoding.Encoding`, for learning. The first use imports numpy."""
        return self._encoding()

    def _encoding(self) -> Any:
        """Optional. Import the class in here, so that other bots start without numpy."""
        raise SetupError(f"{self.title} has no encoding: no action ids, and no observations.")

    @abstractmethod
    def _set_up(self, players: int, seed: str, options: OptionsT) -> State[ViewT]: ...

    @abstractmethod
    def _imagine(self, view: ViewT, seed: str) -> State[ViewT]: ...
