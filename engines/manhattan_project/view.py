"""What a seat or a spectator knows, and how it is read from a position.

No struct here is ever part of a cycle, and with `gc=False` they are quicker to make and to change.
"""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from engines.contract import View, blank_view
from engines.manhattan_project.components import TEST_COUNTER, Kind, Need
from engines.manhattan_project.events import Ending
from engines.manhattan_project.position import (
    Deal,
    Decision,
    Draft,
    ManhattanOptions,
    Nation,
    Position,
    Stage,
    Worker,
)


class BuildingView(Struct, gc=False):
    id: str
    damage: int
    workers: tuple[Worker, ...]


class BombView(Struct, gc=False):
    """A built bomb. `points` is what it scores now, loading included."""

    id: str
    points: int
    loaded: bool
    workers: tuple[Worker, ...]


class ImplosionTest(Struct, gc=False):
    """The bomb given up, and the counter taken for it."""

    bomb: str
    points: int
    workers: tuple[Worker, ...]


class NationView(Struct, gc=False):
    """`workers` and `contractors` are those in the personal supply. A hidden `hand` is null."""

    score: int
    money: int
    yellowcake: int
    uranium: int
    plutonium: int
    fighters: int
    bombers: int
    spies: int
    workers: dict[Kind, int]
    contractors: dict[Kind, int]
    unrecruited: dict[Kind, int]
    buildings: list[BuildingView]
    bombs: list[BombView]
    test: ImplosionTest | None
    hand: tuple[str, ...] | None
    hand_size: int
    owes_strike_on: int | None
    place_streak: int | UnsetType = UNSET
    fuel_record: int | UnsetType = UNSET


class DraftView(Struct, gc=False):
    """`picks` run clockwise from the designer, null where hidden; `packet` is what you saw."""

    designer: int
    row: tuple[str, ...]
    picks: list[str | None]
    packet: tuple[str, ...] | None


class Recruits(Struct):
    worker: Kind
    count: int


class Prompt(Struct, kw_only=True, gc=False):
    """The decision that `to_act` faces, and what is settled so far in the action at `site`."""

    decision: Decision
    site: str | None
    workers_needed: tuple[Need, ...]
    recruits: Recruits | None
    offered_to: tuple[int, ...]
    offer: Deal | None
    repairs_made: int
    packet: tuple[str, ...] | None


class ManhattanView(View, kw_only=True, gc=False):
    """`nations` is by seat, `board` holds the occupied spaces, and `market` is cheapest first."""

    options: ManhattanOptions
    goal: int
    round: int
    first_player: int
    turn_owner: int
    stage: Stage
    spy_visits: int
    prompt: Prompt | None
    ending: Ending | None
    nations: list[NationView]
    board: dict[str, tuple[Worker, ...]]
    contractors: dict[Kind, int]
    bribes: int
    market: tuple[str, ...]
    building_deck_size: int
    bomb_row: tuple[str, ...]
    bomb_deck_size: int
    drafts: list[DraftView]
    test_counters: tuple[int, ...]
    deals: tuple[Deal, ...]
    last_advance: int | UnsetType = UNSET


_BLANK = blank_view(ManhattanView)


def build_view(state: Position, seat: int | None, revealed: Sequence[int]) -> ManhattanView:
    progress = state.progress
    view = replace(_BLANK)
    view.seat = seat
    view.to_act = state.to_act
    view.turn = state.turn
    view.options = state.options
    view.goal = state.goal
    view.round = state.round
    view.first_player = state.first_player
    view.turn_owner = progress.owner
    view.stage = progress.stage
    view.spy_visits = progress.spy_visits
    view.prompt = None if state.to_act is None else _prompt(state, state.to_act in revealed)
    view.ending = state.ending
    view.nations = nation_views(state, revealed)
    view.board = state.board.copy()
    view.contractors = state.contractors.copy()
    view.bribes = state.bribes
    view.market = state.market
    view.building_deck_size = len(state.building_deck)
    view.bomb_row = state.bomb_row
    view.bomb_deck_size = len(state.bomb_deck)
    view.drafts = _draft_views(state, seat, revealed)
    view.test_counters = state.test_counters
    view.deals = state.deals
    view.last_advance = state.last_advance if state.ruleset.rounds_to_stall else UNSET
    return view


def _prompt(state: Position, revealed: bool) -> Prompt:
    progress, packet = state.progress, None
    if revealed and state.decision == "draft":
        draft = state.drafts[-1]
        packet = draft.packet(len(draft.picks))
    return Prompt(
        decision=state.decision,
        site=progress.site.id if progress.site else None,
        workers_needed=progress.needs,
        recruits=Recruits(*progress.recruiting) if progress.recruiting else None,
        offered_to=progress.offered_to,
        offer=progress.offer,
        repairs_made=progress.repairs_made,
        packet=packet,
    )


def nation_views(state: Position, revealed: Sequence[int]) -> list[NationView]:
    ruleset, views = state.ruleset, []
    for nation in state.nations:
        placed, damage, test = nation.placed, nation.damage, None
        if nation.tested_bomb is not None:
            crew = placed.get(TEST_COUNTER, ())
            test = ImplosionTest(nation.tested_bomb, nation.test_counter, crew)
        buildings = []
        for card in nation.buildings:
            buildings.append(BuildingView(card, damage.get(card, 0), placed.get(card, ())))
        # By position: Python passes more than 15 keywords through a dict, at six times the cost.
        view = NationView(
            nation.score,
            nation.money,
            nation.yellowcake,
            nation.uranium,
            nation.plutonium,
            nation.fighters,
            nation.bombers,
            nation.spies,
            nation.workers.copy(),
            nation.contractors.copy(),
            nation.unrecruited.copy(),
            buildings,
            _bomb_views(state, nation) if nation.bombs else [],
            test,
            nation.hand if nation.seat in revealed else None,
            len(nation.hand),
            nation.owes_strike_on,
            nation.place_streak if ruleset.longest_place_streak else UNSET,
            nation.fuel_record if ruleset.rounds_to_stall else UNSET,
        )
        views.append(view)
    return views


def _bomb_views(state: Position, nation: Nation) -> list[BombView]:
    points, views = state.catalogue.bomb_points[nation.tested_bomb is not None], []
    for bomb in nation.bombs:
        loaded = bomb in nation.loaded
        views.append(BombView(bomb, points[loaded][bomb], loaded, nation.placed.get(bomb, ())))
    return views


def _draft_views(state: Position, seat: int | None, revealed: Sequence[int]) -> list[DraftView]:
    views = []
    if state.drafts:
        known = _drafts_as_known(state.drafts, state.players, seat, tuple(revealed))
        for designer, row, picks, packet in known:
            views.append(DraftView(designer, row, [*picks], packet))
    return views


@lru_cache(maxsize=256)
def _drafts_as_known(
    drafts: tuple[Draft, ...], players: int, seat: int | None, revealed: tuple[int, ...]
) -> list[tuple[int, tuple[str, ...], list[str | None], tuple[str, ...] | None]]:
    """The fields of each `DraftView`. They change only a few times in a game."""
    known = []
    for draft in drafts:
        picks = [
            bomb if (draft.designer + place) % players in revealed else None
            for place, bomb in enumerate(draft.picks)
        ]
        packet = None
        if seat is not None and (place := (seat - draft.designer) % players) <= len(picks):
            packet = draft.packet(place)
        known.append((draft.designer, draft.row, picks, packet))
    return known
