"""`ladder game check` fails when it should: each game here is the template with one fault."""

import re

import pytest

from engines import playing
from tests.support.games import on_import

HIDDEN = "hand[:] if owner in revealed else None"
TWO_VERSIONS = (
    "game.py",
    "rules_version = 1",
    "rules_version = 2\n    from engines.contract import Ruleset as R\n"
    "    rulesets = (R(version=1), R(version=2))",
)


def failures(done):
    """By the check's name, the first cause given."""
    return dict(reversed(re.findall(r"FAILED +(.*)\n +(.*)", done.stdout)))


def in_play(line):
    return "state.py", "        self.turn += 1", f"        {line}\n        self.turn += 1"


FAULTS = {
    "a leak in the view": (
        ("state.py", HIDDEN, "hand[:]"),
        "secrets leak through no view move list or event",
        "The view of a spectator shows a secret. Compare `hands[0][",
    ),
    "a leak in an event": (
        in_play("self.announce(PrizeShown(self.prizes[-1]))"),
        "secrets leak through no view move list or event",
        "in an event",
    ),
    "a question that tells": (
        ("state.py", "return len(self.hands[self.to_act]) > 1", "return False"),
        "no secret decides whether a question is asked",
        "_must_ask",
    ),
    "a shared clone": (
        ("state.py", "twin.scores = self.scores[:]", "twin.scores = self.scores"),
        "every listed move applies and leaves the original alone",
        "changed the original. Compare `scores[",
    ),
    "points that do not add up": (
        ("points.py", "+= event.prize", "+= 1"),
        "points by cause add up to the scores",
        "The points by cause add up to",
    ),
    "a shared view": (
        ("state.py", "bids=self.bids[:]", "bids=self.bids"),
        "a view does not change as play goes on",
        "Compare `bids`",
    ),
    "luck of its own": (
        ("game.py", 'Chance(seed, "cards")', 'Chance(__import__("os").urandom(9).hex(), "")'),
        "a seed gives one game",
        "Take all luck from `Chance`",
    ),
    "the hash of a text": (
        ("game.py", 'Chance(seed, "cards")', 'Chance(str(hash(seed)), "cards")'),
        "other processes with other hash seeds play the same games",
        "Another process played the same seed otherwise",
    ),
    "no end": (
        ("state.py", "        self.hands[self.to_act].remove(move.card)", "        return"),
        "a game can be played to its end",
        "has not ended after 1,000 decisions",
    ),
    "no end and no choice": (
        (
            "state.py",
            "        self.hands[self.to_act].remove(move.card)",
            "        self.hands[self.to_act] = [1]\n        return",
        ),
        "a game can be played to its end",
        "without giving anyone a choice",
    ),
    "a crash": (
        in_play("1 / 0"),
        "a game can be played to its end",
        "With 2 players, length=short: ZeroDivisionError: division by zero (state.py, line",
    ),
    "an unlisted event": (
        ("game.py", "(Dealt, PrizeShown, PrizeWon)", "(Dealt, PrizeShown)"),
        "everything sent fits its schema and has a line of text",
        "PrizeWon does not fit",
    ),
    "a wrong guess": (
        ("game.py", "view.bids[:], view.scores[:]", "view.bids[:], [0] * players"),
        "an imagined state has the same view and moves and plays on",
        "Compare `scores[",
    ),
    "a greedy that cheats": (
        ("game.py", "return moves[", "return Bid(99) or moves["),
        "a game can be played to its end",
        "`greedy` chose Bid(card=99)",
    ),
    "an idle scramble": (
        ("scramble.py", "    rivals = ", "    return\n    rivals = "),
        "scrambling really changes the game",
        "could find no leak",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_fails_its_check_with_the_cause(shelf, tiny_cli, monkeypatch, fault):
    edit, check, cause = FAULTS[fault]
    monkeypatch.setattr(playing, "MOST_DECISIONS", 1000)
    shelf.add("duel", edit)
    done = tiny_cli("game", "check", "duel")
    assert done.returncode == 1
    assert cause in failures(done)[check], done.stdout


def test_an_endless_loop_is_stopped_and_located(shelf, tiny_cli):
    shelf.add("duel", in_play("while True: __import__('time').sleep(0.01)"))
    done = tiny_cli("game", "check", "duel", "--timeout", 1, "--tracebacks")
    assert "Do the rules loop?" in failures(done)["a game can be played to its end"]
    assert "while True" in done.stderr


def test_a_fault_in_an_old_version_alone_is_found(shelf, tiny_cli):
    shelf.add("duel", TWO_VERSIONS, in_play("assert self.ruleset.version == 2"))
    old, new = tiny_cli("game", "check", "duel").stdout.split("version 2 of the rules")
    assert "FAILED" in old and "FAILED" not in new


def test_a_state_that_ignores_its_version_is_found(shelf, tiny_cli):
    shelf.add("duel", TWO_VERSIONS, ("state.py", "(len(hands), ruleset)", "(len(hands))"))
    assert list(failures(tiny_cli("game", "check", "duel"))) == [
        "a state follows its version of the rules"
    ]


def test_without_a_scramble_leaks_are_said_to_be_unchecked(shelf, tiny_cli):
    (shelf.add("duel", on_import("print('Hello.')")) / "scramble.py").unlink()
    done = tiny_cli("game", "check", "duel")
    assert done.returncode == 0
    assert "not checked  secrets leak" in done.stdout and "3 not checked" in done.stdout
