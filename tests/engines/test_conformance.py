"""What every game must satisfy, at every player count and with every option."""

import itertools
import json
import os
import random
import re
import subprocess
import sys
from importlib import import_module

import jsonschema
import msgspec
import pytest

from engines import IllegalMove, SetupError, game_ids, get_game
from engines.chance import Chance
from engines.records import ROUND_CAP, UNFINISHED, Played, PlayedInSecret, places_by
from tests.engines import record
from tests.engines.playing import decisions, option_sets, play_out

GAMES = [pytest.param(get_game(game_id), id=game_id) for game_id in game_ids()]
CAPPED_GAMES = [
    game for game in GAMES if "round_cap" in game.values[0].options_type.__struct_fields__
]
MOST_MOVES = 64


class Table:
    """One game, mostly played by `greedy`, with positions kept from all through it."""

    def __init__(self, game, players, options):
        self.game, self.players, self.options = game, players, options
        self.watchers = [None, *range(players)]
        self.final = self.start()
        steps = [(self.final.clone(), move) for move in decisions(game, self.final, "table", 0.7)]
        self.moves = [move for _, move in steps]
        self.positions = steps[:4] + random.Random(1).sample(steps, min(40, len(steps)))

    def start(self):
        return self.game.start(self.players, "conformance", self.options)


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(
            (game, players, options), id="-".join([game.id, str(players), *options.values()])
        )
        for game in map(get_game, game_ids())
        for players in game.player_counts
        for options in option_sets(game)
    ],
)
def table(request):
    return Table(*request.param)


def wire(value):
    return json.loads(msgspec.json.encode(value))


def is_a_move(event):
    return isinstance(event, Played | PlayedInSecret)


def scrambled(game, state, watcher, rng):
    """A twin that differs in what the watcher cannot see, made without `imagine`."""
    twin = state.clone()
    import_module(f"tests.engines.{game.id.replace('-', '_')}.support").scramble(twin, watcher, rng)
    twin._moves = None
    return twin


def test_random_play_ends_with_short_lists_and_a_ranking(table):
    state = table.start()
    assert state.outcome().reason == UNFINISHED
    for _ in decisions(table.game, state, "random"):
        moves = state.legal_moves()
        assert 0 < len(set(moves)) == len(moves) <= MOST_MOVES
    for ended in (state, table.final):
        outcome = ended.outcome()
        assert outcome.reason != UNFINISHED
        assert re.fullmatch(r"[a-z]+(-[a-z]+)*", outcome.reason)
        assert len(outcome.scores) == table.players
        assert outcome.places == places_by([-place for place in outcome.places])
        assert not ended.legal_moves()


def test_default_moves_end_the_game(table):
    state = table.positions[-1][0].clone()
    for _ in range(100_000):
        if state.to_act is None:
            break
        state.apply(state.default_move())
    assert state.to_act is None


def test_every_listed_move_applies_and_leaves_the_original_alone(table):
    for state, _ in table.positions:
        before = wire(state.snapshot())
        for move in state.legal_moves():
            state.clone().apply(move)
        assert wire(state.snapshot()) == before


def test_any_other_move_changes_nothing(table):
    known = list(dict.fromkeys(table.moves))
    for state, _ in table.positions:
        before, legal = wire(state.snapshot()), list(state.legal_moves())
        for move in [None, 0, *(move for move in known if move not in legal)]:
            with pytest.raises(IllegalMove):
                state.apply(move)
        assert (wire(state.snapshot()), list(state.legal_moves())) == (before, legal)


def test_a_game_replays_exactly_whatever_its_clones_do(table):
    state = table.start()
    for number, move in enumerate(wire(table.moves)):
        if number % 25 == 0:
            list(itertools.islice(decisions(table.game, state.clone(), "elsewhere"), 30))
        state.apply(msgspec.convert(move, table.game.move_type))
    assert wire(state.snapshot()) == wire(table.final.snapshot())
    assert state.outcome() == table.final.outcome()


def test_a_clone_has_the_same_future(table):
    state = table.start()
    for move in table.moves:
        state = state.clone()
        state.apply(move)
    assert wire(state.snapshot()) == wire(table.final.snapshot())


def test_a_view_does_not_change_as_play_goes_on(table):
    for state, _ in table.positions[:12]:
        state = state.clone()
        view = state.snapshot()
        before = wire(view)
        list(itertools.islice(decisions(table.game, state, "on"), 30))
        assert wire(view) == before


def test_secrets_leak_through_no_view_move_list_or_event(table):
    rng = random.Random(2)
    for (state, move), watcher in itertools.product(table.positions, table.watchers):
        real, twin = state.clone(), scrambled(table.game, state, watcher, rng)
        assert twin.view(watcher) == real.view(watcher)
        if watcher == real.to_act:
            assert list(twin.legal_moves()) == list(real.legal_moves())
        if move in twin.legal_moves():
            real.apply(move)
            twin.apply(move)
            # A step may turn a hidden card face up. Then it shows in both; a leak shows in one.
            same_events = twin.events(watcher) == real.events(watcher)
            assert same_events == (twin.view(watcher) == real.view(watcher)), (watcher, move)


