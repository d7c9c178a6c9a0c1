"""The conformance suite cannot know your rules, so test those here."""

from ladder_high_bid import GAME
from ladder_high_bid.components import Options
from ladder_high_bid.records import Bid, PrizeWon
from ladder_high_bid.state import Table

from engines import conformance


def table(*hands: list[int]) -> Table:
    """The first round, with a prize of 5."""
    state = Table(GAME.ruleset, Options(), list(hands), prizes=[5, 1, 2, 3])
    state.begin_round()
    return state


def test_the_highest_bid_takes_the_prize() -> None:
    state = table([1, 2, 3, 4], [1, 2, 3, 9])
    state.apply(Bid(4))
    state.apply(Bid(9))
    assert state.scores == [0, 5]
    assert PrizeWon(seat=1, prize=5) in state.events(None)


def test_of_equal_bids_the_first_wins() -> None:
    state = table([1, 2, 3, 4], [1, 2, 3, 4])
    state.apply(Bid(4))
    state.apply(Bid(4))
    assert state.scores == [5, 0]


def test_it_conforms() -> None:
    assert [verdict for verdict in conformance.check(GAME) if verdict.result == "failed"] == []
