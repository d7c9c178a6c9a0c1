"""The `greedy` house bot. From version 2 it prices its common choices, and tries only the rest."""

from collections.abc import Callable, Sequence
from typing import cast

from engines.manila import plans, trials
from engines.manila.grid import spot_of
from engines.manila.moves import (
    ADVANCE,
    NO_BOOST,
    STOP,
    ChooseAction,
    ChooseStart,
    LosePost,
    TakeTile,
)
from engines.manila.names import Action
from engines.manila.position import Position, Prompt, PromptKind
from engines.manila.prices import Prices, Use
from engines.manila.prospects import income
from engines.manila.rules import actions
from engines.records import Move

# With these the boost can wait, until it is clear what it would buy.
_BOOSTED_LATER = ("sail", "field", "trade", "manila")


def by_habit(prompt: Prompt, moves: Sequence[Move]) -> Move | None:
    """The answer, if the prompt alone settles it and no position need be imagined."""
    if prompt.kind == "manila" and ADVANCE in moves:
        return ADVANCE
    return NO_BOOST if prompt.action in _BOOSTED_LATER and NO_BOOST in moves else None


def choose(position: Position, moves: Sequence[Move]) -> Move:
    """Any move will do where no plan applies, as on a course that leads to no anchor."""
    prompt = position.pending[-1]
    decide = _DECISIONS.get(prompt.kind) if position.ruleset.prices_moves else None
    # A field's plan does its own buying, since the AP that it needs turn on its shape.
    if prompt.boost_left and not prompt.ap and prompt.kind != "field":
        decide = _boost
    for move in decide(position, prompt, moves) if decide else trials.plan(position):
        if move in moves:
            return move
    return moves[0]


def _action(position: Position, prompt: Prompt, moves: Sequence[Move]) -> list[Move]:
    prices = Prices(position, prompt.seat)
    boosts = prices.of_boosts(actions.offer_boosts(position, prompt))

    def worth(choice: ChooseAction) -> float:
        ap = prompt.ap + actions.extra_ap(prices.player, choice.action)
        return prices.of_action(choice.action, ap, boosts)[0]

    return [max([move for move in moves if isinstance(move, ChooseAction)], key=worth)]


def _boost(position: Position, prompt: Prompt, moves: Sequence[Move]) -> list[Move]:
    """Before an action, or once its AP have run out."""
    prices, action = Prices(position, prompt.seat), prompt.action or cast(Action, prompt.kind)
    _, boost = prices.of_action(action, prompt.ap, prices.of_boosts(moves))
    return [boost, STOP]


def _affordable_ap(position: Position, prompt: Prompt) -> int:
    player = position.seats[prompt.seat]
    return min(prompt.boost_left, player.coins + player.spendable_fish)


def _voyage(position: Position, prompt: Prompt, moves: Sequence[Move]) -> list[Move]:
    return plans.plan_voyage(position, prompt, _affordable_ap(position, prompt))


def _field(position: Position, prompt: Prompt, moves: Sequence[Move]) -> list[Move]:
    return plans.plan_field(position, prompt, _affordable_ap(position, prompt))


def _moves_of(uses: list[Use]) -> list[Move]:
    return [move for _, _, move in uses if move] + [STOP]


def _trade(position: Position, prompt: Prompt, moves: Sequence[Move]) -> list[Move]:
    return _moves_of(Prices(position, prompt.seat).trades())


def _column(position: Position, prompt: Prompt, moves: Sequence[Move]) -> list[Move]:
    return _moves_of(Prices(position, prompt.seat).warehouses())


def _tile(position: Position, prompt: Prompt, moves: Sequence[Move]) -> list[Move]:
    """Tiles that give an income need no trial, and a slot has either all such or none."""
    weights = position.ruleset.weights
    incomes = {move: income(weights, (move.tile,)) for move in cast(Sequence[TakeTile], moves)}
    best = max(incomes, key=incomes.__getitem__)
    return [best] if incomes[best] else trials.plan(position)


def _start(position: Position, prompt: Prompt, moves: Sequence[Move]) -> list[Move]:
    landscape = position.landscape

    def plants_and_tightness(move: ChooseStart) -> tuple[int, int]:
        free = landscape.land_at_anchor[spot_of(move.anchor)] & position.free
        return (free & landscape.plant_spaces).bit_count(), -free.bit_count()

    return [max(cast(Sequence[ChooseStart], moves), key=plants_and_tightness)]


def _post_to_lose(position: Position, prompt: Prompt, moves: Sequence[Move]) -> list[Move]:
    """A second post on its island if there is one, and where finishing is furthest off."""
    landscape, posts = position.landscape, position.seats[prompt.seat].posts

    def spareness(move: LosePost) -> tuple[bool, int]:
        land = landscape.islands[landscape.island_at(spot_of(move.cell))]
        return (land & posts).bit_count() > 1, (land & position.free).bit_count()

    return [max(cast(Sequence[LosePost], moves), key=spareness)]


# Each gives moves in order of preference. The other prompts are left to `trials`.
_DECISIONS: dict[PromptKind, Callable[[Position, Prompt, Sequence[Move]], list[Move]]] = {
    "start": _start,
    "action": _action,
    "boost": _boost,
    "sail": _voyage,
    "destination": _voyage,
    "field": _field,
    "trade": _trade,
    "warehouse": _column,
    "tile": _tile,
    "lose_post": _post_to_lose,
}
