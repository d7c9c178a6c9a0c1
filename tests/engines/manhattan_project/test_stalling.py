"""The limit on Place turns, the stalled ending, and the bots that try them."""

import msgspec
import pytest

from benchmarks.balance_manhattan_project import winner
from engines.chance import Chance
from engines.manhattan_project import GAME
from engines.manhattan_project import events as e
from engines.manhattan_project import moves as m
from tests.engines.manhattan_project.exploits import EXPLOITS, house_bot, play_table
from tests.engines.manhattan_project.support import (
    V1,
    V2,
    can_use,
    give,
    go,
    idle_turn,
    play,
    position,
    stand,
    work,
)


def in_round(number, players=2, game=GAME, **first_nation):
    """Seat 0's turn in a game in which nothing has advanced yet."""
    state = position(players, game, **first_nation)
    state.turn += (number - 1) * players
    return state


def finish_turn(state):
    turn = state.turn
    while state.to_act is not None and state.turn == turn:
        state.apply(state.default_move())


def play_by_default(state):
    while state.to_act is not None:
        state.apply(state.default_move())
    return state


@pytest.mark.parametrize(("game", "must_retrieve"), [(V1, False), (V2, True)])
def test_eight_place_turns_in_a_row_force_a_retrieval_but_not_under_version_1(game, must_retrieve):
    state = position(2, game, workers="LLLLEEEESS")
    for _ in range(8):
        idle_turn(state)
        finish_turn(state)
    assert (list(state.legal_moves()) == [m.RETRIEVE]) == must_retrieve
    state.apply(m.RETRIEVE)
    finish_turn(state)
    assert can_use(state, "construction")


def test_the_eighth_place_turn_is_played_out_in_full():
    state = position(place_streak=7, buildings=["mine-1"])
    work(state, "mine-middle")
    assert can_use(state, "mine-1")


def test_a_seat_that_placed_only_contractors_must_retrieve_too():
    state = position(workers="LLLLl", place_streak=8)
    stand(state, "design-bomb", 0, "es")
    assert list(state.legal_moves()) == [m.RETRIEVE]
    state.apply(m.RETRIEVE)
    assert e.WorkersReturned(permanent=(0, 0), contractors=3) in state.events(None)


def test_a_forced_retrieval_may_bring_nobody_back():
    state = position(place_streak=8)
    state.apply(m.RETRIEVE)
    assert "Workers return: none." in [event.text() for event in state.all_events()]


def test_a_promised_strike_does_not_put_off_the_retrieval():
    state = position(3)
    give(state, 1, place_streak=8)
    go(state, "air-strike-left")
    play(state, m.OfferJointStrike(1, 2), m.ACCEPT)
    finish_turn(state)
    assert e.Released(1, 2) in state.events(None)
    assert list(state.legal_moves()) == [m.RETRIEVE]


@pytest.mark.parametrize(
    ("game", "rounds", "reason", "places"),
    [(V1, 200, "round-cap", [1, 2, 2]), (V2, 21, "stalled", [1, 1, 1])],
)
def test_a_lead_and_twenty_idle_rounds_are_a_draw_but_won_version_1(game, rounds, reason, places):
    state = play_by_default(position(3, game, bombs=["U15"]))
    assert (state.turn, state.outcome().reason) == (3 * rounds, reason)
    assert (state.outcome().places, state.outcome().scores) == (places, [30, 0, 0])
    assert game.evaluate(state) == ([30, 0, 0] if game is V1 else [0, 0, 0])


def test_a_stall_reaches_the_seats_in_terms_that_the_first_sdk_knows():
    state = play_by_default(position())
    ending = state.events(0)[-1]
    assert msgspec.to_builtins(ending) == {
        "type": "game_ended",
        "reason": "round-cap",
        "stalled": True,
    }
    assert "stalled" in ending.text()
    assert state.view(0).ending == "round-cap"


def test_the_last_seat_of_the_twentieth_round_can_still_save_the_game():
    state = in_round(20)
    give(state, 1, workers="LLLLS", yellowcake=2)
    idle_turn(state)
    assert state.outcome().reason == "unfinished"
    work(state, "reactor")
    assert play_by_default(state).round == 40


@pytest.mark.parametrize(
    ("nation", "moves", "last_round"),
    [
        pytest.param({}, [m.UseSpace("enrichment"), 0], 30, id="uranium"),
        pytest.param({}, [m.UseSpace("design-bomb"), 0], 30, id="a draft"),
        pytest.param({"uranium": 3, "hand": ["U01"]}, [m.BuildBomb("U01")], 30, id="a bomb"),
        pytest.param({}, [m.UseSpace("design-bomb"), m.DECLINE], 20, id="a declined draft"),
        pytest.param({}, [m.UseSpace("reactor"), m.DECLINE], 20, id="declined fuel"),
        pytest.param({"plutonium": 8}, [m.UseSpace("reactor"), 0], 20, id="a full track"),
        pytest.param({"fuel_record": 1}, [m.UseSpace("reactor"), 0], 20, id="fuel made good"),
        pytest.param({}, [m.UseSpace("mine-right"), 0], 20, id="yellowcake"),
    ],
)
def test_only_fuel_drafts_and_points_put_off_the_stall(nation, moves, last_round):
    state = in_round(10, workers="ES", yellowcake=2, **nation)
    for move in moves:
        state.apply(move or state.legal_moves()[0])
    assert play_by_default(state).round == last_round


