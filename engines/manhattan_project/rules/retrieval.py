"""Retrieve Workers."""

from engines.manhattan_project.components import KINDS
from engines.manhattan_project.events import WorkersReturned
from engines.manhattan_project.moves import Retrieve
from engines.manhattan_project.position import Nation, Placed, Position, Worker
from engines.manhattan_project.rules import turns


def retrieve_workers(state: Position, nation: Nation, move: Retrieve) -> None:
    leaving = _lift(state.board, owners=(nation.seat, None))
    for rival in state.rivals(nation):
        if rival.placed:
            leaving += _lift(rival.placed, owners=(nation.seat,))
    for crew in nation.placed.values():
        leaving += crew
    nation.placed.clear()
    for kind in KINDS:
        if nation.contractors[kind]:
            leaving += [Worker(kind, None)] * nation.contractors[kind]
            nation.contractors[kind] = 0
    _send_home(state, leaving)
    nation.place_streak = 0
    turns.pass_turn(state, nation)


def _lift(placed: Placed, owners: tuple[int | None, ...]) -> list[Worker]:
    """Take these owners' workers off the sites. A site stays occupied while anyone is left."""
    lifted = []
    for site, crew in list(placed.items()):
        staying = []
        for worker in crew:
            if worker.owner in owners:
                lifted.append(worker)
            else:
                staying.append(worker)
        if not staying:
            del placed[site]
        elif len(staying) < len(crew):
            placed[site] = tuple(staying)
    return lifted


def _send_home(state: Position, workers: list[Worker]) -> None:
    permanent, contractors = [0] * state.players, 0
    for worker in workers:
        if worker.owner is None:
            state.contractors[worker.kind] += 1
            contractors += 1
        else:
            owner = state.nations[worker.owner]
            owner.workers[worker.kind] += 1
            owner.workers_out -= 1
            permanent[worker.owner] += 1
    state.announce(WorkersReturned(tuple(permanent), contractors))
