"""Greedy's short cuts: copies that share, and caches that outlive a game."""

import sys

import msgspec

from engines.chance import Chance
from engines.manila import greedy, grid
from engines.manila.moves import ChooseAction
from engines.manila.position import Prompt
from engines.manila.rules.prompts import PLAYS
from tests.engines.manila.support import SMALL, SMALL_EAST, ask, each_version, put_posts, table
from tests.engines.playing import decisions


def forget_everything():
    for name, module in list(sys.modules.items()):
        if name.startswith("engines.manila"):
            for thing in vars(module).values():
                if hasattr(thing, "cache_clear"):
                    thing.cache_clear()


def all_but_rivals(state):
    view = state.view(state.to_act)
    return msgspec.structs.replace(view, players=[view.players[state.to_act]])


@each_version
def test_a_choice_does_not_depend_on_what_is_remembered(game):
    state, chance, asked = game.start(3, "memory"), Chance("bots", "greedy"), []
    for _ in decisions(game, state, "memory", 0.8):
        view, moves = state.view(state.to_act), state.legal_moves()
        asked.append((view, moves, game.greedy(view, moves, chance)))
    for view, moves, choice in asked[::3]:
        forget_everything()
        assert game.greedy(view, moves, chance) == choice


@each_version
def test_a_trial_leaves_the_seat_and_the_table_alone(game):
    state = game.start(2, "trial")
    for move in decisions(game, state, "trial", 0.8):
        original = state.clone()
        trial = original.trial(state.to_act)
        PLAYS[type(move)](trial, trial.pending.pop(), move)
        assert all_but_rivals(original) == all_but_rivals(state)


@each_version
def test_weighing_a_field_that_finishes_an_island_gives_a_rival_no_points(game):
    state = table(game=game)
    put_posts(state, 0, SMALL)
    put_posts(state, 1, SMALL_EAST)
    state.action_space = ("field", "sandbags")
    before = ask(state, Prompt("action", 0, 2)).snapshot()
    assert greedy.choose(state, state.legal_moves()) == ChooseAction("field")
    assert state.snapshot() == before


@each_version
def test_each_post_space_leads_to_its_own_anchor(game):
    landscape = game.start(4, "anchors").landscape
    for anchor in landscape.anchor_list:
        assert landscape.anchors_of(grid.mask_of([anchor.post])) == grid.mask_of([anchor.cell])
