"""What a host's pages and exports cost with 1,200 members, and with 120.

Each class is in teams of three, with three graded milestones and a finished tournament. Memory is
the most that Python held during the response, which is read and thrown away.
"""

import gc
import time
import tracemalloc
from collections.abc import Iterator
from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

from django.core.files.base import ContentFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmarks.speed.figures import Figure, Scale
from engines import game_ids
from ladder.access import SITE
from ladder.accounts.models import User
from ladder.bots import services as bots
from ladder.bots import uploads
from ladder.bots.models import Bot
from ladder.competitions import roster, services
from ladder.competitions.models import Competition
from ladder.competitions.roster_file import Person
from ladder.milestones import services as milestones
from ladder.milestones.models import Run
from ladder.tournaments import services as tournaments
from ladder.tournaments.models import Tournament

TEAM_SIZE, MILESTONES = 3, 3
PAGES = {
    "Front page": "/competitions/{}/",
    "People": "/competitions/{}/people/",
    "Teams": "/competitions/{}/teams/",
    "A milestone": "/competitions/{}/milestones/m0/",
    "links.csv": "/api/v1/competitions/{}/links.csv",
    "marks.csv": "/api/v1/competitions/{}/marks.csv",
    "export.zip": "/api/v1/competitions/{}/export.zip",
}


def measure(scale: Scale) -> Iterator[Figure]:
    bots.ensure_house_bots()
    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.create(username="host", is_organiser=True))
    small = scale.pick(120, quick=3)
    classes = [_graded_class(size) for size in (10 * small, small)]
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    for what, path in PAGES.items():
        large, little = (_cost(client, path.format(each)) for each in classes)
        yield Figure(f"{what}: queries", large[0], "", little[0], at_most=1)
        yield Figure(f"{what}: memory", large[1], "KB", little[1], at_most=1.5)
        yield Figure(f"{what}: time", large[2], "ms", little[2])


def _cost(client: Client, path: str) -> tuple[int, float, float]:
    with CaptureQueriesContext(connection) as queries:
        _read(client, path)
    count, began = len(queries), time.perf_counter()
    _read(client, path)
    milliseconds = 1000 * (time.perf_counter() - began)
    gc.collect()
    tracemalloc.start()
    _read(client, path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return count, peak / 1024, milliseconds


def _read(client: Client, path: str) -> None:
    response = client.get(path)
    if response.status_code != 200 or not sum(map(len, response)):
        raise RuntimeError(f"{path} answered {response.status_code}.")


def _graded_class(size: int) -> Competition:
    course = services.create(SITE, slug=f"of-{size}", game=game_ids()[0], team_size=TEAM_SIZE)
    rows = [
        Person(n, f"Student {size} {n}", f"s{n}@{size}.example", str(n), f"Team {n // TEAM_SIZE}")
        for n in range(size)
    ]
    roster.load(SITE, course, rows)
    entrants = [_bot_of(course, team.pk) for team in course.teams.competing()]
    now = timezone.now()
    rivals = milestones.opponents_called(course, ["random", "greedy"])
    for number in range(MILESTONES):
        milestone = milestones.create(SITE, course, rivals, slug=f"m{number}", due_at=now)
        graded = {"chosen_at": now, "deadline": now, "finished_at": now, "games_each": 60}
        graded |= {"opponent_versions": milestone.opponent_versions}
        graded |= {"milestone": milestone, "counts": True, "tallies": [[50, 60, 0], [30, 60, 0]]}
        Run.objects.bulk_create(
            Run(team=bot.team, version=bot.versions.get(), **graded) for bot in entrants
        )
    terms = {"format": "knockout", "table_size": 2, "starts_at": now + timedelta(hours=1)}
    final = tournaments.create_tournament(
        SITE, slug="final", competition=course, bots=entrants, **terms
    )
    final.entries.update(final_place=1)
    Tournament.objects.filter(pk=final.pk).update(status=Tournament.Status.FINISHED)
    return course


def _bot_of(course: Competition, team_id: int) -> Bot:
    bot = Bot(team_id=team_id, competition=course, game=course.game, kind=Bot.Kind.HOSTED)
    bots.save_named(bot, f"bot{team_id}")
    with ZipFile(packed := BytesIO(), "w") as source:
        source.writestr("bot.py", "".join(f"print({team_id * n})\n" for n in range(5000)))
    with uploads.keeping() as keep:
        bots.activate(bots.add_version(bot, file=keep("0", ContentFile(packed.getvalue()))))
    return bot
