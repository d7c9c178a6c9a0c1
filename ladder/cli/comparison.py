"""The games behind `ladder compare` and `ladder tune`, and their running totals."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from rich.console import Console

from engines.faults import Fault
from ladder.cli.errors import Refusal
from ladder.cli.local_play import Contender, Terms, show_fault
from ladder.rating.sprt import (
    Sprt,
    Verdict,
    empty_counts,
    half_points,
    side_that_forfeited_all,
)

# Enough for the lines that are shown. A journal keeps them for every forfeit.
LOG_CHARACTERS = 2_000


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
    # By the new bot's seat, if they were asked for.
    replays: tuple[bytes, ...] = ()


@dataclass(frozen=True)
class SetJob:
    """One deal, with the new bot in each seat in turn and the old one in all the others."""

    terms: Terms
    new: Contender
    old: Contender
    players: int
    seed: str
    keep_replays: bool = False

    def __call__(self) -> PlayedSet:
        points, forfeits, replays = 0, [], []
        for new_seat in range(self.players):
            seated = [self.new if seat == new_seat else self.old for seat in range(self.players)]
            result = self.terms.play(seated, self.seed, self.keep_replays)
            points += half_points(result.outcome.places, new_seat)
            replays += [result.replay] if self.keep_replays else []
            for seat, fault in enumerate(result.faults):
                if fault:
                    side = "new" if seat == new_seat else "old"
                    forfeits.append(Forfeit(side, seat, fault, result.logs[seat][-LOG_CHARACTERS:]))
        return PlayedSet(self.seed, points, forfeits, tuple(replays))


class ForfeitNotes:
    """Explains each side's first forfeit of each cause, and stops if a bot does not work at all."""

    def __init__(self, notes: Console, players: int) -> None:
        self._notes = notes
        self._players = players
        self._explained: set[tuple[str, str]] = set()
        self._first = True

    def add(self, played: PlayedSet, names: dict[str, str]) -> None:
        for side, seat, fault, log in played.forfeits:
            if (side, fault.cause) not in self._explained:
                self._explained.add((side, fault.cause))
                heading = f"{names[side]} forfeits in seat {seat} with seed {played.seed}"
                show_fault(self._notes, heading, fault, log)
        lost = Counter(forfeit.side for forfeit in played.forfeits)
        broken = side_that_forfeited_all(lost["new"], lost["old"], self._players)
        if self._first and broken:
            raise Refusal(f"{names[broken]} forfeited every game of the first set.")
        self._first = False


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

    def summary(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            **self.test.estimate(self.counts)._asdict(),
            "games": self.games,
            "players": self.players,
            "llr": self.llr,
            "bounds": self.test.bounds,
            "test": self.test,
            "counts": self.counts,
            "forfeits": self.forfeits,
        }
