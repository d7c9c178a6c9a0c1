"""Points, and the end of the game."""

from msgspec import UNSET

from engines.manhattan_project.events import Ending, GameEnded, ScoreChanged
from engines.manhattan_project.position import Nation, Position
from engines.records import UNFINISHED, Outcome, places_by

STALLED = "stalled"


def rescore(state: Position, nation: Nation) -> None:
    catalogue, tested = state.catalogue, nation.tested_bomb is not None
    nation.score = (
        sum(catalogue.bombs[bomb].worth(tested) for bomb in nation.bombs)
        + catalogue.components.loaded_points * len(nation.loaded)
        + nation.test_counter
    )
    state.announce(ScoreChanged(nation.seat, nation.score))
    state.note_advance()
    if nation.score >= state.goal:
        end_game(state, "goal")


def end_game(state: Position, reason: Ending) -> None:
    state.ending = reason
    state.to_act = None
    state.announce(GameEnded(reason, stalled=is_stalled(state) or UNSET))


def is_stalled(state: Position) -> bool:
    """Asked as a round ends, or the game."""
    return state.round - state.last_advance == state.ruleset.rounds_to_stall


def is_drawn(state: Position) -> bool:
    return state.ruleset.only_the_goal_wins and state.ending not in (None, "goal")


def end_if_unreachable(state: Position) -> None:
    """With the standard cards somebody can always win. With a substituted set, perhaps not."""
    if state.ending or state.bomb_row:
        return
    if all(ceiling(state, nation) < state.goal for nation in state.nations):
        end_game(state, "goal-unreachable")


def ceiling(state: Position, nation: Nation) -> int:
    """The score with every card built and loaded, and the best test if one would help."""
    cards = [state.catalogue.bombs[bomb] for bomb in nation.hand + nation.bombs]
    loading = state.catalogue.components.loaded_points
    tested = sum(card.worth(tested=True) + loading for card in cards)
    if nation.tested_bomb is not None:
        return tested + nation.test_counter
    untested = sum(card.points + loading for card in cards)
    after_a_test = [
        tested - card.worth(tested=True) - loading + state.test_counters[0]
        for card in cards
        if card.fuel == "plutonium"
    ]
    return max([untested, *after_a_test])


def outcome(state: Position) -> Outcome:
    merits = [(nation.score, nation.fuel) for nation in state.nations]
    places = [1] * state.players if is_drawn(state) else places_by(merits)
    reason = STALLED if state.ending and is_stalled(state) else state.ending or UNFINISHED
    return Outcome(places, [score for score, _ in merits], reason)
