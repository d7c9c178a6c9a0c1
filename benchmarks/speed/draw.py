"""How long another user's write waits for a draw of 2,000 on SQLite, beside the first release.

It is timed by the wall clock. A figure is the median of the longest waits, one for each draw.
"""

import sqlite3
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.speed.figures import Figure, Scale
from benchmarks.speed.releases import Tree, now_and_first
from benchmarks.speed.scripts import answering

SCRIPT = Path(__file__).with_name("draw_ticks.py")
# The format, the size of a table, and whether they enter or qualify from a ladder.
DRAWS = {
    "Swiss pairs": "swiss 2 entered",
    "a knockout of fours, from a ladder": "knockout 4 qualified",
}
SECONDS_BETWEEN_WRITES = 0.01


def measure(scale: Scale) -> Iterator[Figure]:
    entrants, rounds = scale.pick((2_000, 3), quick=(20, 1))
    with now_and_first() as trees, ExitStack() as stack:
        sites = [_Site(tree, stack) for tree in trees]
        for name, draw in DRAWS.items():
            order = f"{draw} {entrants}"
            waits = [[site.longest_wait(order) for site in sites] for _ in range(rounds)]
            now, first = map(median, zip(*waits, strict=True))
            yield Figure(f"A write's wait for the draw of {name}", now, "s", first, at_most=0.2)


class _Site:
    def __init__(self, tree: Tree, stack: ExitStack) -> None:
        data = stack.enter_context(TemporaryDirectory())
        self._database = Path(data, "ladder.sqlite3")
        others = ("LADDER_", "DJANGO_", "DATABASE_URL")
        kept = {key: value for key, value in tree.environment.items() if not key.startswith(others)}
        self._ask = stack.enter_context(answering(SCRIPT, kept | {"LADDER_DATA": data}))

    def longest_wait(self, order: str) -> float:
        self._ask(order)
        longest = 0.0
        writer = sqlite3.connect(self._database, timeout=120, isolation_level=None)
        with closing(writer), ThreadPoolExecutor(1) as aside:
            drawing = aside.submit(self._ask, "draw")
            while not drawing.done():
                began = time.perf_counter()
                writer.execute("BEGIN IMMEDIATE")
                longest = max(longest, time.perf_counter() - began)
                writer.execute("COMMIT")
                time.sleep(SECONDS_BETWEEN_WRITES)
            drawing.result()
        return longest
