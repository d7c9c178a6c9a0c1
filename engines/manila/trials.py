"""Greedy's way of trying a choice: it plays each move to the end of its own action and compares."""

from collections.abc import Callable, Sequence
from math import inf

from engines.manila.grid import CELLS
from engines.manila.landscape import islands_under
from engines.manila.moves import ADVANCE, STOP, Boost, BuildWarehouse, ChooseAction
from engines.manila.plans import plan_field, plan_voyage
from engines.manila.position import Position, Prompt, PromptKind
from engines.manila.prospects import POINTS_PER_AP, Outlook
from engines.manila.rules import actions, warehouses
from engines.manila.rules.prompts import OFFERS, PLAYS
from engines.records import Move


def plan(position: Position, outlook: Outlook | None = None) -> list[Move]:
    """The next moves of the seat that is asked. There are none if its prompt has no answer."""
    prompt = position.pending[-1]
    if prompt.kind in _PLANS:
        return _PLANS[prompt.kind](position, prompt)
    moves = OFFERS[prompt.kind](position, prompt)
    if len(moves) < 2:
        return list(moves)
    compare = _COMPARISONS.get(prompt.kind, _best_result)
    if outlook is None:
        # Cloned once, since a trial that finishes an island scores it for rivals too.
        position, outlook = position.clone(), Outlook(position, prompt.seat)
    return compare(position, moves, outlook)


def _after(position: Position, moves: Sequence[Move], outlook: Outlook) -> Position:
    """A copy with the moves made. The game does not move on, so no throws or rivals blur it."""
    trial = position.trial(outlook.seat)
    for move in moves:
        PLAYS[type(move)](trial, trial.pending.pop(), move)
    return trial


def _result(position: Position, moves: Sequence[Move], outlook: Outlook) -> float:
    """The prospects after the moves and all that they lead to, up to what is too open to try."""
    trial = _after(position, moves, outlook)
    pending, depth = trial.pending, len(position.pending) - 1
    while len(pending) > depth and pending[-1].kind not in _TOO_OPEN:
        # A prompt with no answer lapses, which is all that stopping does.
        for move in plan(trial, outlook) or [STOP]:
            PLAYS[type(move)](trial, pending.pop(), move)
    return outlook.prospects(trial)


def _best_result(position: Position, moves: Sequence[Move], outlook: Outlook) -> list[Move]:
    """Try each move, with all that it leads to."""
    return [max(moves, key=lambda move: _result(position, [move], outlook))]


def _best_action(position: Position, moves: Sequence[Move], outlook: Outlook) -> list[Move]:
    """Try each action with no boost and with the biggest one."""
    boosts = actions.offer_boosts(position, position.pending[-1])
    none, biggest = boosts[0], max(boosts, key=_boost_size)
    choices = [move for move in moves if isinstance(move, ChooseAction)]
    plans: list[list[Move]] = []
    for choice in choices:
        plans.append([choice, none])
        if biggest != none and choice.action in _WORTH_BOOSTING:
            plans.append([choice, biggest])
    return max(plans, key=lambda plan: _result(position, plan, outlook))[:1]


def _boost_size(move: Move) -> int:
    assert isinstance(move, Boost)
    return move.ap


def _best_step(position: Position, moves: Sequence[Move], outlook: Outlook) -> list[Move]:
    """The best single use of AP, looking no further. Unused AP are lost, so they are cheap."""
    prompt, depth = position.pending[-1], len(position.pending)

    def gain(plan: list[Move]) -> float:
        trial = _after(position, plan, outlook)
        kept = trial.pending[-1].ap if len(trial.pending) == depth else 0
        return outlook.prospects(trial) - (POINTS_PER_AP - 0.1) * kept

    plans = [[move] for move in moves]
    if prompt.kind == "warehouse":
        site = _best_site(position, prompt)
        plans = [plan if plan == [STOP] else plan + site for plan in plans]
    return max(plans, key=gain)


def _best_site(position: Position, prompt: Prompt) -> list[Move]:
    """A field on the unfinished island that is nearest to being scored."""
    sites = warehouses.sites(position, position.seats[prompt.seat])
    islands = position.landscape.islands

    def room_and_first_site(island: int) -> tuple[float, int]:
        here = islands[island] & sites
        return (islands[island] & position.free).bit_count() or inf, here & -here

    _, first_site = min(map(room_and_first_site, islands_under(position.landscape, sites)))
    return [BuildWarehouse(CELLS[first_site.bit_length() - 1])]


def _first_move(position: Position, prompt: Prompt) -> list[Move]:
    return [OFFERS[prompt.kind](position, prompt)[0]]


_WORTH_BOOSTING = ("sail", "field", "warehouse", "sandbags", "manila")
_TOO_OPEN = ("action", "copy_instant", "landing_island")
# The prompts that are answered without a trial.
_PLANS: dict[PromptKind, Callable[[Position, Prompt], list[Move]]] = {
    "sail": plan_voyage,
    "destination": plan_voyage,
    "field": plan_field,
    "shape": plan_field,
    "orientation": plan_field,
    "placement": plan_field,
    "warehouse_site": _best_site,
    "manila": lambda position, prompt: [ADVANCE],
    "black_ship_side": _first_move,
    "black_ship_cell": _first_move,
}
_COMPARISONS: dict[PromptKind, Callable[[Position, Sequence[Move], Outlook], list[Move]]] = {
    "action": _best_action,
    "warehouse": _best_step,
    "trade": _best_step,
}
