"""A position: everything on the table, hidden or not. The rules that change it are in rules/.

No struct here is ever part of a cycle, and with `gc=False` they are quicker to make and to change.
"""

from typing import Any, Literal, Self

from msgspec import Struct, field
from msgspec.structs import replace

from engines.contract import Options, RoundCap, State
from engines.manhattan_project.catalogue import Catalogue, Site
from engines.manhattan_project.components import KINDS, Kind, Need
from engines.manhattan_project.events import Ending
from engines.manhattan_project.rulesets import ManhattanRules

Decision = Literal[
    "bonus",
    "turn",
    "crew",
    "pay",
    "output",
    "recruit",
    "buy",
    "offer",
    "answer",
    "strike",
    "repair",
    "draft",
]
# How far a turn has come. A bomb action commits it to placing without placing anybody, and
# the main board closes once a space or a building is used.
Stage = Literal["fresh", "must_place", "board_open", "board_closed"]


class ManhattanOptions(Options, frozen=True):
    round_cap: RoundCap = 200


class Worker(Struct, frozen=True, gc=False):
    """A placed worker. A contractor has no owner."""

    kind: Kind
    owner: int | None


class Deal(Struct, frozen=True):
    """A truce until the dealer's next turn; with a `target`, also a joint strike."""

    dealer: int
    partner: int
    target: int | None = None


class Draft(Struct, frozen=True, cache_hash=True):
    designer: int
    row: tuple[str, ...]
    # Clockwise from the designer, who takes the last card as well.
    picks: tuple[str, ...] = ()

    def packet(self, picks_made: int) -> tuple[str, ...]:
        taken = self.picks[:picks_made]
        return tuple([bomb for bomb in self.row if bomb not in taken])


# The workers on each occupied site, by its id.
Placed = dict[str, tuple[Worker, ...]]


def no_workers() -> dict[Kind, int]:
    return dict.fromkeys(KINDS, 0)


class Nation(Struct, kw_only=True, gc=False):
    """One player's supply, tracks and cards. Tuples are replaced whole, so clones share them."""

    seat: int
    score: int = 0
    money: int = 0
    yellowcake: int = 0
    uranium: int = 0
    plutonium: int = 0
    fighters: int = 0
    bombers: int = 0
    spies: int = 0
    # In the personal supply.
    workers: dict[Kind, int] = field(default_factory=no_workers)
    contractors: dict[Kind, int] = field(default_factory=no_workers)
    # Permanent workers still in the general supply.
    unrecruited: dict[Kind, int] = field(default_factory=no_workers)
    # Permanent workers standing on any site.
    workers_out: int = 0
    # Whoever stands on this nation's buildings, bombs and test counter.
    placed: Placed = {}
    buildings: tuple[str, ...] = ()
    damage: dict[str, int] = {}
    hand: tuple[str, ...] = ()
    bombs: tuple[str, ...] = ()
    loaded: tuple[str, ...] = ()
    tested_bomb: str | None = None
    test_counter: int = 0
    owes_strike_on: int | None = None
    # Place turns completed since the last retrieval.
    place_streak: int = 0
    # The most fuel held at once since the last bomb was built.
    fuel_record: int = 0

    @property
    def fuel(self) -> int:
        return self.uranium + self.plutonium

    def clone(self) -> Self:
        return replace(
            self,
            workers=self.workers.copy(),
            contractors=self.contractors.copy(),
            unrecruited=self.unrecruited.copy(),
            placed=self.placed.copy(),
            damage=self.damage.copy(),
        )


class Progress(Struct, gc=False):
    """The turn under way, and the action under way within it."""

    owner: int
    stage: Stage = "fresh"
    # Rival buildings that espionage still opens this turn.
    spy_visits: int = 0
    site: Site | None = None
    needs: tuple[Need, ...] = ()
    recruiting: tuple[Kind, int] | None = None
    offered_to: tuple[int, ...] = ()
    offer: Deal | None = None
    repairs_made: int = 0


class Position(State[Any]):
    __slots__ = (
        "board",
        "bomb_deck",
        "bomb_row",
        "bribes",
        "building_deck",
        "catalogue",
        "contractors",
        "deals",
        "decision",
        "drafts",
        "ending",
        "first_player",
        "goal",
        "last_advance",
        "market",
        "nations",
        "options",
        "progress",
        "test_counters",
    )

    ruleset: ManhattanRules

    def __init__(
        self, catalogue: Catalogue, ruleset: ManhattanRules, players: int, options: ManhattanOptions
    ) -> None:
        """An empty table, for the set-up or `imagine` to fill."""
        super().__init__(players, ruleset)
        self.catalogue = catalogue
        self.options = options
        self.goal = catalogue.components.table(players).goal
        self.first_player = 0
        self.decision: Decision = "turn"
        self.progress = Progress(owner=0)
        self.ending: Ending | None = None
        # The last round in which anybody beat their fuel record, drafted or scored.
        self.last_advance = 0
        self.nations = [Nation(seat=seat) for seat in range(players)]
        self.board: Placed = {}
        # In the general supply.
        self.contractors = no_workers()
        self.bribes = 0
        self.market: tuple[str, ...] = ()
        self.building_deck: tuple[str, ...] = ()
        self.bomb_row: tuple[str, ...] = ()
        self.bomb_deck: tuple[str, ...] = ()
        self.drafts: tuple[Draft, ...] = ()
        self.test_counters: tuple[int, ...] = ()
        self.deals: tuple[Deal, ...] = ()

    def clone(self) -> Self:
        twin = self._bare_clone()
        twin.catalogue = self.catalogue
        twin.options = self.options
        twin.goal = self.goal
        twin.first_player = self.first_player
        twin.decision = self.decision
        twin.progress = replace(self.progress)
        twin.ending = self.ending
        twin.last_advance = self.last_advance
        twin.nations = [nation.clone() for nation in self.nations]
        twin.board = self.board.copy()
        twin.contractors = self.contractors.copy()
        twin.bribes = self.bribes
        twin.market = self.market
        twin.building_deck = self.building_deck
        twin.bomb_row = self.bomb_row
        twin.bomb_deck = self.bomb_deck
        twin.drafts = self.drafts
        twin.test_counters = self.test_counters
        twin.deals = self.deals
        return twin

    @property
    def round(self) -> int:
        return (self.turn - 1) // self.players + 1

    @property
    def site(self) -> Site:
        """Where the action under way takes place."""
        site = self.progress.site
        assert site is not None
        return site

    def must_retrieve(self, nation: Nation) -> bool:
        return nation.place_streak == self.ruleset.longest_place_streak

    def note_advance(self) -> None:
        self.last_advance = self.round

    def left_of(self, nation: Nation) -> Nation:
        return self.nations[(nation.seat + 1) % self.players]

    def rivals(self, nation: Nation) -> list[Nation]:
        """Clockwise, starting on the nation's left."""
        return self.nations[nation.seat + 1 :] + self.nations[: nation.seat]

    def ask(self, nation: Nation, decision: Decision) -> None:
        self.to_act = nation.seat
        self.decision = decision

    def resume_turn(self) -> None:
        """An action is complete, and the turn's owner carries on."""
        progress = self.progress
        progress.site = None
        self.to_act = progress.owner
        self.decision = "turn"
