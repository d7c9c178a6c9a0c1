"""How long a Swiss round takes to pair, and how evenly round robins at larger tables meet."""

import random
import time
from collections import Counter
from itertools import combinations

from rich.console import Console
from rich.table import Table

from ladder.pairing.formats import SWISS, Rules, next_rounds
from ladder.pairing.points import finishing_order, match_points
from ladder.pairing.round_robin import fewest_rounds, round_robin
from ladder.pairing.rounds import PlayedRound, Result, count_meetings

SWISS_ROUNDS = 10
ROUND_ROBINS = ((12, 3), (15, 3), (16, 4), (20, 4), (25, 5), (32, 4), (64, 5))


def play_swiss(entrants: int, size: int) -> tuple[float, int]:
    """With random results: the CPU seconds of the slowest pairing, and the repeated meetings."""
    chance = random.Random(0)
    history: list[PlayedRound] = []
    slowest = 0.0
    for _ in range(SWISS_ROUNDS):
        began = time.process_time()
        (paired,) = next_rounds(Rules(SWISS, size, rounds=SWISS_ROUNDS), entrants, history)
        slowest = max(slowest, time.process_time() - began)
        results = []
        for table in paired.tables:
            points = match_points({seat: chance.randrange(100) for seat in table.seats})
            order = tuple(finishing_order([points]))
            results.append(Result(order, tuple(points[seat] for seat in order)))
        history.append(PlayedRound(tuple(results), paired.byes))
    return slowest, sum(times - 1 for times in count_meetings(history).values()) // 2


def swiss_report() -> Table:
    report = Table("Seats", "CPU s, 1,000 entrants", "Times that of 100", "Repeats")
    report.title = f"The slowest of {SWISS_ROUNDS} Swiss rounds"
    for size in (2, 3, 4, 5):
        (small, _), (large, repeats) = play_swiss(100, size), play_swiss(1000, size)
        report.add_row(str(size), f"{large:.2f}", f"{large / small:.1f}", str(repeats))
    return report


def round_robin_report() -> Table:
    report = Table("Entrants", "Seats", "Rounds", "Lower bound", "Pairs by meetings")
    report.title = "Round robins"
    for entrants, size in ROUND_ROBINS:
        schedule = round_robin(entrants, size)
        tables = [sorted(table.seats) for one in schedule for table in one.tables]
        met = Counter(pair for table in tables for pair in combinations(table, 2))
        spread = ", ".join(f"{n} x{times}" for times, n in sorted(Counter(met.values()).items()))
        counts = (entrants, size, len(schedule), fewest_rounds(entrants, size))
        report.add_row(*map(str, counts), spread)
    return report


if __name__ == "__main__":
    Console().print(swiss_report(), round_robin_report())
