"""The `greedy` house bot: it plays out each choice to the end of its own action and compares."""

from collections.abc import Callable, Sequence

from engines.manila.moves import ADVANCE, STOP, Boost, BuildWarehouse, ChooseAction
from engines.manila.plans import plan_field, plan_voyage
from engines.manila.position import Position, Prompt, PromptKind
from engines.manila.prospects import POINTS_PER_AP, prospects
from engines.manila.rules.prompts import OFFERS, PLAYS
from engines.records import Move


def evaluate(position: Position) -> list[float]:
    return [prospects(position, seat) for seat in range(position.players)]


def choose(position: Position, moves: Sequence[Move]) -> Move:
    """Any move will do where no plan applies, as on a course that leads to no anchor."""
    plan = _plan(position)
    return next((move for move in plan if move in moves), moves[0])


def _plan(position: Position) -> list[Move]:
    prompt = position.pending[-1]
    if prompt.boost_left and not prompt.ap:
        return _best_result(position, prompt)
    return _PLANS.get(prompt.kind, _best_result)(position, prompt)


def _after(position: Position, *moves: Move) -> Position:
    """A copy with the moves made. The game does not move on, so no throws or rivals blur it."""
    trial = position.clone()
    for move in moves:
        _make(trial, move)
    return trial


def _make(trial: Position, move: Move) -> None:
    PLAYS[type(move)](trial, trial.pending.pop(), move)
    trial._moves = None


def _finish(trial: Position, depth: int) -> Position:
    """Answer the prompts above a height of the stack, up to one that is too open to try out."""
    while len(trial.pending) > depth and trial.pending[-1].kind not in _TOO_OPEN:
        moves = trial.legal_moves()
        if not moves:
            trial.pending.pop()
            trial._moves = None
            continue
        for move in moves if len(moves) == 1 else _plan(trial):
            _make(trial, move)
    return trial


def _best_result(position: Position, prompt: Prompt) -> list[Move]:
    """Try each move, with all that it leads to."""
    depth = len(position.pending) - 1

    def result(move: Move) -> float:
        return prospects(_finish(_after(position, move), depth), prompt.seat)

    return [max(position.legal_moves(), key=result)]


def _best_action(position: Position, prompt: Prompt) -> list[Move]:
    """Try each action with no boost and with the biggest one."""
    depth = len(position.pending) - 1
    results: dict[Move, float] = {}
    for move in position.legal_moves():
        if not isinstance(move, ChooseAction):
            continue
        chosen = _after(position, move)
        boosts = chosen.legal_moves()
        boosted = move.action in position.ruleset.weights.boosted_first
        biggest = max(boosts, key=_boost_size) if boosted else boosts[0]
        results[move] = max(
            prospects(_finish(_after(chosen, boost), depth), prompt.seat)
            for boost in dict.fromkeys([boosts[0], biggest])
        )
    return [max(results, key=results.__getitem__)]


def _boost_size(move: Move) -> int:
    assert isinstance(move, Boost)
    return move.ap


def _best_step(position: Position, prompt: Prompt) -> list[Move]:
    """The best single use of AP, looking no further. Unused AP are lost, so they are cheap."""

    def gain(plan: list[Move]) -> float:
        trial = _after(position, *plan)
        kept = trial.pending[-1].ap if len(trial.pending) == len(position.pending) else 0
        return prospects(trial, prompt.seat) - (POINTS_PER_AP - 0.1) * kept * (plan != [STOP])

    plans = [[move] for move in position.legal_moves() if not isinstance(move, Boost)]
    if prompt.kind == "warehouse" and len(plans) > 1:
        site = _best_site(position, prompt)
        plans = [plan if plan == [STOP] else plan + site for plan in plans]
    return max(plans, key=gain)


def _best_site(position: Position, prompt: Prompt) -> list[Move]:
    """A field on the unfinished island that is nearest to being scored."""
    islands = {field.cells[0]: field.island for field in position.fields}

    def open_cells(move: Move) -> float:
        assert isinstance(move, BuildWarehouse)
        land = position.landscape.islands[islands[move.cell]]
        return (land & position.free).bit_count() or float("inf")

    return [min(OFFERS["warehouse_site"](position, prompt), key=open_cells)]


def _first_move(position: Position, prompt: Prompt) -> list[Move]:
    return [position.legal_moves()[0]]


_TOO_OPEN = ("action", "copy_instant", "landing_island")
_PLANS: dict[PromptKind, Callable[[Position, Prompt], list[Move]]] = {
    "action": _best_action,
    "sail": plan_voyage,
    "destination": plan_voyage,
    "field": plan_field,
    "shape": plan_field,
    "orientation": plan_field,
    "placement": plan_field,
    "warehouse": _best_step,
    "warehouse_site": _best_site,
    "trade": _best_step,
    "manila": lambda position, prompt: [ADVANCE],
    "black_ship_side": _first_move,
    "black_ship_cell": _first_move,
}
