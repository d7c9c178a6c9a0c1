"""Notices lost workers, and tells their loss from the service's own downtime.

Workers call in several times a lease. While none gets through, it is we who are down: then no
lease lapses, and when they are back every running attempt gets a fresh lease and an excuse.
"""

from datetime import datetime

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from engines import game_ids, get_game
from ladder.api.errors import Conflict
from ladder.bots import fleet
from ladder.bots.models import Worker, WorkerKey
from ladder.matches import attempts
from ladder.matches.models import Attempt, Match
from workers.tickets import Hello, Queue


def greet(hello: Hello, key: WorkerKey | None = None) -> list[str]:
    """Admit a worker, or note that it is still there. Returns what it lacks of the site's."""
    name, competition_id = fleet.name_of(hello.name, key), key.competition_id if key else None
    same = Worker.objects.filter(name=name, instance=hello.instance)
    if same.exclude(key=key).exists():
        raise Conflict(f"Another worker is called {name}.")
    if refusal := _why_outdated(hello, competition_id):
        same.delete()
        raise Conflict(f"{refusal} Install the same release on both.")
    now = timezone.now()
    if not fleet.live_workers(now).exists():
        excuse_downtime(now)
    described = ("queue", "slots", "languages", "packages", "hosting_problem")
    _, is_new = Worker.objects.update_or_create(
        name=name,
        instance=hello.instance,
        defaults={part: getattr(hello, part) for part in described} | {"seen_at": now, "key": key},
    )
    if is_new:
        _forget_departed(name, now)
    if hello.queue != Queue.CORE:
        return []
    site = fleet.hosting(competition_id)
    return sorted({*site.languages, *site.packages} - {*hello.languages, *hello.packages})


def _why_outdated(hello: Hello, competition_id: int | None) -> str:
    ours = {game_id: get_game(game_id).rules_version for game_id in game_ids()}
    if hello.rules_versions != ours:
        return f"This worker has the rules {hello.rules_versions}, and the site has {ours}."
    if competition_id and not hello.takes_any_broker_queue:
        return "This worker is too old to be limited to a competition, as the site's key asks."
    return ""


def _forget_departed(name: str, now: datetime) -> None:
    """Earlier runs of this worker, and any that is long gone. One that calls again is let in."""
    gone = Worker.objects.filter(Q(name=name) | Q(seen_at__lt=now - fleet.FORGOTTEN_AFTER))
    gone.exclude(pk__in=fleet.live_workers(now)).delete()


def excuse_downtime(now: datetime) -> None:
    Attempt.objects.filter(status=Attempt.Status.RUNNING).update(
        excused=True, lease_expires_at=attempts.lease_end(now)
    )
    # Remote bots were cut off too, so their time to show up starts again.
    Match.objects.open().filter(status=Match.Status.QUEUED).update(queued_at=now, released_at=None)


def reopen_lapsed(now: datetime) -> None:
    if not fleet.live_workers(now).exists():
        return
    lapsed = Attempt.objects.filter(status=Attempt.Status.RUNNING, lease_expires_at__lt=now)
    for attempt_id in list(lapsed.values_list("pk", flat=True)):
        with transaction.atomic():
            attempt = attempts.locked(attempt_id)
            if attempt.status == Attempt.Status.RUNNING and attempt.lease_expires_at < now:
                attempts.drop(attempt, Attempt.Status.LAPSED, "Its worker went silent.")


def forget_workers(names: list[str]) -> None:
    """These workers stopped with the service, so their matches need not wait out a lease."""
    Worker.objects.filter(name__in=names, key=None).delete()
    lost = Attempt.objects.filter(status=Attempt.Status.RUNNING, worker__in=names, key=None)
    for attempt_id in list(lost.values_list("pk", flat=True)):
        attempts.abort(attempt_id, "The service was stopped.", excused=True)
