"""The action ids and the observation. Any change to either is a new `version`."""

from typing import Any, get_args

from msgspec.structs import replace

from engines.encoding import Encoding, Layer, Seats, Sides, after_seat
from engines.manhattan_project import moves
from engines.manhattan_project.components import (
    KINDS,
    PLAYER_COUNTS,
    TEST_COUNTER,
    Components,
    Need,
)
from engines.manhattan_project.position import Deal, Decision, Stage, Worker
from engines.manhattan_project.view import ManhattanView, NationView, Prompt

SIDES = range(PLAYER_COUNTS[-1])
RIVALS = Seats(SIDES[1:])
CONTRACTOR = "contractor"


class ManhattanEncoding(Encoding[ManhattanView]):
    version = 1

    def __init__(self, components: Components) -> None:
        super().__init__()
        spaces = [space.id for space in components.spaces]
        buildings = [building.id for building in components.buildings]
        bombs = [bomb.id for bomb in components.bombs]
        self._declare_actions(components, spaces, buildings, bombs)
        self._declare_nations(buildings, bombs)
        self._declare_table(components, buildings, bombs, [*spaces, *buildings, *bombs])

    def _declare_actions(
        self, components: Components, spaces: list[str], buildings: list[str], bombs: list[str]
    ) -> None:
        add, places = self._add_actions, (*components.spaces, *components.buildings)
        for plain in (moves.Retrieve, moves.EndTurn, moves.Decline, moves.Accept, moves.Reject):
            add(plain)
        add(moves.Done, step=("offers", "strikes", "repairs"))
        add(moves.TakeBonus, worker=KINDS)
        add(moves.UseSpace, space=spaces)
        for on_building in (moves.UseBuilding, moves.Buy, moves.BombingRun, moves.Repair):
            add(on_building, building=buildings)
        for on_bomb in (moves.DraftBomb, moves.BuildBomb, moves.LoadBomb, moves.TestBomb):
            add(on_bomb, bomb=bombs)
        add(moves.Assign, worker=KINDS, contractor=(False, True))
        costs = (cost for place in places if len(place.costs) > 1 for cost in place.costs)
        add(moves.Pay, goods=list(dict.fromkeys(costs)))
        add(moves.Take, goods=list(dict.fromkeys(o for place in places for o in place.outputs)))
        add(
            moves.Recruit,
            worker=KINDS,
            permanent=range(components.workers_per_kind + 1),
            contractors=range(components.contractors_per_kind + 1),
        )
        add(moves.OfferTruce, rival=RIVALS)
        add(moves.OfferJointStrike, rival=RIVALS, target=RIVALS)
        add(moves.FighterAttack, rival=RIVALS, aircraft=("fighter", "bomber"))

    def _declare_nations(self, buildings: list[str], bombs: list[str]) -> None:
        add = self._add_slice
        self._seated = add("seated", SIDES)
        self._score = add("score", SIDES, high=120)
        self._money = add("money", SIDES, high=100)
        self._yellowcake = add("yellowcake", SIDES, high=50)
        self._uranium = add("uranium", SIDES, high=8)
        self._plutonium = add("plutonium", SIDES, high=8)
        self._fighters = add("fighters", SIDES, high=10)
        self._bombers = add("bombers", SIDES, high=10)
        self._spies = add("spies", SIDES, high=6)
        self._workers = add("workers", SIDES, KINDS, high=4)
        self._contractors = add("contractors", SIDES, KINDS, high=4)
        self._unrecruited = add("unrecruited", SIDES, KINDS, high=4)
        self._buildings = add("buildings", SIDES, buildings)
        self._damage = add("damage", buildings, high=10)
        self._bombs = add("bombs", SIDES, bombs)
        self._loaded = add("loaded", bombs)
        self._tested = add("tested", SIDES)
        self._hand = add("hand", bombs)
        self._hand_size = add("hand_size", SIDES, high=len(bombs))
        self._owes_strike = add("owes_strike_on", SIDES, SIDES)
        self._place_streak = add("place_streak", SIDES, high=8)
        self._fuel_record = add("fuel_record", SIDES, high=16)

    def _declare_table(
        self, components: Components, buildings: list[str], bombs: list[str], sites: list[str]
    ) -> None:
        add = self._add_slice
        self._crew_owners = add("crew_owners", [*sites, TEST_COUNTER], [*SIDES, CONTRACTOR], high=6)
        self._crew_kinds = add("crew_kinds", [*sites, TEST_COUNTER], KINDS, high=6)
        self._for_hire = add("contractors_for_hire", KINDS, high=4)
        self._market = add("market", range(len(components.market)), buildings)
        self._bribes = add("bribes", high=30)
        self._building_deck = add("building_deck_size", high=len(buildings))
        self._bomb_row = add("bomb_row", bombs)
        self._bomb_deck = add("bomb_deck_size", high=len(bombs))
        self._drafted = add("drafted", bombs)
        self._passed_on = add("seen_in_packets", bombs)
        self._test_counter = add("next_test_counter", high=8)
        self._truces = add("truces", SIDES, SIDES)
        self._goal = add("goal", high=70)
        self._rules_version = add("rules_version", high=10)
        self._round = add("round", high=200)
        self._rounds_left = add("rounds_left", high=200)
        self._since_advance = add("rounds_since_advance", high=20)
        self._first_player = add("first_player", SIDES)
        self._turn_owner = add("turn_owner", SIDES)
        self._to_act = add("to_act", SIDES)
        self._stage = add("stage", get_args(Stage))
        self._spy_visits = add("spy_visits", high=6)
        self._decision = add("decision", get_args(Decision))
        self._site = add("site", sites)
        self._needed = add("workers_needed", get_args(Need), high=4)
        self._recruits = add("recruits", KINDS, high=4)
        self._offered_to = add("offered_to", SIDES)
        self._offer = add("offer", Deal.__struct_fields__, SIDES)
        self._repairs_made = add("repairs_made", high=3)
        self._packet = add("packet", bombs)

    def _players(self, view: ManhattanView) -> int:
        return len(view.nations)

    def _layers(self, view: ManhattanView, sides: Sides) -> list[Layer]:
        table = replace(view, nations=None, prompt=None, board=None, stage=None, contractors=None)
        rivals = after_seat(view.nations, view.seat)
        return [(self._fill_rivals, rivals, sides), (self._fill_table, table, sides)]

    def _fill_rivals(self, out: Any, rivals: list[NationView], sides: Sides) -> None:
        for side, rival in enumerate(rivals, 1):
            self._fill_tracks(out, rival, side)
            self._fill_cards(out, rival, side, sides)

    def _fill(self, out: Any, view: ManhattanView, sides: Sides) -> None:
        own = view.nations[sides.index(0)]
        self._fill_tracks(out, own, 0)
        self._fill_cards(out, own, 0, sides)
        for design in own.hand or ():
            out[self._hand[design]] = 1.0
        for space, crew in view.board.items():
            self._fill_crew(out, space, crew, sides)
        for kind, number in view.contractors.items():
            out[self._for_hire[kind]] = number
        out[self._stage[view.stage]] = 1.0
        if view.prompt:
            self._fill_prompt(out, view.prompt, sides)

    def _fill_tracks(self, out: Any, nation: NationView, side: int) -> None:
        out[self._seated[side]] = 1.0
        out[self._score[side]] = nation.score
        out[self._money[side]] = nation.money
        out[self._yellowcake[side]] = nation.yellowcake
        out[self._uranium[side]] = nation.uranium
        out[self._plutonium[side]] = nation.plutonium
        out[self._fighters[side]] = nation.fighters
        out[self._bombers[side]] = nation.bombers
        out[self._spies[side]] = nation.spies
        out[self._hand_size[side]] = nation.hand_size
        out[self._place_streak[side]] = nation.place_streak or 0
        out[self._fuel_record[side]] = nation.fuel_record or 0
        for kind in KINDS:
            out[self._workers[side][kind]] = nation.workers[kind]
            out[self._contractors[side][kind]] = nation.contractors[kind]
            out[self._unrecruited[side][kind]] = nation.unrecruited[kind]

    def _fill_cards(self, out: Any, nation: NationView, side: int, sides: Sides) -> None:
        owned = self._buildings[side]
        for building in nation.buildings:
            out[owned[building.id]] = 1.0
            if building.damage:
                out[self._damage[building.id]] = building.damage
            if building.workers:
                self._fill_crew(out, building.id, building.workers, sides)
        for bomb in nation.bombs:
            out[self._bombs[side][bomb.id]] = 1.0
            out[self._loaded[bomb.id]] = bomb.loaded
            self._fill_crew(out, bomb.id, bomb.workers, sides)
        if nation.test:
            out[self._tested[side]] = 1.0
            self._fill_crew(out, TEST_COUNTER, nation.test.workers, sides)
        if nation.owes_strike_on is not None:
            out[self._owes_strike[side][sides[nation.owes_strike_on]]] = 1.0

    def _fill_crew(self, out: Any, site: str, crew: tuple[Worker, ...], sides: Sides) -> None:
        owners, kinds = self._crew_owners[site], self._crew_kinds[site]
        for worker in crew:
            out[owners[CONTRACTOR if worker.owner is None else sides[worker.owner]]] += 1.0
            out[kinds[worker.kind]] += 1.0

    def _fill_table(self, out: Any, view: ManhattanView, sides: Sides) -> None:
        for slot, building in enumerate(view.market):
            out[self._market[slot][building]] = 1.0
        for bomb in view.bomb_row:
            out[self._bomb_row[bomb]] = 1.0
        for draft in view.drafts:
            for bomb in draft.row:
                out[self._drafted[bomb]] = 1.0
            for bomb in draft.packet or ():
                out[self._passed_on[bomb]] = 1.0
        for deal in view.deals:
            out[self._truces[sides[deal.dealer]][sides[deal.partner]]] = 1.0
        out[self._bribes] = view.bribes
        out[self._building_deck] = view.building_deck_size
        out[self._bomb_deck] = view.bomb_deck_size
        out[self._test_counter] = view.test_counters[0] if view.test_counters else 0
        self._fill_turn(out, view, sides)

    def _fill_turn(self, out: Any, view: ManhattanView, sides: Sides) -> None:
        out[self._goal] = view.goal
        out[self._rules_version] = view.rules_version or 1
        out[self._round] = view.round
        out[self._rounds_left] = view.options.round_cap - view.round
        if isinstance(view.last_advance, int):
            out[self._since_advance] = view.round - view.last_advance
        out[self._first_player[sides[view.first_player]]] = 1.0
        out[self._turn_owner[sides[view.turn_owner]]] = 1.0
        if view.to_act is not None:
            out[self._to_act[sides[view.to_act]]] = 1.0
        out[self._spy_visits] = view.spy_visits

    def _fill_prompt(self, out: Any, prompt: Prompt, sides: Sides) -> None:
        out[self._decision[prompt.decision]] = 1.0
        if prompt.site:
            out[self._site[prompt.site]] = 1.0
        for need in prompt.workers_needed:
            out[self._needed[need]] += 1.0
        if prompt.recruits:
            out[self._recruits[prompt.recruits.worker]] = prompt.recruits.count
        for seat in prompt.offered_to:
            out[self._offered_to[sides[seat]]] = 1.0
        if prompt.offer:
            for role, places in self._offer.items():
                if (seat := getattr(prompt.offer, role)) is not None:
                    out[places[sides[seat]]] = 1.0
        out[self._repairs_made] = prompt.repairs_made
        for bomb in prompt.packet or ():
            out[self._packet[bomb]] = 1.0
