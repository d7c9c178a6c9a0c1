"""What a ladder of 2,000 bots costs to run and to read, young and at ten times the age.

It works in a scratch database of its own, on the local PostgreSQL server that DATABASE_URL names.
"""

# Models can be imported only once Django is set up.
# ruff: noqa: E402

import random
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Annotated

import psutil
import typer
from rich.console import Console
from rich.table import Table

from ladder.runtime.boot import load_django

load_django()

from django.db import connection
from django.db.models import F, Model
from django.utils import timezone

from engines import game_ids
from ladder.accounts.models import User
from ladder.bots.models import Bot, BotVersion
from ladder.ladders import services, standings
from ladder.ladders.models import Entry, Ladder, LedgerLine
from ladder.matches.models import Match, Seat

BOTS = 2_000
# Far above the ids that the database gives to the matches of the ticks being timed.
FIRST_ID = 10_000_000


def new_ladder() -> Ladder:
    """A user, a bot, its version and its entry all share one id, from 1 to BOTS."""
    ids, game = range(1, BOTS + 1), game_ids()[0]
    ladder = services.create_ladder("aged", game, 2, matches_per_hour=1_000_000)
    User.objects.bulk_create(User(pk=n, username=f"user{n}") for n in ids)
    Bot.objects.bulk_create(
        Bot(pk=n, name=f"bot{n}", owner_id=n, game=game, kind="hosted") for n in ids
    )
    BotVersion.objects.bulk_create(
        BotVersion(pk=n, bot_id=n, number=1, status="active") for n in ids
    )
    Bot.objects.update(active_version=F("pk"))
    season = ladder.season
    Entry.objects.bulk_create(
        Entry(pk=n, season=season, bot_id=n, version_id=n, placements_left=0) for n in ids
    )
    # The fit runs beside the scheduler, and has its own benchmark.
    ladder.seasons.update(fit_due_at=timezone.now() + timedelta(days=1))
    return ladder


def copy_row(model: type[Model], numbers: range, **columns: str) -> None:
    """Copy the model's first row for each number `n`, with these columns given as SQL."""
    table = model._meta.db_table
    names = [str(field.column) for field in model._meta.concrete_fields]
    values = ", ".join(columns.get(name, f'"{name}"') for name in names)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({', '.join(map(connection.ops.quote_name, names))}) "
            f"SELECT {values} FROM (SELECT * FROM {table} ORDER BY id LIMIT 1) AS first, "
            f"generate_series({numbers.start}, {numbers.stop - 1}) AS n"
        )


def add_history(matches: range) -> None:
    """Rated matches, in rounds where each bot has each seat once."""
    with connection.cursor() as cursor:
        # The keys are right by construction, and checking millions of them takes minutes.
        cursor.execute("SET session_replication_role = replica")
        match = f"{FIRST_ID} + n"
        copy_row(Match, matches, id=match)
        for seat in (0, 1):
            bot = f"1 + (n + {seat} * (1 + n / {BOTS} % 40)) % {BOTS}"
            both = {"id": f"{FIRST_ID} + 2 * n + {seat}", "match_id": match, "version_id": bot}
            copy_row(Seat, matches, **both, number=str(seat), bot_id=bot)
            nth = f"101 + 2 * (n / {BOTS}) + {seat}"
            copy_row(LedgerLine, matches, **both, seat=str(seat), entry_id=bot, nth=nth)
        Entry.objects.update(history_length=100 + 2 * matches.stop // BOTS)
        cursor.execute("SET session_replication_role = origin")
        cursor.execute("ANALYZE")


def tick() -> None:
    """Four results taken up, and four tables formed."""
    unfinished = Match.objects.open()
    Seat.objects.filter(match__in=unfinished).update(place=F("number") + 1)
    unfinished.update(status=Match.Status.FINISHED, finished_at=timezone.now())
    services.tick(timezone.now(), random.Random(0))


def milliseconds(job: Callable[[], object]) -> float:
    """Processor time for each run, ours and the server's: unlike the clock, it ignores load."""
    server = psutil.Process(connection.connection.info.backend_pid)

    def used() -> float:
        return time.process_time() + sum(server.cpu_times()[:2])

    job()
    started, runs = used(), 0
    while used() - started < 1:
        job()
        runs += 1
    return 1000 * (used() - started) / runs


def measure(ladder: Ladder) -> dict[str, float]:
    entry = Entry.objects.get(pk=1)
    costs = {
        "Standings": milliseconds(lambda: standings.standings(ladder.season)),
        "History, 50 points": milliseconds(lambda: standings.history(entry, 50)),
    }
    # The ticks add to their bots' histories, so they start clear of the copied lines.
    Entry.objects.update(history_length=F("history_length") + 10**6)
    return costs | {"Tick": milliseconds(tick)}


def main(young: Annotated[int, typer.Option(min=BOTS)] = 100_000) -> None:
    if connection.vendor != "postgresql":
        raise typer.BadParameter("DATABASE_URL must name a PostgreSQL server.")
    connection.settings_dict["TEST"]["NAME"] = "ladder_age_benchmark"
    original = connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
    try:
        ladder = new_ladder()
        for _ in range(3):
            tick()
        add_history(range(young))
        before = measure(ladder)
        add_history(range(young, 10 * young))
        after = measure(ladder)
    finally:
        connection.creation.destroy_test_db(original, verbosity=0)
    table = Table("", f"{young:,} matches", f"{10 * young:,} matches", "Ratio")
    for name, cost in before.items():
        table.add_row(name, f"{cost:.1f} ms", f"{after[name]:.1f} ms", f"{after[name] / cost:.2f}")
    Console().print(table)


if __name__ == "__main__":
    typer.run(main)
