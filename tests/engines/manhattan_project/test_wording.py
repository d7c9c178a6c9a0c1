"""What a person reads: names, buttons, questions and endings."""

import re
from typing import get_args

import pytest

from engines.manhattan_project import GAME
from engines.manhattan_project import moves as m
from engines.manhattan_project.components import Goods
from engines.manhattan_project.names import name_of
from engines.manhattan_project.position import Decision
from engines.manhattan_project.rules import scoring
from engines.telling import as_command, asked
from tests.engines.manhattan_project.support import (
    V1,
    V2,
    give,
    go,
    idle_turn,
    play,
    position,
    wander,
    work,
)

RAW_ID = re.compile(r"\b[UP]\d\d\b|[a-z]-[a-z\d]|_|None")
BUTTONS = {
    m.TakeBonus("engineer"): "Start with a permanent engineer",
    m.RETRIEVE: "Retrieve workers",
    m.UseSpace("mine-middle"): "Go to Shared Mine",
    m.UseBuilding("mine-4"): "Use Mine 4",
    m.BuildBomb("P07"): "Build the Plutonium 7 bomb",
    m.LoadBomb("U11"): "Load the Uranium 11 bomb",
    m.TestBomb("P10"): "Test the Plutonium 10 bomb",
    m.END_TURN: "End the turn",
    m.Assign("laborer", contractor=True): "Place a contract laborer",
    m.Pay(Goods(uranium=1)): "Pay with 1 uranium",
    m.Take(Goods(money=2, fighters=1)): "Take $2 and 1 fighter",
    m.DECLINE: "Decline the action",
    m.Recruit("laborer", 1, 2): "Recruit 1 permanent laborer and 2 contract laborers",
    m.Buy("reactor-2", 0): "Buy Reactor 2 for free",
    m.OfferTruce(1): "Offer seat 1 a truce",
    m.OfferJointStrike(1, 2): "Offer seat 1 a joint strike on seat 2",
    m.ACCEPT: "Accept the offer",
    m.REJECT: "Reject the offer",
    m.FighterAttack(1, "bomber"): "Shoot down one of seat 1's bombers",
    m.BombingRun(1, "mine-4"): "Bomb seat 1's Mine 4",
    m.Repair("mine-4", 3): "Repair Mine 4 for $3",
    m.DONE_STRIKING: "Make no more strikes",
    m.DraftBomb("U01"): "Keep the Uranium 1 design",
}


def question(state):
    return asked(GAME, state).question


def test_every_site_has_a_name_of_its_own():
    sites = GAME.catalogue.sites
    assert len({name_of(site) for site in sites}) == len(sites)


def test_every_kind_of_move_makes_a_button():
    assert {type(move) for move in BUTTONS} == set(GAME.move_types)
    assert {move: as_command(move, 0) for move in BUTTONS} == BUTTONS


def test_whole_games_are_told_without_ids_and_no_two_buttons_are_alike():
    decisions = set()
    for players in (3, 5):
        for state in wander(players, "wording"):
            asking = asked(GAME, state)
            buttons = [offer.text for offer in asking.moves]
            assert len(set(buttons)) == len(buttons)
            told = [event.text() for event in state.all_events()]
            assert not RAW_ID.search(" ".join([asking.question, *buttons, *told]))
            assert "you" in asking.question.lower()
            decisions.add(state.decision)
    assert decisions >= set(get_args(Decision)) - {"pay"}


def test_a_turn_s_question_names_only_what_is_open():
    state = position(buildings=["mine-1"])
    assert question(state) == (
        "You may go to one space of the main board, or use one of your buildings."
    )
    work(state, "mine-middle")
    assert question(state) == "You may use one of your buildings, or end your turn."
    work(state, "mine-1")
    assert question(state) == "You can do nothing more this turn."


@pytest.mark.parametrize(
    ("nation", "reason"),
    [({"place_streak": 8}, "After 8 Place turns in a row"), ({"workers": ""}, "You have no work")],
)
def test_a_forced_retrieval_says_why(nation, reason):
    assert question(position(**nation)).startswith(reason)


def test_the_steps_of_an_action_name_its_site():
    state = position(buildings=["reactor-5"], workers="SSss", uranium=1, yellowcake=4)
    play(state, m.UseBuilding("reactor-5"))
    assert question(state) == "Reactor 5 needs a scientist, then 1 more. Which do you send?"
    play(state, *[m.Assign("scientist", contractor=False)] * 2)
    assert question(state) == "How do you pay for Reactor 5?"


def test_an_offer_is_spelt_out_and_so_is_the_promise():
    state = position(3)
    go(state, "air-strike-left")
    play(state, m.OfferJointStrike(1, 2))
    assert question(state).startswith("Seat 0 offers you a truce until its next turn, if you both")
    play(state, m.ACCEPT)
    assert question(state) == "You promised to strike seat 2 first. What do you hit?"


def test_the_goal_is_named():
    state = position(bombs=["U13", "U14", "U15"])
    assert GAME.ending_text(state) == "That reaches the goal of 70, which ends the game at once."


def test_a_stall_is_a_draw():
    state = position(bombs=["U01"])
    state.turn += 2 * V2.ruleset.rounds_to_stall
    idle_turn(state)
    idle_turn(state)
    assert GAME.ending_text(state) == (
        "The game stalled: for 20 rounds nobody drafted, scored or beat their fuel record. "
        "Only reaching 70 points wins, so it is a draw at any score."
    )


def test_running_out_of_designs_is_named():
    state = position()
    state.bomb_row = ()
    scoring.end_if_unreachable(state)
    assert GAME.ending_text(state).startswith("The designs ran out")


@pytest.mark.parametrize(
    ("rival", "last_words"),
    [
        ({"bombs": ["U01"]}, "so the best score wins."),
        ({"uranium": 2}, "Fuel in stock breaks the tie at 0 points: seat 0 has 0, seat 1 has 2."),
        ({}, "Fuel in stock does not break the tie at 0 points: seat 0 has 0, seat 1 has 0."),
    ],
)
def test_version_1_gives_its_tie_break(rival, last_words):
    state = position(game=V1, options={"round_cap": 1})
    give(state, 1, **rival)
    idle_turn(state)
    idle_turn(state)
    assert V1.ending_text(state).startswith("Round 1 was the last. Nobody reached 70 points")
    assert V1.ending_text(state).endswith(last_words)
