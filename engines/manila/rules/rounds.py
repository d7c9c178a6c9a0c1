"""The course of the game: the opening, three seasons of rounds, and the scorings between."""

from collections.abc import Callable

from engines.manila.components import BONUS_ROUND, ROUNDS_PER_SEASON
from engines.manila.events import BonusRoundBegan, CubesThrown
from engines.manila.names import Phase
from engines.manila.position import Position, Prompt
from engines.manila.rules import final_scoring, interim_scoring, tower
from engines.manila.rules.actions import round_ap

SEASON_ENDS = (ROUNDS_PER_SEASON, 2 * ROUNDS_PER_SEASON, BONUS_ROUND)


def move_on(position: Position) -> None:
    """Take the game's next step, now that nobody owes a decision."""
    _NEXT_STEP[position.phase](position)


def _begin_turn(position: Position) -> int:
    seat = (position.first_player + position.turns_begun) % position.players
    position.turns_begun += 1
    position.turn += 1
    return seat


def _continue_opening(position: Position) -> None:
    if position.turns_begun < position.players:
        position.pending.append(Prompt("start", _begin_turn(position)))
    else:
        _begin_round(position)


def _begin_round(position: Position) -> None:
    position.phase = "round"
    position.round += 1
    position.turns_begun = 0
    if position.round == BONUS_ROUND:
        position.announce(BonusRoundBegan())
    else:
        _determine_actions(position)


def _determine_actions(position: Position) -> None:
    spaces = position.round_spaces
    current, following = (position.round - 1) % len(spaces), position.round % len(spaces)
    position.action_space, passed_on, position.tower, rethrows = tower.throw(
        spaces[current], position.tower, position.components.tower, position.tower_chance
    )
    spaces[current] = ()
    spaces[following] = tuple(sorted(spaces[following] + passed_on))
    position.announce(
        CubesThrown(position.round, position.action_space, passed_on, rethrows, round_ap(position))
    )


def _continue_round(position: Position) -> None:
    if position.turns_begun < position.players:
        seat, any_action = _begin_turn(position), position.round == BONUS_ROUND
        position.pending.append(Prompt("action", seat, round_ap(position), any_action))
    else:
        _end_round(position)


def _end_round(position: Position) -> None:
    if position.round != BONUS_ROUND:
        position.round_spaces[(position.round - 1) % ROUNDS_PER_SEASON] = position.action_space
        position.action_space = ()
    position.first_player = (position.first_player + 1) % position.players
    if position.round in SEASON_ENDS:
        position.phase = "typhoon"
        interim_scoring.face_typhoon(position)
    else:
        _begin_round(position)


def _offer_last_plant(position: Position) -> None:
    position.phase = "warehouse_scoring"
    for seat, player in enumerate(position.seats):
        if player.has_free_plant:
            position.pending.append(Prompt("free_plant", seat))


def _end_season(position: Position) -> None:
    interim_scoring.score_warehouses(position)
    if position.round == BONUS_ROUND:
        final_scoring.score_game(position)
        position.phase = "over"
    else:
        interim_scoring.prepare_next_season(position)
        _begin_round(position)


_NEXT_STEP: dict[Phase, Callable[[Position], None]] = {
    "opening": _continue_opening,
    "round": _continue_round,
    "typhoon": _offer_last_plant,
    "warehouse_scoring": _end_season,
}
