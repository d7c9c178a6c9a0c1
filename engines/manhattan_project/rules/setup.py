"""Setup. All of the game's chance is spent here."""

from engines.chance import Chance
from engines.manhattan_project.components import KINDS, Goods
from engines.manhattan_project.events import MarketDealt
from engines.manhattan_project.moves import TakeBonus
from engines.manhattan_project.position import Nation, Position, Progress
from engines.manhattan_project.rules import design, supply, turns
from engines.records import Move


def set_up(state: Position, seed: str) -> None:
    components = state.catalogue.components
    state.contractors = dict.fromkeys(KINDS, components.contractors_per_kind)
    state.test_counters = tuple(sorted(components.table(state.players).test_counters, reverse=True))
    _prepare_market(state, Chance(seed, "buildings"))
    state.bomb_deck = tuple(Chance(seed, "bombs").shuffled(state.catalogue.bombs))
    design.deal_row(state)
    state.first_player = Chance(seed, "first player").below(state.players)
    state.progress = Progress(owner=state.first_player)
    for nation, bonus in zip(_turn_order(state), components.starting_bonuses, strict=False):
        nation.unrecruited = dict.fromkeys(KINDS, components.workers_per_kind)
        supply.hire(nation, "laborer", components.starting_goods.laborers)
        supply.gain(state, nation, components.starting_goods)
        supply.gain(state, nation, Goods(money=bonus.money))
    _offer_bonus(state, from_place=0)


def _prepare_market(state: Position, chance: Chance) -> None:
    components = state.catalogue.components
    cards = (
        *chance.shuffled(card.id for card in components.buildings if card.starting),
        *chance.shuffled(card.id for card in components.buildings if not card.starting),
    )
    slots = len(components.market)
    state.market, state.building_deck = cards[:slots], cards[slots:]
    state.announce(MarketDealt(state.market))


def _turn_order(state: Position) -> list[Nation]:
    first = state.nations[state.first_player]
    return [first, *state.rivals(first)]


def _offer_bonus(state: Position, from_place: int) -> None:
    order, bonuses = _turn_order(state), state.catalogue.components.starting_bonuses
    for place in range(from_place, state.players):
        if bonuses[place].specialist:
            state.ask(order[place], "bonus")
            return
    turns.begin_turn(state, order[0])


def bonus_choices(state: Position, nation: Nation) -> list[Move]:
    return [TakeBonus("engineer"), TakeBonus("scientist")]


def take_bonus(state: Position, nation: Nation, move: TakeBonus) -> None:
    supply.hire(nation, move.worker, 1)
    _offer_bonus(state, from_place=(nation.seat - state.first_player) % state.players + 1)
