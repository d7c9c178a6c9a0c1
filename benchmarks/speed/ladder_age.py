"""What a ladder of 2,000 bots costs to read and to run, at 1,000,000 matches and at 100,000.

The two ages are two databases, which take turns. Pages are whole responses, through Django's
middleware and templates. The CPU time includes PostgreSQL's.
"""

import gc
import random
from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from django.db import connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import F, Model
from django.test import Client
from django.utils import timezone

from benchmarks.speed.figures import Figure, Scale
from benchmarks.speed.timing import Job, in_turns
from engines import game_ids
from ladder.access import SITE
from ladder.accounts.models import User
from ladder.bots.models import Bot, BotVersion, Worker
from ladder.ladders import services
from ladder.ladders.models import Entry, Ladder, LedgerLine
from ladder.matches import dispatch
from ladder.matches.models import Match, Seat
from tests.support.rows import add_workers

BOTS, SLUG = 2_000, "aged"
# Far above the ids that the database gives to the matches of the ticks being timed.
FIRST_ID = 10_000_000
# bot1 sits in at one match in so many. At both ages, it has more than a search looks through.
BUSY = 20
# Some filters fit every match, and some fit none, which is the harder case for an index.
FILTERS = (
    "",
    "bot=bot7",
    "bot=bot7&status=finished",
    "bot=bot7&status=failed",
    f"bot=bot7&ladder={SLUG}",
    "bot=bot7&forfeited=true",
    "bot=bot1&bot=bot7",
    "bot=bot1&opponent=bot7",
    "bot=bot1&result=won",
    "bot=bot1&result=tied",
    "bot=bot1&version=1",
    f"bot=bot1&ladder={SLUG}&season=2",
    f"ladder={SLUG}&season=1",
    f"ladder={SLUG}&season=2",
    "status=failed&status=cancelled",
    "status=finished&status=failed",
    f"ladder={SLUG}",
    f"ladder={SLUG}&status=failed",
    "status=finished",
    "status=failed",
    "purpose=challenge",
    "purpose=ladder",
    "tournament=none",
    f"game={game_ids()[-1]}",
    f"game={game_ids()[-1]}&status=finished",
)
PAGES = {
    "Standings": [f"/ladders/{SLUG}/"],
    "Standings in the API": [f"/api/v1/ladders/{SLUG}/standings/"],
    "A bot's page": ["/bots/bot7/"],
    "Match list": ["/matches/"],
    f"Match list, worst of {len(FILTERS)} filters": [f"/matches/?{each}" for each in FILTERS],
    "The same in the API": [f"/api/v1/matches/?{each}" for each in FILTERS],
}


def measure(scale: Scale) -> Iterator[Figure]:
    young, old = _two_ages(scale.pick(100_000, quick=BOTS))
    backends = {"PostgreSQL": [age.connection.info.backend_pid for age in (young, old)]}
    client = Client(headers={"host": "localhost"})

    def compare(job: Job, rounds: int = 5, seconds: float = 0.08) -> tuple[float, float]:
        """Its CPU milliseconds when old, and when young."""
        jobs = [partial(_on, age, job) for age in (old, young)]
        for warm_up in jobs:
            warm_up()
        # A full collection of all that Django has loaded would fall on one side by chance.
        gc.freeze()
        costs = in_turns(jobs, scale.pick(rounds, quick=1), seconds, backends)
        return costs[0].cpu_ms(), costs[1].cpu_ms()

    for what, paths in PAGES.items():
        costs = {path: compare(partial(_get, client, path)) for path in paths}
        aged, fresh = max(costs.values(), key=lambda pair: pair[0] / pair[1])
        yield Figure(what, aged, "ms", fresh, at_most=1.5)

    for tables in (4, 50):
        for age in young, old:
            _on(age, partial(_prepare_ticks, tables))
        aged, fresh = compare(tick, rounds=3, seconds=0.3)
        yield Figure(f"Tick, {tables} results and {tables} tables", aged, "ms", fresh, at_most=1.5)


def _two_ages(matches: int) -> tuple[BaseDatabaseWrapper, BaseDatabaseWrapper]:
    new_ladder()
    add_workers(slots=100)
    Worker.objects.update(seen_at=timezone.now() + timedelta(days=1))
    for _ in range(3):
        tick()
    add_history(range(matches))
    young = connections["default"]
    with young.cursor() as cursor:
        # Helper processes would do work that the backend's CPU time does not show.
        cursor.execute("ALTER ROLE CURRENT_USER SET max_parallel_workers_per_gather = 0")
        cursor.execute(f"CREATE DATABASE old TEMPLATE {young.settings_dict['NAME']}")
    young.close()
    young.connect()
    old = connections["default"] = young.copy()
    old.settings_dict["NAME"] = "old"
    add_history(range(matches, 10 * matches))
    return young, old


def _on(database: BaseDatabaseWrapper, job: Job) -> int:
    connections["default"] = database
    return job()


def _get(client: Client, path: str) -> int:
    if (status := client.get(path).status_code) != 200:
        raise RuntimeError(f"{path} answered {status}.")
    return 1


def _prepare_ticks(tables: int) -> int:
    # The ticks add to their bots' histories, so they start clear of the copied lines.
    Entry.objects.update(history_length=F("history_length") + 10**6)
    return Ladder.objects.update(max_waiting=tables)


def tick() -> int:
    """Takes up the results of all the matches under way, and forms and releases as many."""
    unfinished = Match.objects.open()
    Seat.objects.filter(match__in=unfinished).update(place=F("number") + 1, score=0)
    unfinished.update(status=Match.Status.FINISHED, finished_at=timezone.now())
    Ladder.objects.update(paced_at=timezone.now() - timedelta(seconds=1))
    services.tick(timezone.now(), random.Random(0))
    dispatch.release(timezone.now(), send=lambda *task: None)
    return 1


def new_ladder(game: str = "", seats: int = 2) -> Ladder:
    """A user, a bot, its version and its entry all share one id, from 1 to BOTS."""
    ids, game = range(1, BOTS + 1), game or game_ids()[0]
    ladder = services.create_ladder(SITE, SLUG, game, seats, matches_per_hour=1_000_000)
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
    """Rated matches, in rounds where each bot has each seat once, but for bot1's extra seats."""
    with connection.cursor() as cursor:
        # The keys are right by construction, and checking millions of them takes minutes.
        cursor.execute("SET session_replication_role = replica")
        match = f"{FIRST_ID} + n"
        copy_row(Match, matches, id=match)
        for seat in (0, 1):
            bot = f"1 + (n + {seat} * (1 + n / {BOTS} % 40)) % {BOTS}"
            both = {"id": f"{FIRST_ID} + 2 * n + {seat}", "match_id": match}
            sitter = bot if seat else f"CASE WHEN n % {BUSY} = 0 THEN 1 ELSE {bot} END"
            copy_row(Seat, matches, **both, number=str(seat), bot_id=sitter, version_id=sitter)
            nth = f"101 + 2 * (n / {BOTS}) + {seat}"
            line = {"seat": str(seat), "entry_id": bot, "version_id": bot, "nth": nth}
            copy_row(LedgerLine, matches, **both, **line)
        Entry.objects.update(history_length=100 + 2 * matches.stop // BOTS)
        cursor.execute("SET session_replication_role = origin")
        cursor.execute("VACUUM ANALYZE")
