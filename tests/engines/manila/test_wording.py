"""The words that a person reads: moves, questions and the ending."""

import re
from typing import get_args

import pytest

from engines import telling
from engines.manila import GAME, events, labels, moves
from engines.manila.names import TILE_NAMES
from engines.manila.position import Prompt, PromptKind
from tests.engines.manila.prompts import random_positions
from tests.engines.manila.support import WEST, ask, put_posts, table

VERBS = {"Start", "Choose", "Pay", "Do", "Steer", "Sail", "Place", "Take", "Hold", "Lay", "Build"}
VERBS |= {"Sell", "Copy", "Bring", "Launch", "Land", "Move", "Give"}
RAW = re.compile(r"[_#{}\[]|\(\d|island \d|None|False")


def test_every_prompt_has_a_question_and_buttons_that_differ():
    kinds = set()
    for players in GAME.player_counts:
        for state in random_positions(players, "words"):
            asked = telling.asked(GAME, state)
            buttons = [offer.text for offer in asked.moves]
            assert len(set(buttons)) == len(buttons)
            assert {button.split()[0] for button in buttons} <= VERBS
            assert "?" in asked.question and "you" in asked.question
            for text in (asked.question, *buttons, *(e.text() for e in state.all_events())):
                assert not RAW.search(text), text
            kinds.add(state.pending[-1].kind)
    assert kinds == set(get_args(PromptKind))


@pytest.mark.parametrize(
    ("record", "text"),
    [
        (moves.SailTo((8, 4)), "sails to I5"),
        (moves.SailTo((27, 0)), "sails to AB1"),
        (moves.SetCourse("black", "west_frame"), "steers the black ship for the west edge"),
        (moves.ChooseIsland(7), "will place a field on Daram"),
        (moves.ChooseIsland(40), "will place a field on Isle 41"),
        (moves.ChooseShape("L4"), "takes the 4-cell L field"),
        (moves.ChooseOrientation((".#", ".#", "##")), "holds it upright, heavy to the south-east"),
        (moves.ChooseOrientation((".##", "##.")), "holds it across, rising eastward"),
        (
            moves.MovePlants(("coffee", "coffee"), "coin"),
            "pays a coin to put 2 coffee in its column",
        ),
        (moves.TakeTile("fish_ap"), "takes the tile “Fish +2”"),
        (events.PostBuilt(1, (2, 2), 0), "Seat 1 builds a trading post on Apo, at C3."),
    ],
)
def test_records_use_the_names_on_the_board(record, text):
    assert record.text() == text


def test_every_tile_and_every_lie_of_a_shape_has_a_name_of_its_own():
    assert len({labels.TILE_TITLES[tile] for tile in TILE_NAMES}) == len(TILE_NAMES)
    for shape in GAME.components.field_shapes.values():
        names = {labels.lie_label(way.rows) for way in shape.orientations}
        assert len(names) == len(shape.orientations), shape.name


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        (Prompt("manila", 0, 3), "You have 3 AP. Your next tile is 2 steps away."),
        (Prompt("sail", 0, 0, boost_left=1), "no AP left. Will you pay for up to 1 more"),
        (Prompt("shape", 0, 2, island=0), "on Apo? You have 2 AP"),
        (Prompt("field", 0, 3, large_only=True), "your large field"),
    ],
)
def test_a_question_gives_the_figures_that_bear_on_it(prompt, words):
    state = table()
    put_posts(state, 0, WEST)
    assert words in telling.asked(GAME, ask(state, prompt)).question


@pytest.mark.parametrize(
    ("scores", "steps", "tie"),
    [
        ((9, 8), (1, 1), ""),
        (
            (9, 9),
            (2, 5),
            " The pawn further along the Manila track wins the tie at 9 points: "
            "seat 1 is on step 5, seat 0 is on step 2.",
        ),
        (
            (9, 9),
            (4, 4),
            " The Manila track did not break the tie at 9 points: each pawn is on step 4.",
        ),
    ],
)
def test_the_ending_names_the_tie_break(scores, steps, tie):
    state = table()
    for player, score, step in zip(state.seats, scores, steps, strict=True):
        player.score, player.track = score, step
    ending = "The game ended with the final scoring, after the third typhoon."
    assert GAME.ending_text(state) == ending + tie
