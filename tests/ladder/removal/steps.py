"""Bots with real sources, and matches with real replays."""

import io
from functools import cache

from django.core.files.base import ContentFile
from django.utils import timezone
from rest_framework.test import APIClient

from engines.faults import Cause
from engines.messages import Clock, Limits
from engines.replay import SeatInfo
from engines.verify import verify
from ladder import scheduler
from ladder.bots import services as bots
from ladder.bots.models import Bot, BotVersion
from ladder.matches import attempts
from tests.support.rows import GAME, begin
from tests.support.tiny import Scripted
from workers.referee import Plan, play_match
from workers.seats.base import BotFault
from workers.tickets import Report, SeatReport


def call(user, line, **body):
    """Such as `call(ada, "DELETE bots/mine/")`. With None, as a stranger."""
    method, route = line.split()
    client = APIClient()
    client.force_authenticate(user)
    return getattr(client, method.lower())(f"/api/v1/{route}", body)


def read(route):
    response = call(None, f"GET {route}")
    assert response.status_code == 200, route
    return response.json().get("results", response.json())


def send_source(owner, name):
    client = APIClient()
    client.force_authenticate(owner)
    source = {"file": ContentFile(b"print()\n", "bot.py")}
    return client.post(f"/api/v1/bots/{name}/versions/", source, format="multipart")


def upload(owner, name, validated=True):
    response = send_source(owner, name)
    assert response.status_code == 201, response.text
    version = BotVersion.objects.latest("pk")
    if validated:
        bots.accept(version)
    return version


def uploaded_bot(owner, name, versions=1):
    bots.register_bot(owner, name, GAME, "hosted", f"{name}, by {owner}")
    for _ in range(versions):
        upload(owner, name)
    return Bot.objects.get(name=name)


def sources(files):
    return list(files.glob("bots/*"))


def tidy():
    """The last step of the scheduler's tick."""
    scheduler.steps(send=None)[-1](timezone.now())


@cache
def _result(names):
    """A few moves, and then the second seat crashes."""
    infos = [SeatInfo(name, 1, "hosted") for name in names]
    crashing = Scripted((0, 0.01), BotFault(Cause.CRASHED, "It fell over."))
    plan = Plan("1-1", GAME, {}, "deal", Clock(), Limits(), infos)
    return play_match(plan, [Scripted((0, 0.02)), crashing])


def start(match):
    """Claims it under the names that its bots have now. Returns what reports its result."""
    names = tuple(seat.bot.name for seat in match.seats.all())
    attempt, result = begin(match), _result(names)
    seats = [SeatReport(f, 1, 1, f"I am {n}") for f, n in zip(result.faults, names, strict=True)]

    def report(alter=lambda replay: replay):
        replay = ContentFile(alter(result.replay))
        attempts.report(attempt, Report(result.outcome, seats), replay)
        match.refresh_from_db()
        return match

    return report


def download(match):
    response = call(None, f"GET matches/{match.pk}/replay/")
    assert response.status_code == 200
    return io.BytesIO(response.getvalue())


def verified_names(replay):
    return [seat.bot for seat in verify(replay).header.seats]
