"""Choosing an action and boosting it. Catching fish and storing sandbags need no more."""

from collections.abc import Callable
from functools import cache

from engines.manila.components import BONUS_ROUND
from engines.manila.events import ActionBegan
from engines.manila.moves import Boost, ChooseAction, Stop
from engines.manila.names import ACTIONS, Action, TileName
from engines.manila.position import Player, Position, Prompt
from engines.manila.rules.gains import gain_fish, gain_sandbags
from engines.manila.rules.tiles import free_plants
from engines.records import Move

MOST_BOOST = 2
AP_TILES: dict[Action, tuple[TileName, int]] = {
    "sandbags": ("sandbags_ap", 2),
    "fish": ("fish_ap", 2),
    "trade": ("trade_ap", 2),
    "field": ("field_ap", 1),
    "sail": ("sail_ap", 1),
    "manila": ("manila_ap", 1),
    "warehouse": ("warehouse_ap", 1),
}
_CHOICES = {action: ChooseAction(action) for action in ACTIONS}


def _is_bonus_round(position: Position) -> bool:
    return position.round == BONUS_ROUND and position.phase == "round"


def round_actions(position: Position) -> list[Action]:
    cubes = ACTIONS if _is_bonus_round(position) else position.action_space
    return [action for action in ACTIONS if action in cubes]


def round_ap(position: Position) -> int:
    cubes = position.action_space
    return 1 if _is_bonus_round(position) else max(map(cubes.count, cubes), default=0)


def extra_ap(player: Player, action: Action) -> int:
    tile, bonus = AP_TILES[action]
    return (action == "sail") + (bonus if tile in player.tiles else 0)


def offer_actions(position: Position, prompt: Prompt) -> list[Move]:
    allowed = ACTIONS if prompt.any_action else position.action_space
    moves: list[Move] = [move for action, move in _CHOICES.items() if action in allowed]
    if position.seats[prompt.seat].has_free_plant:
        moves += free_plants(position)
    return moves


def choose_action(position: Position, prompt: Prompt, move: ChooseAction) -> None:
    ap = prompt.ap + extra_ap(position.seats[prompt.seat], move.action)
    position.pending.append(Prompt("boost", prompt.seat, ap, action=move.action))


def offer_boosts(position: Position, prompt: Prompt) -> tuple[Move, ...]:
    player = position.seats[prompt.seat]
    return _boosts(min(player.coins, MOST_BOOST), min(player.spendable_fish, MOST_BOOST))


@cache
def _boosts(most_coins: int, most_fish: int) -> tuple[Move, ...]:
    return tuple(
        Boost(total - fish, fish)
        for total in range(MOST_BOOST + 1)
        for fish in range(min(total, most_fish) + 1)
        if total - fish <= most_coins
    )


def boost(position: Position, prompt: Prompt, move: Boost) -> None:
    seat, action = prompt.seat, prompt.action
    assert action is not None
    player = position.seats[seat]
    player.coins -= move.coins
    player.fish -= move.fish
    ap = prompt.ap + move.coins + move.fish
    position.announce(ActionBegan(seat, action, ap))
    _BEGIN[action](position, seat, ap)


def stop(position: Position, prompt: Prompt, move: Stop) -> None:
    """The prompt has left the stack, and its AP with it."""


_BEGIN: dict[Action, Callable[[Position, int, int], None]] = {
    "sail": lambda position, seat, ap: position.resume("sail", seat, ap),
    "field": lambda position, seat, ap: position.resume("field", seat, ap),
    "warehouse": lambda position, seat, ap: position.resume("warehouse", seat, ap),
    "sandbags": gain_sandbags,
    "fish": gain_fish,
    "trade": lambda position, seat, ap: position.resume("trade", seat, ap),
    "manila": lambda position, seat, ap: position.resume("manila", seat, ap),
}
