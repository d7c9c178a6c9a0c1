"""Outputs: factories, mines, universities, reactors, enrichment plants and espionage."""

from collections.abc import Sequence

from engines.manhattan_project.components import WORKER_GOODS, Kind, amounts
from engines.manhattan_project.moves import Recruit, Take
from engines.manhattan_project.position import Nation, Position
from engines.manhattan_project.rules import supply
from engines.records import Move


def produce(state: Position, nation: Nation) -> None:
    state.decision = "output"


def output_choices(state: Position, nation: Nation) -> Sequence[Move]:
    return state.site.output_moves


def take_output(state: Position, nation: Nation, move: Take) -> None:
    supply.gain(state, nation, move.goods)
    if state.site.action == "espionage":
        state.progress.spy_visits = nation.spies
    for name, wanted in amounts(move.goods):
        if name in WORKER_GOODS:
            _call_for_recruits(state, nation, WORKER_GOODS[name], wanted)
            return
    state.resume_turn()


def _call_for_recruits(state: Position, nation: Nation, kind: Kind, wanted: int) -> None:
    if count := min(wanted, nation.unrecruited[kind] + state.contractors[kind]):
        state.progress.recruiting = (kind, count)
        state.decision = "recruit"
    else:
        state.resume_turn()


def recruit_choices(state: Position, nation: Nation) -> list[Move]:
    assert state.progress.recruiting is not None
    kind, count = state.progress.recruiting
    fewest, most = max(0, count - nation.unrecruited[kind]), min(count, state.contractors[kind])
    return [Recruit(kind, count - grey, grey) for grey in range(fewest, most + 1)]


def recruit(state: Position, nation: Nation, move: Recruit) -> None:
    supply.hire(nation, move.worker, move.permanent)
    state.contractors[move.worker] -= move.contractors
    nation.contractors[move.worker] += move.contractors
    state.progress.recruiting = None
    state.resume_turn()