def test_no_secret_decides_whether_a_question_is_asked(table):
    """The telling positions are rare, so this looks at a long run of decisions."""
    state, rng = table.start(), random.Random(4)
    for move in table.moves[:1000]:
        twin = scrambled(table.game, state, None, rng)
        state.apply(move)
        if move not in twin.legal_moves():
            continue
        twin.apply(move)
        # The two may part over a card turned up, but not over a move that only one made unasked.
        for ours, theirs in itertools.zip_longest(state.events(None), twin.events(None)):
            assert is_a_move(ours) == is_a_move(theirs), (move, ours, theirs)
            if ours != theirs:
                break


def test_scrambling_really_changes_the_game(table):
    state = table.positions[0][0]
    twin = scrambled(table.game, state, None, random.Random(3))
    endings = [play_out(table.game, start.clone(), "on").snapshot() for start in (state, twin)]
    assert endings[0] != endings[1]


def test_an_imagined_state_has_the_same_view_and_moves_and_plays_on(table):
    for number, (state, _) in enumerate(table.positions):
        view = state.view(state.to_act)
        for given in (view, wire(view)):
            imagined = table.game.imagine(given, seed=f"guess {number}")
            assert imagined.view(state.to_act) == view
            assert list(imagined.legal_moves()) == list(state.legal_moves())
        list(itertools.islice(decisions(table.game, imagined, "on"), 30))
    assert play_out(table.game, imagined, "on", 0.7).outcome().reason != UNFINISHED


def test_playing_an_imagined_state_leaves_the_view_alone(table):
    for state, _ in table.positions[:12]:
        view = state.view(state.to_act)
        list(itertools.islice(decisions(table.game, table.game.imagine(view, "x"), "on"), 30))
        assert view == state.view(state.to_act)


def test_greedy_and_evaluate_work_from_a_view_that_went_through_json(table):
    game = table.game
    for state, _ in table.positions:
        view, moves = state.view(state.to_act), state.legal_moves()
        decoded = msgspec.convert(wire(view), game.view_type)
        choices = {game.greedy(given, moves, Chance("x", "y")) for given in (view, decoded)}
        assert len(choices) == 1
        assert choices <= set(moves)
        assert len(game.evaluate(state)) == table.players


def test_everything_sent_fits_its_schema_and_has_a_line_of_text(table):
    schemas = {
        name: jsonschema.Draft202012Validator(schema)
        for name, schema in table.game.schemas().items()
    }
    for state, _ in table.positions[::8]:
        for view in (state.view(state.to_act), state.view(None), state.snapshot()):
            schemas["view"].validate(wire(view))
            msgspec.json.decode(msgspec.json.encode(view), type=table.game.view_type)
    state, samples = table.start(), {}
    for move in table.moves:
        for event in state.all_events() + state.events(None):
            assert event.text().strip()
            assert "\n" not in event.text()
            samples["event", event.type] = event
        samples["move", move.type] = move
        state.apply(move)
    for (kind, _), sample in samples.items():
        schemas[kind].validate(wire(sample))


@pytest.mark.parametrize("game", GAMES)
def test_components_fit_their_schema_and_survive_json(game):
    jsonschema.validate(wire(game.components), game.schemas()["components"])
    assert msgspec.convert(wire(game.components), type(game.components)) == game.components


@pytest.mark.parametrize("game", GAMES)
def test_a_wrong_set_up_is_refused_with_the_cause(game):
    with pytest.raises(SetupError, match="seats"):
        game.start(game.player_counts[-1] + 1, "x", {})
    with pytest.raises(SetupError, match="colour"):
        game.start(game.player_counts[0], "x", {"colour": "red"})
    with pytest.raises(SetupError, match="seat to act"):
        game.imagine(game.start(game.player_counts[0], "x", {}).view(None), "x")


@pytest.mark.parametrize("game", CAPPED_GAMES)
def test_a_round_cap_works_alike_in_every_game_that_has_one(game):
    players = game.player_counts[-1]
    state = play_out(game, game.start(players, "x", {"round_cap": "2"}), "x")
    assert (state.outcome().reason, state.turn) == (ROUND_CAP, 2 * players)
    for cap in (0, 10_001, "many"):
        with pytest.raises(SetupError, match="round_cap"):
            game.start(players, "x", {"round_cap": cap})


@pytest.mark.parametrize("game", GAMES)
def test_other_processes_with_other_hash_seeds_play_the_same_games(game):
    script = (
        "from engines import get_game; from tests.engines.record import fingerprints; "
        f"print(*fingerprints(get_game({game.id!r})))"
    )
    expected = record.fingerprints(game)
    for hash_seed in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        printed = subprocess.check_output([sys.executable, "-c", script], env=environment)
        assert printed.decode().split() == expected


@pytest.mark.parametrize("game", GAMES)
def test_the_recorded_game_still_reads_the_same(game):
    for each in map(game.under, game.rules_versions):
        recorded = record.record_path(each).read_text(encoding="utf-8")
        assert record.retell(each).splitlines() == recorded.splitlines()
