"""Greedy's short cuts: prices, copies that share, and caches that outlive a game."""

import sys

import msgspec
import pytest

from benchmarks import fit_manila
from engines.chance import Chance
from engines.manila import GAME, greedy, grid
from engines.manila.corrections import COUNTED, counts
from engines.manila.moves import STOP, Boost, ChooseAction, LosePost, MovePlants, SellFish, TakeTile
from engines.manila.position import Prompt
from engines.manila.prices import Prices
from engines.manila.prospects import Outlook
from engines.manila.rules.prompts import PLAYS
from engines.memo import Memo
from tests.engines.manila.support import (
    SMALL,
    SMALL_EAST,
    WEST,
    ask,
    by_plant,
    each_version,
    put_posts,
    put_ship,
    table,
)
from tests.engines.playing import decisions


def forget_everything():
    for name, module in list(sys.modules.items()):
        if name.startswith("engines.manila"):
            for thing in vars(module).values():
                if hasattr(thing, "cache_clear"):
                    thing.cache_clear()
                elif isinstance(thing, Memo):
                    thing.clear()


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


def choice(state, prompt):
    ask(state, prompt)
    return GAME.greedy(state.view(0), state.legal_moves(), Chance("bots", "greedy"))


@pytest.mark.parametrize("tiles", [(), ("sandbag_points",), ("fish_points", "fish_as_coins")])
@pytest.mark.parametrize("action", ["fish", "sandbags"])
def test_goods_are_priced_at_what_they_add_to_the_estimate(action, tiles):
    state = table(tiles=tiles, storage_tiles=2)
    state.round = 9
    outlook, prices = Outlook(state, 0), Prices(state, 0)
    state.pending = []
    after = state.clone()
    PLAYS[Boost](after, Prompt("boost", 0, 3, action=action), Boost(0, 0))
    gain = outlook.prospects(after) - outlook.prospects(state)
    assert gain > 0
    assert prices._worths(action, range(3, 4)) == [pytest.approx(gain)]


@pytest.mark.parametrize(
    ("holdings", "boost"),
    [({"coins": 2}, Boost(2, 0)), ({"coins": 1, "tiles": ("fish_as_coins",)}, Boost(1, 1))],
)
def test_it_buys_the_ap_for_a_field_that_is_worth_them(holdings, boost):
    state = table(rows=("......", ".<1#3.", "......"), **holdings)
    put_posts(state, 0, (2, 2))
    assert choice(state, Prompt("field", 0, 0, boost_left=2)) == boost


def test_it_buys_no_ap_for_a_field_that_gains_nothing_by_them():
    state = table(coins=2)
    put_posts(state, 0, WEST)
    state.round = 21
    assert choice(state, Prompt("field", 0, 0, boost_left=2)) == STOP


@pytest.mark.parametrize(("posts", "move"), [([], Boost(1, 0)), ([(2, 1)], STOP)])
def test_it_pays_to_sail_on_only_for_a_new_island(posts, move):
    state = table(rows=(".<1##.", "...v..", "......"), coins=2)
    put_posts(state, 0, *posts)
    put_ship(state, 0, (4, 4))
    assert choice(state, Prompt("sail", 0, 0, boost_left=2)) == move


def test_it_sells_fish_for_the_coin_and_then_moves_the_plants_that_make_a_set():
    plants = {"holding": by_plant(0, 2, 0, 1, 1), "columns": by_plant(1, 1, 1, 0, 0)}
    state = table(coins=0, fish=2, **plants)
    assert choice(state, Prompt("trade", 0, 2)) == SellFish(2)
    state.apply(SellFish(2))
    assert choice(state, Prompt("trade", 0, 1)) == MovePlants(("coffee", "sugarcane"), "coin")


@pytest.mark.parametrize("tiles", [("warehouse_ap", "sail_ap"), ("fill_storage", "six_coins")])
def test_it_takes_the_better_tile(tiles):
    state = table()
    state.slots[0] = tiles
    assert choice(state, Prompt("tile", 0, slot=0)) == TakeTile(tiles[1])


def test_a_flood_takes_a_post_that_it_has_a_second_of():
    state = table()
    put_posts(state, 0, WEST, SMALL, SMALL_EAST)
    assert choice(state, Prompt("lose_post", 0)) in (LosePost(SMALL), LosePost(SMALL_EAST))


def test_the_fit_gives_a_correction_for_all_that_is_counted():
    counted, _ = fit_manila.fit(games=2)
    assert list(counted) == list(COUNTED) == list(counts(table(), 0))
    assert any(map(any, counted.values()))
