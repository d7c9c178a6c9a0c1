"""Notices lost workers, and tells their loss from the service's own downtime.

Workers call in several times a lease. While none gets through, it is we who are down: then no
lease lapses, and when they are back every running attempt gets a fresh lease and an excuse.
"""

from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from engines import game_ids, get_game
from ladder.api.errors import Conflict
from ladder.bots import fleet
from ladder.bots.models import Worker, WorkerKey
from ladder.matches import attempts
from ladder.matches.models import Attempt, Match
from workers.tickets import Hello, Queue, Welcome


def greet(hello: Hello, key: WorkerKey | None = None) -> Welcome:
    """Admit a worker, or note that it is still there."""
    name, competition_id = fleet.name_of(hello.name, key), key.competition_id if key else None
    same = Worker.objects.filter(name=name, instance=hello.instance)
    if same.exclude(key=key).exists():
        raise Conflict(f"Another worker is called {name}.")
    if competition_id and not hello.takes_any_broker_queue:
        raise Conflict(
            "This worker is too old to be limited to a competition, as the site's key asks. "
            "Install the same release on both."
        )
    now = timezone.now()
    if not fleet.live_workers(now).exists():
        excuse_downtime(now)
    ours = {game: get_game(game).rules_versions for game in game_ids()}
    described = ("queue", "slots", "languages", "builders", "packages", "hosting_problem")
    worker, is_new = Worker.objects.update_or_create(
        name=name,
        instance=hello.instance,
        defaults={
            **{part: getattr(hello, part) for part in described},
            "seen_at": now,
            "key": key,
            "broker_queue": fleet.broker_queue(hello, competition_id),
            # The site could not verify a match under any others.
            "rules": _in_both(ours, hello.rules),
        },
    )
    if is_new:
        _forget_departed(name, now)
    missing = sorted(fleet.rules_in(ours) - fleet.rules_in(worker.rules))
    lacking = [f"version {version} of {game}" for game, version in missing]
    if hello.queue == Queue.CORE:
        site = fleet.hosting(competition_id)
        has = {*hello.languages, *hello.builders, *hello.packages}
        lacking += sorted({*site.languages, *site.builders, *site.packages} - has)
    friendly_queue = fleet.friendly_queue(worker) if hello.queue == Queue.REMOTE else ""
    return Welcome(settings.LEASE_SECONDS / 6, lacking, worker.broker_queue, friendly_queue)


def _in_both(ours: dict[str, list[int]], theirs: dict[str, list[int]]) -> dict[str, list[int]]:
    return {game: sorted({*ours[game]} & {*theirs[game]}) for game in ours if game in theirs}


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
