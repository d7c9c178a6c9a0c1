"""What a seat or a spectator knows, and how it is read from a position.

No struct here is ever part of a cycle, and with `gc=False` they are quicker to make and to change.
"""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import UNSET, Struct, UnsetType

from engines.contract import View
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


def build_view(state: Position, seat: int | None, revealed: Sequence[int]) -> ManhattanView:
    progress = state.progress
    return ManhattanView(
        seat=seat,
        to_act=state.to_act,
        turn=state.turn,
        options=state.options,
        goal=state.goal,
        round=state.round,
        first_player=state.first_player,
        turn_owner=progress.owner,
        stage=progress.stage,
        spy_visits=progress.spy_visits,
        prompt=None if state.to_act is None else _prompt(state, state.to_act in revealed),
        ending=state.ending,
        nations=[nation_view(state, nation, nation.seat in revealed) for nation in state.nations],
        board=state.board.copy(),
        contractors=state.contractors.copy(),
        bribes=state.bribes,
        market=state.market,
        building_deck_size=len(state.building_deck),
        bomb_row=state.bomb_row,
        bomb_deck_size=len(state.bomb_deck),
        drafts=_draft_views(state, seat, revealed),
        test_counters=state.test_counters,
        deals=state.deals,
        last_advance=state.last_advance if state.ruleset.rounds_to_stall else UNSET,
    )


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


def nation_view(state: Position, nation: Nation, revealed: bool) -> NationView:
    placed, damage, test = nation.placed, nation.damage, None
    if nation.tested_bomb is not None:
        test = ImplosionTest(nation.tested_bomb, nation.test_counter, placed.get(TEST_COUNTER, ()))
    buildings, bombs = [], []
    for card in nation.buildings:
        buildings.append(BuildingView(card, damage.get(card, 0), placed.get(card, ())))
    for bomb in nation.bombs:
        bombs.append(_bomb_view(state, nation, bomb))
    # By position: Python passes more than 15 keywords through a dict, at six times the cost.
    return NationView(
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
        bombs,
        test,
        nation.hand if revealed else None,
        len(nation.hand),
        nation.owes_strike_on,
        nation.place_streak if state.ruleset.longest_place_streak else UNSET,
        nation.fuel_record if state.ruleset.rounds_to_stall else UNSET,
    )


def _bomb_view(state: Position, nation: Nation, bomb: str) -> BombView:
    points = state.catalogue.bombs[bomb].worth(nation.tested_bomb is not None)
    if loaded := bomb in nation.loaded:
        points += state.catalogue.components.loaded_points
    return BombView(bomb, points, loaded, nation.placed.get(bomb, ()))


def _draft_views(state: Position, seat: int | None, revealed: Sequence[int]) -> list[DraftView]:
    known = _drafts_as_known(state.drafts, state.players, seat, tuple(revealed))
    return [DraftView(designer, row, [*picks], packet) for designer, row, picks, packet in known]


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
