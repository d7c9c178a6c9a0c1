"""What holds all through seeded games, and agreement with the naive reference."""

import gzip
import json
import random
from collections import Counter

import msgspec
import pytest

from engines.chance import Chance
from engines.manila import GAME, events, grid
from engines.manila.names import ACTIONS
from engines.manila.scramble import scramble
from tests.engines.manila import reference
from tests.engines.manila.support import (
    destinations,
    each_version,
    of_type,
    placements,
    put_ship,
)
from tests.engines.playing import decisions, play_out


def check_cubes(view):
    cubes = Counter(sum(view.round_spaces, view.action_space + view.tower))
    assert cubes == dict.fromkeys(ACTIONS, 7)
    if view.phase == "round":
        assert view.actions
        assert 1 <= view.ap <= 7


def check_players(view):
    for player in view.players:
        assert len(player.posts) + player.posts_left == 12
        assert len(player.warehouses) == sum(player.warehouses_built.values())
        assert max(player.warehouses_built.values()) <= 3
        assert 0 <= player.sandbags <= player.storage == 2 + 2 * player.storage_tiles <= 10
        assert min(player.coins, player.fish, player.posts_left, *player.holding.values()) >= 0
    for plant, supply in view.plant_supply.items():
        assert 0 <= supply == 8 - sum(p.holding[plant] + p.columns[plant] for p in view.players)


def check_tiles(components, view, dealt, discarded):
    owned = [tile for player in view.players for tile in player.tiles]
    assert sorted([*owned, *sum(view.tile_slots, ()), *discarded]) == sorted(sum(dealt, ()))
    for seat, player in enumerate(view.players):
        owed = sum((prompt.kind, prompt.seat) == ("tile", seat) for prompt in view.prompts)
        assert len(player.tiles) + owed == sum(at <= player.track for at in components.track.paths)
        assert all(len(set(stack) & set(player.tiles)) <= 1 for stack in dealt)
    assert len(view.typhoon_tiles) == view.season - 1


def check_map(view, finished):
    covered = [cell for field in view.fields for cell in field.cells]
    assert len(set(covered)) == len(covered)
    assert all(view.map[y][x] in "#12345" for x, y in covered)
    laid = Counter(field.shape for field in view.fields)
    for shape, left in view.field_supply.items():
        assert 0 <= left == (4 if shape[-1] in "34" else 1) - laid[shape]
    for pieces, allowed in [
        ([p.warehouses for p in view.players], {field.cells[0] for field in view.fields}),
        ([p.posts for p in view.players], {anchor.post for anchor in view.anchors}),
        ([tuple(p.ships.values()) for p in view.players], reference.cells(view.map, ".")),
    ]:
        assert len(set(sum(pieces, ())) & allowed) == len(sum(pieces, ()))
    open_cells = reference.cells(view.map, "#12345") - set(covered)
    full = [island.id for island in view.islands if open_cells.isdisjoint(island.cells)]
    assert sorted(finished) == full == view.finished_islands


@each_version
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(("seed", "greedy_share"), [("a", 0), ("b", 0.9)])
def test_the_invariants_hold_after_every_move(game, players, seed, greedy_share):
    state = game.start(players, seed)
    dealt, scores, tracks, finished, discarded = state.slots.copy(), Counter(), Counter(), [], []

    typhoons = Counter(game.components.typhoon_tiles)

    def check():
        seen, view = state.all_events(), state.view(None)
        for event in of_type(seen, events.Scored):
            assert event.points > 0
            scores[event.seat] += event.points
        finished.extend(event.island for event in of_type(seen, events.IslandFinished))
        discarded.extend(sum((e.discarded for e in of_type(seen, events.SeasonBegan)), ()))
        for seat, player in enumerate(view.players):
            assert player.score == scores[seat]
            assert player.track >= tracks[seat]
            tracks[seat] = player.track
        assert Counter(state.typhoons + state.hidden_typhoons) == typhoons
        check_cubes(view)
        check_players(view)
        check_tiles(game.components, view, dealt, discarded)
        check_map(view, finished)

    for _ in decisions(game, state, seed, greedy_share):
        check()
    check()
    assert state.turn == players * (1 + 22)


