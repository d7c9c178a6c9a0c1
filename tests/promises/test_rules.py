"""Every version of the rules that was released still plays as it did."""

import json
from pathlib import Path

import pytest

from engines import get_game
from engines.chance import Chance
from tests.promises import played

TABLES = [
    json.loads(line)
    for file in sorted(Path(__file__).with_name("played").glob("*.jsonl"))
    for line in file.read_text().splitlines()
]


def name(table):
    parts = [table["game"], table["rules_version"], table["players"], *table["options"].values()]
    return "-".join(map(str, parts))


@pytest.mark.parametrize("table", TABLES, ids=name)
def test_the_seats_are_sent_what_they_were(table):
    game = get_game(table["game"], table["rules_version"])
    assert played.digest(game, table, table["moves"]) == table["digest"]


@pytest.mark.parametrize("table", TABLES, ids=name)
def test_greedy_plays_as_it_did_so_that_ratings_keep_their_meaning(table):
    game = get_game(table["game"], table["rules_version"])
    assert played.house_moves(game, table) == table["moves"]


@pytest.mark.parametrize("table", [table for table in TABLES if table["players"] == 3], ids=name)
def test_a_bot_that_asks_for_no_version_thinks_by_the_rules_of_its_match(table):
    newest, old = get_game(table["game"]), get_game(table["game"], table["rules_version"])
    state = played.start(old, table)
    for number, index in enumerate(table["moves"]):
        view, moves = state.view(state.to_act), state.legal_moves()
        if number % 10 == 0:
            guess = newest.imagine(view, "guess")
            assert (guess.view(state.to_act), list(guess.legal_moves())) == (view, list(moves))
            assert newest.evaluate(guess) == old.evaluate(guess)
            assert list(newest.shortlist(view, moves)) == list(old.shortlist(view, moves))
            assert len({game.greedy(view, moves, Chance("x", "y")) for game in (newest, old)}) == 1
        state.apply(moves[index])
