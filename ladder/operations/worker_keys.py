"""Giving a worker a key of its own, revoking it, and having its matches played again."""

import secrets
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Count, Max, Q, QuerySet
from django.http import Http404
from django.utils import timezone

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts.models import User
from ladder.api.errors import Conflict
from ladder.bots.models import WorkerKey
from ladder.bots.services import hash_key
from ladder.competitions.models import Competition
from ladder.matches import attempts
from ladder.matches.models import Attempt, Match
from ladder.matches.passes import KEY_PREFIX
from ladder.rulings.record import clean_reason

MOST_IN_USE = 1000


def listed(user: Actor) -> QuerySet[WorkerKey]:
    access.require(user, Act.MANAGE_WORKERS)
    keys = WorkerKey.objects.select_related("competition", "recalled_by")
    return keys.annotate(seen_at=Max("pools__seen_at")).order_by("-pk")


def find(user: Actor, name: str) -> WorkerKey:
    if name.isascii() and (key := listed(user).filter(name=name.lower()).first()):
        return key
    raise Http404(f"No worker's key is called {name!r:.80}.")


def add(user: Actor, name: str, competition: Competition | None = None) -> tuple[WorkerKey, str]:
    """Returns the secret too, which is not kept."""
    access.require(user, Act.MANAGE_WORKERS)
    if WorkerKey.objects.filter(revoked_at=None).count() >= MOST_IN_USE:
        raise Conflict(f"{MOST_IN_USE} keys are in use, the most allowed. Revoke one first.")
    secret = KEY_PREFIX + secrets.token_hex(32)
    key = WorkerKey(name=name.strip().lower(), key_hash=hash_key(secret), competition=competition)
    key.full_clean(validate_unique=False)
    try:
        with transaction.atomic():
            key.save()
    except IntegrityError:
        raise ValidationError({"name": f"A worker is, or was, called {key}."}) from None
    return key, secret


@transaction.atomic
def revoke(user: Actor, key: WorkerKey) -> None:
    """Its matches under way go to other workers, and count against no bot. Safe to repeat."""
    access.require(user, Act.MANAGE_WORKERS)
    WorkerKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now())
    key.pools.all().delete()
    held = Attempt.objects.held().filter(key=key).order_by("match")
    for attempt_id in list(held.values_list("pk", flat=True)):
        attempts.take_back(attempt_id, "Its worker's key was revoked.")


@transaction.atomic
def play_again(user: User, key: WorkerKey, reason: str, since: datetime | None = None) -> int:
    """Revoke it, and mark its results in contests for `recall`. Returns how many."""
    revoke(user, key)
    WorkerKey.objects.filter(pk=key.pk).update(recalled_by=user, recall_reason=clean_reason(reason))
    counting = key.attempts.filter(
        Q(match__finished_at__gte=since) if since else Q(),
        status=Attempt.Status.REPORTED,
        recall__in=["", Attempt.Recall.STANDS],
        match__contest__isnull=False,
        match__annulled="",
    ).exclude(match__purpose=Match.Purpose.PRACTICE)
    return counting.update(recall=Attempt.Recall.DUE)


def record_of(key: WorkerKey) -> dict[str, int]:
    """How many of its attempts have each status, and each outcome of a recall."""
    counts = {each.name.lower(): Count("pk", filter=Q(status=each)) for each in Attempt.Status}
    counts |= {each.name.lower(): Count("pk", filter=Q(recall=each)) for each in Attempt.Recall}
    return key.attempts.aggregate(**counts)