@each_version
@pytest.mark.parametrize("players", [2, 3, 4])
def test_placement_agrees_with_the_naive_reference(game, players):
    state, rng, compared = game.start(players, "fields"), random.Random(players), 0
    for number, _ in enumerate(decisions(game, state, "fields", 0.9)):
        if number % 16 == 8:
            ap = rng.choice([1, 2, 3, 3])
            offered = set(map(frozenset, placements(state.clone(), ap)))
            assert offered == reference.placements(state.view(0), 0, ap, game.components.shapes)
            compared += len(offered)
    assert compared > 100


@each_version
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("diagonal", [False, True])
def test_sailing_agrees_with_the_naive_reference(game, players, diagonal):
    rng = random.Random(players)
    state = game.start(players, f"sailing {diagonal}")
    state.seats[0].tiles = ("diagonal_sailing",) * diagonal
    rows = state.view(0).map
    water = sorted(reference.cells(rows, "."))
    for start in [(0, 0), (1, 0), (0, 1), water[-1], *rng.sample(water, 60)]:
        expected = reference.one_move(rows, start, diagonal) - {start}
        blocked = rng.choice(sorted(expected))
        put_ship(state, 0, start)
        put_ship(state, 1, blocked)
        assert destinations(state) == expected - {blocked}
        spread = state.landscape.one_move_from(grid.mask_of([start]), diagonal)
        assert set(grid.cells_in(spread)) == expected | {start}


@each_version
def test_no_move_affects_the_tower(game):
    def throws(moves_seed):
        state, seen = game.start(3, "tower"), []
        for _ in decisions(game, state, moves_seed):
            seen += of_type(state.all_events(), events.CubesThrown)
        return seen

    assert throws("one way") == throws("another")


@each_version
def test_imagining_guesses_the_unseen_typhoon_tiles_and_the_towers_luck(game):
    state = game.start(2, "hidden")
    while state.season == 1:
        state.apply(state.default_move())
    guesses = [game.imagine(state.view(state.to_act), str(seed)) for seed in range(12)]
    orders = {state.hidden_typhoons, state.hidden_typhoons[::-1]}
    assert {guess.hidden_typhoons for guess in guesses} == orders
    assert len({guess.tower_chance.below(10**9) for guess in guesses}) == 12


@each_version
def test_evaluate_does_not_peek_at_what_is_hidden(game):
    state, rng = game.start(3, "peek"), random.Random(1)
    for _ in decisions(game, state, "peek"):
        twin = state.clone()
        scramble(twin, None, rng)
        assert game.evaluate(twin) == game.evaluate(state)


@each_version
def test_evaluate_counts_prospects_and_ends_as_the_score(game):
    state = game.start(2, "prospects")
    while state.round == 0:
        state.apply(state.default_move())
    for goods in ("coins", "fish", "sandbags", "storage_tiles", "track"):
        richer = state.clone()
        setattr(richer.seats[0], goods, 2)
        assert game.evaluate(richer)[0] > game.evaluate(state)[0], goods
    assert game.evaluate(play_out(game, state, "on")) == state.outcome().scores


def test_a_games_snapshots_hold_only_small_numbers_and_pack_well_under_100_kb():
    state, snapshots = GAME.start(4, "size"), {}
    for _ in decisions(GAME, state, "size", 1):
        snapshots.setdefault(state.turn, msgspec.json.encode(state.snapshot()))
    numbers = []
    json.loads(snapshots[state.turn], parse_int=lambda text: numbers.append(int(text)))
    assert 0 <= min(numbers) <= max(numbers) < 1000
    assert len(gzip.compress(b"\n".join(snapshots.values()))) < 50_000


@each_version
@pytest.mark.parametrize("players", [2, 3, 4])
def test_greedy_beats_random_play(game, players):
    for seat in range(players):
        state, chance = game.start(players, f"match {seat}"), Chance("bots", str(seat))
        while state.to_act is not None:
            moves, view = state.legal_moves(), state.view(state.to_act)
            greedy = state.to_act == seat
            state.apply(game.greedy(view, moves, chance) if greedy else chance.choice(moves))
        assert state.outcome().places[seat] == 1
