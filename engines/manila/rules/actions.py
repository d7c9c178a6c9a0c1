"""Choosing an action and boosting it. Catching fish and storing sandbags need no more."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from msgspec.structs import replace

from engines.manila.components import BONUS_ROUND
from engines.manila.events import ActionBegan
from engines.manila.moves import STOP, Boost, ChooseAction, Stop
from engines.manila.names import ACTIONS, Action, TileName
from engines.manila.position import Cubes, Player, Position, Prompt
from engines.manila.rules.gains import gain_fish, gain_sandbags
from engines.manila.rules.tiles import free_plants
from engines.records import Move

Offer = Callable[[Position, Prompt], Sequence[Move]]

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
    return list(_choices(ACTIONS if _is_bonus_round(position) else position.action_space))


def round_ap(position: Position) -> int:
    return 1 if _is_bonus_round(position) else _most_of_a_colour(position.action_space)


@lru_cache(maxsize=2048)
def _choices(cubes: Cubes) -> dict[Action, Move]:
    return {action: move for action, move in _CHOICES.items() if action in cubes}


@lru_cache(maxsize=2048)
def _most_of_a_colour(cubes: Cubes) -> int:
    return max(map(cubes.count, cubes), default=0)


def extra_ap(player: Player, action: Action) -> int:
    tile, bonus = AP_TILES[action]
    return (action == "sail") + (bonus if tile in player.tiles else 0)


def offer_actions(position: Position, prompt: Prompt) -> list[Move]:
    moves = list(_choices(ACTIONS if prompt.any_action else position.action_space).values())
    if position.seats[prompt.seat].has_free_plant:
        moves += free_plants(position)
    return moves


def choose_action(position: Position, prompt: Prompt, move: ChooseAction) -> None:
    ap = prompt.ap + extra_ap(position.seats[prompt.seat], move.action)
    position.pending.append(Prompt("boost", prompt.seat, ap, action=move.action))


def offer_boosts(position: Position, prompt: Prompt) -> tuple[Move, ...]:
    player = position.seats[prompt.seat]
    return _boosts(0, MOST_BOOST, player.coins, player.spendable_fish)


def boostable(offer: Offer) -> Offer:
    """An action's own question, with what is left of its boost among the answers."""

    def offer_with_boosts(position: Position, prompt: Prompt) -> Sequence[Move]:
        if not prompt.boost_left:
            return offer(position, prompt)
        player = position.seats[prompt.seat]
        boosts = _boosts(1, prompt.boost_left, player.coins, player.spendable_fish)
        if prompt.ap:
            return [*offer(position, prompt), *boosts]
        return [STOP, *boosts] if boosts else []

    return offer_with_boosts


@lru_cache(maxsize=1024)
def _boosts(least: int, most: int, most_coins: int, most_fish: int) -> tuple[Move, ...]:
    return tuple(
        Boost(total - fish, fish)
        for total in range(least, most + 1)
        for fish in range(min(total, most_fish) + 1)
        if total - fish <= most_coins
    )


def boost(position: Position, prompt: Prompt, move: Boost) -> None:
    player = position.seats[prompt.seat]
    player.coins -= move.coins
    player.fish -= move.fish
    bought = move.ap
    ap = prompt.ap + bought
    if prompt.kind == "boost":
        left = MOST_BOOST - bought if position.ruleset.boost_during_action else 0
        assert prompt.action is not None
        _begin(position, prompt.seat, prompt.action, ap, left)
    else:
        position.pending.append(replace(prompt, ap=ap, boost_left=prompt.boost_left - bought))


def _begin(position: Position, seat: int, action: Action, ap: int, boost_left: int) -> None:
    position.announce(ActionBegan(seat, action, ap))
    # These two need no later boost: sandbags earn nothing, and a fish paid would catch one fish.
    if action == "sandbags":
        gain_sandbags(position, seat, ap)
    elif action == "fish":
        gain_fish(position, seat, ap)
    else:
        position.pending.append(Prompt(action, seat, ap, boost_left=boost_left))


def stop(position: Position, prompt: Prompt, move: Stop) -> None:
    """The prompt has left the stack, and its AP with it."""
