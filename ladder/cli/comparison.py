"""The games behind `ladder compare`, and their running totals."""

from collections import Counter
from typing import Any, NamedTuple

from engines.faults import Fault
from ladder.cli.local_play import Contender, Terms
from ladder.rating.sprt import (
    Sprt,
    Verdict,
    empty_counts,
    estimate,
    half_points,
    side_that_forfeited_all,
)


class Forfeit(NamedTuple):
    # "new" or "old".
    side: str
    seat: int
    fault: Fault
    log: str


class PlayedSet(NamedTuple):
    seed: str
    half_points: int
    forfeits: list[Forfeit]


def play_set(terms: Terms, new: Contender, old: Contender, players: int, number: int) -> PlayedSet:
    """One deal, with the new bot in each seat in turn and the old one in all the others."""
    seed, points, forfeits = terms.deal(number), 0, []
    for new_seat in range(players):
        result = terms.play([new if seat == new_seat else old for seat in range(players)], seed)
        points += half_points(result.outcome.places, new_seat)
        forfeits += [
            Forfeit("new" if seat == new_seat else "old", seat, fault, result.logs[seat])
            for seat, fault in enumerate(result.faults)
            if fault
        ]
    return PlayedSet(seed, points, forfeits)


class Comparison:
    def __init__(self, test: Sprt, players: int) -> None:
        self.test = test
        self.players = players
        self.counts = empty_counts(players)
        self.llr = 0.0
        self.forfeits: dict[str, Counter[str]] = {"new": Counter(), "old": Counter()}

    @property
    def games(self) -> int:
        return sum(self.counts) * self.players

    @property
    def verdict(self) -> Verdict:
        return self.test.verdict(self.llr)

    def add(self, played: PlayedSet) -> None:
        self.counts[played.half_points] += 1
        self.llr = float(self.test.llr(self.counts))
        for forfeit in played.forfeits:
            self.forfeits[forfeit.side][forfeit.fault.cause.value] += 1

    def broken_side(self, played: PlayedSet) -> str | None:
        """The bot, if any, that forfeited every seat that it had in a set."""
        lost = Counter(forfeit.side for forfeit in played.forfeits)
        return side_that_forfeited_all(lost["new"], lost["old"], self.players)

    def summary(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            **estimate(self.counts)._asdict(),
            "games": self.games,
            "players": self.players,
            "llr": self.llr,
            "bounds": self.test.bounds,
            "test": self.test,
            "counts": self.counts,
            "forfeits": self.forfeits,
        }
