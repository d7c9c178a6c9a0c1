from engines.manila import events
from engines.manila.moves import SetCourse
from tests.engines.manila.support import (
    ROCK,
    SMALL,
    SMALL_EAST,
    SOUTH,
    WEST,
    act,
    destinations,
    of_type,
    put_field,
    put_posts,
    put_ship,
    sail,
    table,
)


def at_sea(cell):
    state = table()
    put_ship(state, 0, cell)
    return state


def posts(state, seat=0):
    return set(state.view(None).players[seat].posts)


def test_two_cubes_sail_to_the_frame_along_it_and_to_an_anchor():
    state = at_sea((7, 5))
    assert events.ActionBegan(0, "sail", 3) in act(state, "sail", 2)
    sail(state, "south", (7, 7))
    sail(state, "west_frame", (0, 2))
    assert posts(state) == set()
    sail(state, "east", (1, 2))
    assert (posts(state), state.pending[-1].ap) == ({WEST}, 0)


def test_a_move_is_any_distance_in_a_straight_line_until_land():
    assert destinations(at_sea((7, 5))) == {(7, 4), (7, 6), (7, 7), (5, 5), (6, 5), (8, 5), (9, 5)}


def test_from_the_frame_one_move_reaches_all_of_the_frame_or_turns_inward():
    state = at_sea((0, 2))
    frame = {(x, y) for x in range(14) for y in range(8) if x in (0, 13) or y in (0, 7)}
    assert destinations(state) == frame - {(0, 2), (1, 0)} | {(1, 2)}


def test_ships_are_passed_but_not_stopped_on():
    state = at_sea((7, 5))
    put_ship(state, 1, (8, 5))
    assert destinations(state) & {(8, 5), (9, 5)} == {(9, 5)}


def test_a_course_with_nowhere_to_stop_is_not_offered():
    state = at_sea((7, 5))
    put_ship(state, 1, (7, 4))
    act(state, "sail")
    assert SetCourse("own", "north") not in state.legal_moves()


def test_every_move_that_ends_on_a_vacant_anchor_builds_a_post():
    state = at_sea((0, 4))
    act(state, "sail")
    seen = sail(state, "east", (10, 4))
    assert posts(state) == {ROCK}
    seen += sail(state, "west", (9, 4))
    assert of_type(seen, events.PostBuilt) == [
        events.PostBuilt(0, ROCK, 2),
        events.PostBuilt(0, SOUTH, 0),
    ]


def test_an_anchor_that_has_a_post_gives_no_other():
    state = at_sea((0, 5))
    put_posts(state, 1, SMALL)
    act(state, "sail")
    sail(state, "east", (1, 5))
    assert (posts(state), posts(state, 1)) == (set(), {SMALL})


def test_a_player_may_have_several_posts_on_an_island():
    state = at_sea((0, 5))
    put_posts(state, 0, SMALL_EAST)
    act(state, "sail")
    sail(state, "east", (1, 5))
    assert posts(state) == {SMALL, SMALL_EAST}


def test_with_no_post_left_the_ship_only_stops():
    state = at_sea((0, 5))
    put_posts(state, 0, *[(x, y) for x in range(3, 9) for y in (2, 3)])
    act(state, "sail")
    assert not of_type(sail(state, "east", (1, 5)), events.PostBuilt)
    assert state.view(0).players[0].ships == {"own": (1, 5)}


def test_a_finished_island_takes_posts_but_does_not_score_again():
    state = at_sea((0, 4))
    put_field(state, (10, 6))
    act(state, "sail")
    sail(state, "east", (10, 4))
    assert (posts(state), state.seats[0].score) == ({ROCK}, 0)
