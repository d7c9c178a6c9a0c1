"""Bomb actions: build, load and test."""

from collections.abc import Container

from engines.manhattan_project.components import TEST_COUNTER, Goods
from engines.manhattan_project.events import CounterTaken
from engines.manhattan_project.moves import LoadBomb, TestBomb
from engines.manhattan_project.position import Nation, Position
from engines.manhattan_project.rules import scoring, supply
from engines.records import Move


def buildable(state: Position, nation: Nation, staffable: Container[str]) -> list[Move]:
    sites = state.catalogue.sites
    return [
        sites[bomb].move
        for bomb in nation.hand
        if bomb in staffable and supply.can_afford(nation, sites[bomb])
    ]


def loads_and_tests(state: Position, nation: Nation) -> list[Move]:
    moves: list[Move] = []
    for bomb in nation.bombs:
        card = state.catalogue.bombs[bomb]
        if nation.bombers and bomb not in nation.loaded and card.load_cost <= nation.money:
            moves.append(LoadBomb(bomb))
        if nation.tested_bomb is None and card.fuel == "plutonium":
            moves.append(TestBomb(bomb))
    return moves


def reveal(nation: Nation, bomb: str) -> None:
    """The first half of building. Its workers and fuel follow, as at any other site."""
    nation.hand = _without(nation.hand, bomb)
    nation.bombs += (bomb,)


def finish_bomb(state: Position, nation: Nation) -> None:
    nation.fuel_record = nation.fuel
    state.resume_turn()
    scoring.rescore(state, nation)


def load_bomb(state: Position, nation: Nation, move: LoadBomb) -> None:
    _commit_to_placing(state)
    supply.pay(state, nation, Goods(money=state.catalogue.bombs[move.bomb].load_cost, bombers=1))
    nation.loaded += (move.bomb,)
    scoring.rescore(state, nation)


def test_bomb(state: Position, nation: Nation, move: TestBomb) -> None:
    _commit_to_placing(state)
    nation.tested_bomb = move.bomb
    nation.bombs = _without(nation.bombs, move.bomb)
    nation.loaded = _without(nation.loaded, move.bomb)
    if move.bomb in nation.placed:
        nation.placed[TEST_COUNTER] = nation.placed.pop(move.bomb)
    nation.test_counter, state.test_counters = state.test_counters[0], state.test_counters[1:]
    state.announce(CounterTaken(nation.seat, nation.test_counter))
    scoring.rescore(state, nation)
    scoring.end_if_unreachable(state)


def _commit_to_placing(state: Position) -> None:
    if state.progress.stage == "fresh":
        state.progress.stage = "must_place"


def _without(bombs: tuple[str, ...], gone: str) -> tuple[str, ...]:
    return tuple([bomb for bomb in bombs if bomb != gone])
