"""For `scheduler`. It runs on this release and on the first.

It reads the number of matches in the ladder's history, and then lines of tables and seconds. For
each it ticks that long, and prints the matches rated and the CPU seconds, its own and PostgreSQL's.
"""

import os
import random
import sys
from datetime import timedelta

import psycopg

from benchmarks.speed.timing import OURSELVES, Cost
from ladder.runtime.boot import load_django


def use_a_new_database() -> None:
    url, name = os.environ["DATABASE_URL"], f"ticks{os.getpid()}"
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
    os.environ["DATABASE_URL"] = f"{url.rpartition('/')[0]}/{name}"
    load_django()
    from django.core.management import call_command

    call_command("migrate", verbosity=0)


def settle_ladder(history: int) -> None:
    """As after long play: the ratings have spread, and every bot has a fit and past opponents."""
    from django.utils import timezone

    from benchmarks.speed import ladder_age
    from ladder.bots.models import Worker
    from ladder.ladders.models import Entry, Season, VersionFit
    from ladder.pairing.matchmaking import REMEMBERED_OPPONENTS
    from tests.support.rows import add_workers

    ladder_age.new_ladder()
    add_workers(slots=100)
    Worker.objects.update(seen_at=timezone.now() + timedelta(days=1))
    chance, bots = random.Random(0), range(1, ladder_age.BOTS + 1)
    for bot in bots:
        Entry.objects.filter(pk=bot).update(
            elo=chance.gauss(1500, 200),
            last_table=chance.choice(bots),
            recent_opponents=chance.sample(bots, REMEMBERED_OPPONENTS),
            seat_counts=[10, 10],
        )
    VersionFit.objects.bulk_create(
        VersionFit(season_id=season, version_id=version, games=20, fit=elo, low=0, high=0, group=0)
        for season, version, elo in Entry.objects.values_list("season", "version", "elo")
    )
    Season.objects.update(tables=len(bots))
    for _ in range(2):
        ladder_age.tick()
    ladder_age.add_history(range(history))
    # The ticks add to their bots' histories, so they start clear of the copied lines.
    Entry.objects.update(history_length=10**6)


def tick_for(tables: int, seconds: float) -> Cost:
    """Only the scheduler's part is timed, and not the workers', which ends the matches."""
    from django.db import connection
    from django.db.models import F
    from django.utils import timezone

    from ladder.ladders import services
    from ladder.ladders.models import Ladder, Season
    from ladder.matches import dispatch
    from ladder.matches.models import Match, Seat

    def tick() -> int:
        services.tick(timezone.now(), random.Random())
        dispatch.release(timezone.now(), send=lambda *task: None)
        return 0

    cost, before = Cost(), Season.objects.get().rated_matches
    backend = {"PostgreSQL": [connection.connection.info.backend_pid]}
    while cost.seconds <= seconds:
        unfinished = Match.objects.open()
        Seat.objects.filter(match__in=unfinished).update(place=F("number") + 1)
        unfinished.update(status=Match.Status.FINISHED, finished_at=timezone.now())
        Ladder.objects.update(max_waiting=tables, paced_at=timezone.now() - timedelta(seconds=1))
        cost.add(tick, helpers=backend)
    cost.count = Season.objects.get().rated_matches - before
    return cost


def main() -> None:
    history = int(input())
    use_a_new_database()
    settle_ladder(history)
    print("ready")
    for tables, seconds in map(str.split, sys.stdin):
        cost = tick_for(int(tables), float(seconds))
        print(cost.count, cost.cpu_seconds[OURSELVES], cost.cpu_seconds["PostgreSQL"])


if __name__ == "__main__":
    main()
