"""What the workers, between them, can do."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import Max, QuerySet

from ladder.bots.models import Worker
from workers.tickets import Queue

# A worker that has been away for this much longer than the others no longer counts.
FORGOTTEN_AFTER = timedelta(hours=1)


class Hosting(NamedTuple):
    # Language ids, and Python packages, with their versions.
    languages: dict[str, str]
    packages: dict[str, str]
    # Why uploads are refused, and how to mend that; empty while they are taken.
    problem: str


def live_workers(now: datetime) -> QuerySet[Worker]:
    """Those that have called within half a lease. Each calls six times a lease."""
    return Worker.objects.filter(seen_at__gt=now - timedelta(seconds=settings.LEASE_SECONDS / 2))


def hosting() -> Hosting:
    workers = Worker.objects.filter(queue=Queue.CORE)
    latest = workers.aggregate(latest=Max("seen_at"))["latest"]
    if latest is None:
        return Hosting({}, {}, "No worker has joined this site yet. Run `ladder serve worker`.")
    recent = list(workers.filter(seen_at__gt=latest - FORGOTTEN_AFTER).order_by("seen_at"))
    able = [worker for worker in recent if not worker.hosting_problem]
    if not able:
        return Hosting({}, {}, recent[-1].hosting_problem)
    languages = {name: version for worker in able for name, version in worker.languages.items()}
    if settings.LANGUAGES_OFFERED:
        languages = {name: languages.get(name, "") for name in settings.LANGUAGES_OFFERED}
    packages = {name: version for worker in able for name, version in worker.packages.items()}
    return Hosting(languages, packages, "")
