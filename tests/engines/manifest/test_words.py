"""What a person reads: moves, events, questions and endings."""

import re
from typing import get_args

import pytest

from engines import telling
from engines.manifest import GAME
from engines.manifest import moves as m
from engines.manifest.events import DrewCards, Rolled, Sank
from engines.manifest.prompts import AnyPrompt
from engines.records import Played
from tests.engines.manifest.support import (
    arrange,
    card,
    end_turn,
    play,
    position,
    rig_dice,
    ship,
    use,
    varied_positions,
)

RAW = re.compile(r"(ship|pile|slot|hold) 0|ship \d|_|\d/\$|\((Starter|Upgrade)|None|UNSET|\[")
VERBS = """Bring Buy Cycle Defend Deliver Discard Donate Dump End Give Go Keep Land Leave Load Pay
Pick Place Play Put Replace Roll Sail Send Stow Swap Take Trade Unload Upgrade"""


def question(state):
    return telling.asked(GAME, state).question


def test_every_kind_of_decision_has_a_question_and_buttons_that_differ():
    prompts, verbs = set(), set()
    for state in varied_positions():
        asked = telling.asked(GAME.under(state.ruleset.version), state)
        buttons = [offer.text for offer in asked.moves]
        assert len(set(buttons)) == len(buttons), buttons
        for text in (asked.question, *buttons, *(event.text() for event in state.all_events())):
            assert not RAW.search(text), text
        prompts.add(type(state.prompts[-1]))
        verbs.update(button.split()[0] for button in buttons)
    assert prompts == set(get_args(AnyPrompt))
    assert verbs == set(VERBS.split())


@pytest.mark.parametrize(
    ("event", "text"),
    [
        (Played(1, m.ChooseShip(1, 0)), "Seat 1 picks its own ship A."),
        (Played(0, m.ChooseShip(1, 1)), "Seat 0 picks seat 1's ship B."),
        (Played(0, m.Donate("wool to Havana", 0)), "Seat 0 donates “wool to Havana” to pile 1."),
        (Played(0, m.Pay("Refuel (1/$4)")), "Seat 0 pays with Refuel (1 Move, $4)."),
        (
            Played(0, m.UseAbility("Rent-A-Card (Upgrade D)", "Mutiny")),
            "Seat 0 plays Mutiny through Rent-A-Card.",
        ),
        (DrewCards(0, 1, ("Contract Up (Starter A)",)), "Seat 0 draws Contract Up."),
        (Rolled(0, 1, (2, "blank")), "Seat 0 rolls a 2 and a blank for ship B."),
        (Rolled(0, 1, ("pirate", "pirate")), "Seat 0 rolls two pirates for ship B."),
        (Sank(2, 0, "Aden"), "Pirates sink seat 2's ship A at Aden."),
    ],
)
def test_the_narration_uses_the_names_on_the_board(event, text):
    assert event.text() == text


def test_a_payment_says_what_is_still_owed():
    slow = card("refuel", move=1)
    state = arrange(position(), hand=[slow, card("storm")])
    play(state, m.Sail(1, "Canaries"))
    assert question(state) == "Your ship B needs 2 Move to reach Canaries. Pay 2 Move with a card."
    play(state, m.Pay(slow))
    assert question(state).endswith("Pay the other 1 Move with a card.")


def test_a_victim_is_told_the_attack_and_then_the_harm():
    pirate = card("roaming_pirate")
    state = arrange(position(), hand=[pirate])
    arrange(state, 1, hand=[card("pirate_defence")], ships=[ship("Biscay", "tea", None, "wool")])
    rig_dice(state, 3, 2)
    use(state, pirate, 1)
    assert question(state).startswith("Seat 0 plays Roaming Pirate on your ship A")
    play(state, m.ROLL)
    harm = "The dice will take cargo from hold 3 of your ship A. Take the blow or defend."
    assert question(state) == harm


def finished(scores, aboard, **options):
    state = position(len(scores), **options)
    for seat, company in enumerate(state.companies):
        company.score = scores[seat]
        arrange(state, seat, ships=[ship("Lisbon", *["tea"] * aboard[seat])])
    while state.to_act is not None:
        end_turn(state)
    return state


def test_the_ending_names_the_tie_break_with_its_figures():
    state = finished([14, 14], [1, 2], round_cap=1)
    assert telling.verdict(GAME, state, state.outcome(), [None, None]) == (
        "Seat 1 wins with 14 points. Nobody reached 15 points in the 1 round allowed. "
        "The tie at 14 points goes to the most cargo tokens aboard: seat 1 has 2 and seat 0 has 1."
    )


def test_the_ending_says_when_a_tie_stands():
    assert GAME.ending_text(finished([3, 9, 3], [1, 0, 1])) == (
        "The game ended because nobody did anything for 3 rounds. "
        "The tie at 3 points stands, as seat 0 and seat 2 each have 1 cargo token aboard."
    )


@pytest.mark.parametrize("seat", range(3))
def test_the_ending_names_who_reached_the_target(seat):
    state = position(3)
    for _ in range(seat):
        end_turn(state)
    for number, company in enumerate(state.companies):
        company.score = 12 if number == seat else number
    arrange(state, seat, contracts=["rubber to Lisbon"], ships=[ship("Lisbon", "rubber")])
    play(state, m.Deliver("rubber to Lisbon"))
    while state.to_act is not None:
        end_turn(state)
    reached = f"Seat {seat} reached the target of 13 first, and the others had a last turn."
    assert GAME.ending_text(state) == reached
