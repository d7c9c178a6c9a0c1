"""How the service is doing, read from the database, so that every web process says the same."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Max, Min, QuerySet

from ladder.bots.models import Presence
from ladder.matches.models import Attempt, Match

# Lost attempts are looked for among this many of the latest matches.
RECENT_MATCHES = 1000


class Backlog(NamedTuple):
    queue: str
    purpose: str
    status: str
    matches: int
    oldest: datetime


def backlogs() -> list[Backlog]:
    kinds = ("queue", "purpose", "status")
    rows = Match.objects.open().values_list(*kinds).annotate(Count("pk"), Min("queued_at"))
    return [Backlog(*row) for row in rows.order_by(*kinds)]


def matches_by_worker() -> dict[str, int]:
    running = Attempt.objects.filter(status=Attempt.Status.RUNNING)
    return dict(running.values_list("worker").annotate(Count("pk")))


def bots_by_gateway(now: datetime) -> dict[str, int]:
    connected = Presence.objects.filter(expires_at__gt=now)
    return dict(connected.values_list("gateway").annotate(Count("pk")))


def matches_created() -> int:
    return Match.objects.aggregate(last=Max("pk"))["last"] or 0


def lost_attempts() -> QuerySet[Attempt]:
    return Attempt.objects.filter(
        match__gt=matches_created() - RECENT_MATCHES,
        status__in=Attempt.LOST,
    )


def rejections_by_worker() -> dict[str, int]:
    rejected = lost_attempts().filter(status=Attempt.Status.REJECTED)
    return dict(rejected.values_list("worker").annotate(Count("pk")))


def scheduler_lag_seconds(now: datetime) -> float:
    """How long the oldest result has waited to be taken up. It grows while no scheduler runs."""
    oldest = Match.objects.to_take_up().aggregate(oldest=Min("finished_at"))["oldest"]
    return (now - oldest).total_seconds() if oldest else 0.0
