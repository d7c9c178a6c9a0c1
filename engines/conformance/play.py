"""Checks of moves, clones and endings."""

import re
from itertools import islice

import msgspec

from engines import points
from engines.conformance.tables import Failed, Table, play_on, require, require_same, wire
from engines.contract import IllegalMove
from engines.playing import MOST_DECISIONS, decisions
from engines.records import UNFINISHED, places_by

MOST_MOVES = 64


def a_game_can_be_played_to_its_end(table: Table) -> None:
    require(not table.final.legal_moves(), "Moves are listed after the end.")


def random_play_ends_with_short_lists_and_a_ranking(table: Table) -> None:
    state = table.start()
    require(state.outcome().reason == UNFINISHED, f"Before the end, the reason is {UNFINISHED!r}.")
    for _ in decisions(table.game, state, "random"):
        moves = state.legal_moves()
        require(len(set(moves)) == len(moves), f"A move is listed twice in turn {state.turn}.")
        require(
            len(moves) <= MOST_MOVES,
            f"{len(moves)} moves are listed, and {MOST_MOVES} is the most. Split the choice.",
        )
    for ended in (state, table.final):
        outcome = ended.outcome()
        require(outcome.reason != UNFINISHED, f"The game is over, with the reason {UNFINISHED!r}.")
        require(
            re.fullmatch(r"[a-z]+(-[a-z]+)*", outcome.reason),
            f"The reason {outcome.reason!r} is not lower case and hyphenated.",
        )
        for figures in (outcome.scores, outcome.places):
            require(
                [type(figure) for figure in figures] == [int] * table.players,
                f"{outcome} needs a whole number for each seat, as its score and as its place.",
            )
        require(
            outcome.places == places_by([-place for place in outcome.places]),
            f"The places {outcome.places} are no ranking. `places_by` makes one.",
        )
        require(not ended.legal_moves(), "Moves are listed after the end.")


def default_moves_end_the_game(table: Table) -> None:
    state = table.positions[-1][0].clone()
    for _ in range(MOST_DECISIONS):
        if state.to_act is None:
            return
        state.apply(state.default_move())
    raise Failed("Seats that have forfeited would play for ever. See `passive_moves`.")


def every_listed_move_applies_and_leaves_the_original_alone(table: Table) -> None:
    for state, _ in table.positions:
        before = wire(state.snapshot())
        for move in state.legal_moves():
            state.clone().apply(move)
        require_same(before, wire(state.snapshot()), "A move in a clone changed the original.")


def any_other_move_changes_nothing(table: Table) -> None:
    known = list(dict.fromkeys(table.moves))
    for state, _ in table.positions:
        before, legal = wire(state.snapshot()), list(state.legal_moves())
        for move in [None, 0, *(move for move in known if move not in legal)]:
            try:
                state.apply(move)  # type: ignore[arg-type]
            except IllegalMove:
                continue
            raise Failed(f"{move!r} is not listed, and was not refused.")
        require_same(before, wire(state.snapshot()), "A refused move changed the state.")
        require_same(legal, list(state.legal_moves()), "A refused move changed the legal ones.")


def a_seed_gives_one_game(table: Table) -> None:
    chancy = "One seed and the same moves gave two games. Take all luck from `Chance`."
    one, other = table.start(), table.start()
    for move in islice(decisions(table.game, one, "twice"), 50):
        require_same(one.snapshot(), other.snapshot(), chancy)
        require_same(list(one.legal_moves()), list(other.legal_moves()), chancy)
        other.apply(move)


def a_game_replays_exactly_whatever_its_clones_do(table: Table) -> None:
    parted = "Played again while its clones played on, the game went otherwise."
    state = table.start()
    for number, sent in enumerate(wire(table.moves)):
        if number % 25 == 0:
            play_on(table.game, state.clone())
        move = msgspec.convert(sent, table.game.move_type)
        require(move in state.legal_moves(), f"{parted} {move!r} was no longer legal.")
        state.apply(move)
    require_same(wire(state.snapshot()), wire(table.final.snapshot()), parted)
    require_same(state.outcome(), table.final.outcome(), parted)


def a_clone_has_the_same_future(table: Table) -> None:
    parted = "Cloned before each move, the game went otherwise."
    state = table.start()
    for move in table.moves:
        state = state.clone()
        require(move in state.legal_moves(), f"{parted} {move!r} was no longer legal.")
        state.apply(move)
    require_same(wire(state.snapshot()), wire(table.final.snapshot()), parted)


def a_view_does_not_change_as_play_goes_on(table: Table) -> None:
    for state, _ in table.positions[:12]:
        state = state.clone()
        view = state.snapshot()
        before = wire(view)
        play_on(table.game, state)
        require_same(before, wire(view), "`_view` hands out something that it should copy.")


def a_state_follows_its_version_of_the_rules(table: Table) -> None:
    game, state = table.game, table.positions[0][0]
    states = {"_set_up": state, "_imagine": game.imagine(state.view(state.to_act), "x")}
    for maker, made in states.items():
        require(
            len(game.rules_versions) == 1 or made.ruleset == game.ruleset,
            f"`{maker}` gave a state of version {made.ruleset.version}. Pass it `self.ruleset`.",
        )


def points_by_cause_add_up_to_the_scores(table: Table) -> None:
    state = table.start()
    events = state.all_events()
    # Each look may read all the events so far, so a long game is sampled.
    stride = 1 + len(table.moves) // 200
    for moves_left, move in zip(reversed(range(len(table.moves))), table.moves, strict=True):
        state.apply(move)
        events += state.all_events()
        if moves_left % stride == 0:
            points.checked(table.game, state, events)


CHECKS = [
    random_play_ends_with_short_lists_and_a_ranking,
    default_moves_end_the_game,
    every_listed_move_applies_and_leaves_the_original_alone,
    any_other_move_changes_nothing,
    a_seed_gives_one_game,
    a_game_replays_exactly_whatever_its_clones_do,
    a_clone_has_the_same_future,
    a_view_does_not_change_as_play_goes_on,
    a_state_follows_its_version_of_the_rules,
]
