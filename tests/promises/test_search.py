"""Under rules that were released, `search` makes the moves that it made then."""

from hashlib import sha256

import msgspec
import pytest

from engines import get_game
from engines.chance import Chance
from engines.house import HOUSE_BOTS
from engines.messages import Decide

# The rules' version, the table, and a digest of the moves, recorded with the release's own code.
RELEASED = [
    ("manhattan-project", 1, 2, {}, "64125226411e61de"),
    ("manifest", 1, 2, {}, "0ee1c624919d6d94"),
    ("manifest", 1, 3, {"mode": "expert"}, "144a1fc2e137a22b"),
    ("manila", 1, 2, {}, "bbf632bb79118e80"),
    ("manhattan-project", 2, 2, {}, "842ff41177c60ad6"),
    ("manifest", 2, 2, {}, "a8941bb13a543658"),
    ("manifest", 2, 3, {"mode": "expert"}, "bd1ac67ff0e6ffd8"),
    ("manila", 2, 2, {}, "2c2508399149ab3e"),
]
OF_FIRST_RULES = RELEASED[3]


def digest_of_play(game, state):
    chance, made = Chance("as released", "test"), []
    while state.to_act is not None:
        view, moves = state.view(state.to_act), list(state.legal_moves())
        bot = HOUSE_BOTS["greedy" if state.to_act else "search"]
        made.append(bot(game, Decide(1, view, [], moves, time_left_ms=10**9), chance))
        state.apply(made[-1])
    return sha256(msgspec.json.encode(made)).hexdigest()[:16]


@pytest.mark.parametrize(("game_id", "rules", "players", "options", "digest"), RELEASED)
def test_search_plays_as_it_did(game_id, rules, players, options, digest):
    game = get_game(game_id, rules)
    assert digest_of_play(game, game.start(players, "as released", options)) == digest


def test_a_search_that_asks_for_no_version_follows_the_rules_of_its_match():
    game_id, rules, players, options, digest = OF_FIRST_RULES
    state = get_game(game_id, rules).start(players, "as released", options)
    assert digest_of_play(get_game(game_id), state) == digest
