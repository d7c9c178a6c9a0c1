"""The cube tower, the choice of action, and the course of the rounds."""

from collections import Counter

from engines.chance import Chance
from engines.manila import GAME, events
from engines.manila.components import Tower
from engines.manila.moves import STOP, Boost, ChooseAction
from engines.manila.names import ACTIONS
from engines.manila.position import Prompt
from engines.manila.rules.tower import throw
from engines.records import Played
from tests.engines.manila.support import act, ask, of_type, play, table
from tests.engines.playing import Rigged

ODDS = GAME.components.tower
# The draws for a held cube, for a thrown one, and for the side that a cube falls to.
FALLS, STAYS = 0, 1
STICKS, DROPS = 0, 1
PLAIN, MARKED = 0, 1


def next_round(cubes, *sides):
    """Round 2 at two seats, with `cubes` thrown and falling to `sides`."""
    state = table()
    state.round_spaces[1], state.round_spaces[2] = cubes, ("sail",)
    state.tower_chance = Rigged(*[DROPS] * len(cubes), *sides)
    state.turns_begun = 2
    return ask(state)


def test_the_fuller_side_gives_the_actions_and_the_other_joins_the_next_round_space():
    view = next_round(("fish", "manila", "trade"), MARKED, PLAIN, MARKED).view(None)
    assert view.action_space == ("fish", "trade")
    assert view.round_spaces[1:3] == [(), ("manila", "sail")]


def test_cubes_stick_in_the_tower_and_fall_in_later_throws():
    chance = Rigged(FALLS, STAYS, STICKS, DROPS, PLAIN, PLAIN)
    result = throw(("fish", "sail"), ("field", "trade"), ODDS, chance)
    assert result == (("field", "sail"), (), ("fish", "trade"), 0)


def test_on_equal_sides_only_the_marked_side_is_thrown_again():
    chance = Rigged(DROPS, DROPS, PLAIN, MARKED, DROPS, PLAIN)
    assert throw(("fish", "sail"), (), ODDS, chance) == (("fish", "sail"), (), (), 1)
    assert chance.draws == []


def test_after_eight_rethrows_the_unmarked_side_wins():
    chance = Rigged(DROPS, DROPS, PLAIN, MARKED, *[DROPS, MARKED] * 8)
    assert throw(("fish", "sail"), (), ODDS, chance) == (("fish",), ("sail",), (), 8)


def test_a_tower_that_lets_nothing_out_still_gives_one_cube():
    jammed = Tower(falls_one_in=1000, sticks_one_in=1)
    result = throw(("fish", "fish"), (), jammed, Chance("x", "tower"))
    assert result == (("fish",), (), ("fish",), 8)


def test_a_third_of_held_cubes_fall_and_a_fifth_of_thrown_ones_stick():
    result = throw(("fish",) * 3000, ("sail",) * 3000, ODDS, Chance("x", "tower"))
    held = Counter(result.held)
    assert abs(held["fish"] - 600) < 70
    assert abs(held["sail"] - 2000) < 80
    assert len(result.fuller_side) - len(result.other_side) < 200


def test_three_white_cubes_give_every_player_3_ap_for_any_colour_present():
    cubes = ("fish", "fish", "fish", "manila", "sandbags", "sandbags", "trade")
    state = next_round(cubes, *[PLAIN] * 7)
    for _ in range(2):
        offered = {move.action for move in state.legal_moves()}
        assert offered == {"fish", "sandbags", "trade", "manila"}
        assert state.view(None).ap == 3
        seat = state.to_act
        assert events.ActionBegan(seat, "trade", 3) in play(
            state, ChooseAction("trade"), Boost(0, 0), STOP
        )


def test_action_cubes_go_back_to_the_space_they_were_thrown_from():
    assert next_round(("fish",), PLAIN).round_spaces[0] == tuple(sorted(ACTIONS))


def test_round_space_7_passes_cubes_on_to_space_1():
    state = table()
    state.round, state.turns_begun = 6, 2
    state.round_spaces[0], state.round_spaces[6] = (), ("fish", "fish", "sail")
    state.tower_chance = Rigged(DROPS, DROPS, DROPS, PLAIN, PLAIN, MARKED)
    assert ask(state).round_spaces[0] == ("sail",)


def test_each_coin_boosts_by_one_ap_up_to_two():
    state = table(coins=5)
    play(state, ChooseAction("fish"))
    assert list(state.legal_moves()) == [Boost(0, 0), Boost(1, 0), Boost(2, 0)]
    play(state, Boost(2, 0))
    assert (state.seats[0].coins, state.seats[0].fish) == (3, 1 + 3)


def test_a_boost_needs_the_coins():
    state = table(coins=1, fish=5)
    play(state, ChooseAction("fish"))
    assert list(state.legal_moves()) == [Boost(0, 0), Boost(1, 0)]


def test_an_action_that_can_do_nothing_may_still_be_chosen():
    state = table(coins=0)
    assert Played(0, STOP) in act(state, "warehouse", 3)
    assert state.to_act == 1


def test_ap_may_be_given_up():
    for kind in ("sail", "trade", "manila"):
        state = ask(table(), Prompt(kind, 0, 3))
        play(state, STOP)
        assert state.to_act == 1


def test_everyone_acts_once_in_each_of_22_rounds_and_the_figure_moves_one_seat_a_round():
    state = GAME.start(3, "x")
    first, seen = state.to_act, []
    while state.to_act is not None:
        seen += play(state, state.default_move())
    order = [event.seat for event in of_type(seen, events.ActionBegan)]
    assert order == [(first + done + step) % 3 for done in range(22) for step in range(3)]
    marks = of_type(seen, (events.CubesThrown, events.BonusRoundBegan, events.TyphoonStruck))
    season = ["cubes_thrown"] * 7
    assert [event.type for event in marks] == [
        *[*season, "typhoon_struck"] * 2,
        *[*season, "bonus_round_began", "typhoon_struck"],
    ]


def test_the_bonus_round_offers_any_action_at_1_ap_with_a_boost():
    state = table(coins=2)
    state.round, state.turns_begun, state.first_player = 21, 2, 1
    view = ask(state).view(0)
    assert (view.actions, view.ap, view.action_space, view.season) == (list(ACTIONS), 1, (), 3)
    assert [move.action for move in state.legal_moves()] == list(ACTIONS)
    assert events.ActionBegan(0, "fish", 3) in play(state, ChooseAction("fish"), Boost(2, 0))
