"""The stages of `ladder tune`: a search, a play-off among the best, and a confirmation."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from engines.chance import nth_seed
from engines.messages import Params
from ladder.cli.comparison import PlayedSet, SetJob
from ladder.cli.errors import Refusal
from ladder.cli.local_play import Contender, Terms
from ladder.cli.tune_space import Space, batches
from ladder.rating.sprt import Estimate, empty_counts, estimate

FINALISTS = 8

Play = Callable[[list[SetJob]], Iterator[PlayedSet]]


class Budget(NamedTuple):
    trials: int
    # Sets for each trial, and for the confirmation.
    sets: int
    confirming_sets: int


@dataclass
class Candidate:
    params: Params
    # How many sets had each number of half points, by stage.
    counts: list[list[int]] = field(default_factory=list)

    def score(self, stages: slice = slice(None)) -> float:
        """Its share of the points."""
        rows = self.counts[stages]
        points = sum(n * points for row in rows for points, n in enumerate(row))
        return points / sum(sum(row) * (len(row) - 1) for row in rows)

    @property
    def search_score(self) -> float:
        return self.score(slice(1))


class Confirmation(NamedTuple):
    gain: Estimate
    games: int
    # The winner's, by cause.
    forfeits: Counter[str]

    @property
    def verdict(self) -> str:
        return "stronger" if self.gain.low > 0 else "weaker" if self.gain.high < 0 else "unclear"


class Tuning:
    """All that it does follows from the seed and the sets' results, which lets a run resume."""

    def __init__(
        self, terms: Terms, bot: Contender, opponent: Contender, players: int, play: Play
    ) -> None:
        self._terms, self._bot, self._opponent = terms, bot, opponent
        self._players, self._play = players, play
        self._tried: dict[str, Candidate] = {}
        self.stage = "Checking the bots"

    @property
    def ranking(self) -> list[Candidate]:
        """Those whose search games are complete, best first."""
        return sorted(self._tried.values(), key=lambda each: -each.search_score)

    def run(self, space: Space, budget: Budget) -> tuple[Params, Confirmation | None]:
        """The winner, and its gain over the defaults unless it is they."""
        self._check()
        self._search(space, budget)
        winner = self._play_off(budget.sets).params
        if winner.items() <= self._bot.params.items():
            return winner, None
        return winner, self._confirm(winner, budget.confirming_sets)

    def _check(self) -> None:
        """Some values may well crash the bot, but the defaults must not."""
        [played] = self._play(self._jobs(self._bot, self._opponent, "check", 1))
        # The last seat left never forfeits, so a broken bot that plays itself loses only some.
        if len(played.forfeits) >= self._players * (self._players - 1):
            raise Refusal("Forfeits ended every game of the first set, so nothing can be measured.")

    def _search(self, space: Space, budget: Budget) -> None:
        def score(params: Params) -> float:
            return self._tried[repr(params)].search_score

        for batch in batches(space, budget.trials, self._terms.seed, score):
            self.stage = f"Searching, with {len(self._tried)} tried"
            # The same deals would tell nothing new about values that come up again.
            new = {repr(each): Candidate(each) for each in batch if repr(each) not in self._tried}
            self._measure(new.values(), "search", budget.sets)
            self._tried |= new

    def _play_off(self, sets: int) -> Candidate:
        """The search's best was partly lucky. So halve the field, on new deals each time."""
        left = self.ranking[:FINALISTS]
        while len(left) > 1:
            self.stage = f"Play-off among {len(left)}"
            self._measure(left, f"last{len(left)}", sets)
            left.sort(key=lambda each: -each.score())
            left, sets = left[: (len(left) + 1) // 2], sets * 2
        return left[0]

    def _confirm(self, winner: Params, sets: int) -> Confirmation:
        """The deals are fresh and their number is fixed, so the interval owes nothing to luck."""
        self.stage = "Confirming the winner"
        counts, forfeits = empty_counts(self._players), Counter[str]()
        jobs = self._jobs(self._bot.with_params(winner), self._bot, "confirm", sets)
        for played in self._play(jobs):
            counts[played.half_points] += 1
            forfeits.update(
                each.fault.cause.value for each in played.forfeits if each.side == "new"
            )
        return Confirmation(estimate(counts), sets * self._players, forfeits)

    def _measure(self, candidates: Iterable[Candidate], deals: str, sets: int) -> None:
        jobs, rows = [], []
        for candidate in candidates:
            jobs += self._jobs(self._bot.with_params(candidate.params), self._opponent, deals, sets)
            rows.append(empty_counts(self._players))
            candidate.counts.append(rows[-1])
        for number, played in enumerate(self._play(jobs)):
            rows[number // sets][played.half_points] += 1

    def _jobs(self, new: Contender, old: Contender, deals: str, sets: int) -> list[SetJob]:
        seeds = (nth_seed(f"{self._terms.seed}-{deals}", number) for number in range(sets))
        return [SetJob(self._terms, new, old, self._players, seed) for seed in seeds]