def test_a_bomb_starts_the_fuel_record_afresh():
    state = position(workers="S", uranium=4, plutonium=1, hand=["U01"])
    go(state, "U01")
    assert state.view(0).nations[0].fuel_record == 2


def test_burning_uranium_and_making_it_again_does_not_keep_a_game_alive():
    """A bot that always takes the first move falls into that loop."""
    end = play_table(V2, [lambda view, moves, chance: moves[0]] * 2, "0")
    assert end.outcome().reason == "stalled"


def test_an_imagined_game_stalls_when_the_real_one_does():
    state = in_round(30, place_streak=8)
    state.last_advance = 12
    guess = GAME.imagine(state.view(0), "guess")
    assert list(guess.legal_moves()) == [m.RETRIEVE]
    assert play_by_default(guess).round == 32


def test_an_unfinished_game_still_ranks_by_points():
    assert position(bombs=["U01"]).outcome().places == [1, 2]


def test_the_staller_wins_version_1_without_the_goal_and_loses_version_2():
    bots = [EXPLOITS["staller"], GAME.greedy]
    seeds = [f"exploit {number}" for number in range(4)]
    old, new = ([play_table(game, bots, seed) for seed in seeds] for game in (V1, V2))
    assert {end.outcome().reason for end in old} == {"round-cap"}
    assert any(winner(end) == 0 for end in old)
    assert {(end.outcome().reason, winner(end)) for end in new} == {("goal", 1)}
    assert max(end.round for end in new) < 80


def test_search_beats_the_staller():
    end = play_table(V2, [EXPLOITS["staller"], house_bot("search")], "search")
    assert (end.outcome().reason, winner(end)) == ("goal", 1)


@pytest.mark.parametrize("name", EXPLOITS)
def test_no_exploit_keeps_greedy_from_finishing_the_game(name):
    assert play_table(V2, [EXPLOITS[name], GAME.greedy], name).outcome().reason == "goal"


@pytest.mark.parametrize("players", [3, 4, 5])
def test_greedy_wins_alone_against_a_table_of_wreckers(players):
    end = play_table(V2, [GAME.greedy] + [EXPLOITS["wrecker"]] * (players - 1), "wreckers")
    assert (end.outcome().reason, winner(end)) == ("goal", 0)


def test_a_forfeited_seat_gives_up_its_blocks_at_once():
    state = position()
    stand(state, "design-bomb", 0, "ES")
    state.apply(state.default_move())
    assert not state.board


def choices(state):
    """What greedy plays, and all that search would consider. The newest game thinks for both."""
    view, moves = state.view(state.to_act), state.legal_moves()
    return {GAME.greedy(view, moves, Chance("a", "test")), *GAME.shortlist(view, moves)}


@pytest.mark.parametrize("game", [V1, V2])
def test_with_no_design_the_house_bots_keep_a_crew_for_the_blocked_space(game):
    state = position(2, game, workers="LLES", yellowcake=2)
    stand(state, "design-bomb", 1, "ES")
    assert (m.UseSpace("reactor") in choices(state)) == (game is V1)


@pytest.mark.parametrize("game", [V1, V2])
def test_with_no_design_the_house_bots_fetch_the_crew_and_then_take_the_space(game):
    state = position(2, game, workers="LLLLE")
    stand(state, "reactor", 0, "S")
    stand(state, "design-bomb", 1, "ES")
    assert (choices(state) == {m.RETRIEVE}) == (game is V2)
    play(state, m.RETRIEVE, m.RETRIEVE)
    assert (choices(state) == {m.UseSpace("design-bomb")}) == (game is V2)


@pytest.mark.parametrize(("number", "urgent"), [(10, False), (11, True)])
def test_the_house_bots_make_fuel_once_a_stall_is_half_way_there(number, urgent):
    state = in_round(number, workers="LLLLS", yellowcake=2, money=0, hand=["U15"])
    assert (choices(state) == {m.UseSpace("reactor")}) == urgent


@pytest.mark.parametrize(
    ("streak", "owned", "buys"), [(5, [], True), (4, [], False), (5, ["reactor-2"], False)]
)
def test_the_house_bots_buy_a_reactor_if_a_squatter_holds_the_only_one(streak, owned, buys):
    state = position(hand=["P01"], buildings=owned)
    state.market = ("mine-7", "enrichment-5", "factory-6", "reactor-6")
    give(state, 1, place_streak=streak)
    stand(state, "reactor", 1, "S")
    assert (choices(state) == {m.UseSpace("construction")}) == buys
    go(state, "construction")
    assert (choices(state) == {m.Buy("reactor-6", 7)}) == buys
