"""Benches a bot that keeps turning up in lost attempts, so that nobody dodges losses that way."""

from datetime import timedelta

from django.conf import settings
from django.db.models import F, QuerySet

from ladder.bots import services as bots
from ladder.bots.models import HOLDER_KEY, Bot
from ladder.matches.models import Attempt, Match, Seat

# A finished match takes one demerit away, so a bot is benched once it sits in more than one
# aborted attempt in five. Honest bots are in far fewer, and one that dodges its losses in more.
DEMERITS_PER_ABORT = 4
DEMERITS_TO_BENCH = 32


def give(attempt: Attempt, seat: int | None = None) -> None:
    marked = _locked(_answerable(attempt.match, seat).exclude(pk__in=_already_marked(attempt)))
    marked.update(demerits=F("demerits") + DEMERITS_PER_ABORT)
    for bot in marked.filter(demerits__gte=DEMERITS_TO_BENCH).order_by("owner"):
        bots.bench(bot, "Too many of its matches had to be abandoned and played again.")


def forgive_one(match: Match) -> None:
    _locked(_seated(match).filter(demerits__gt=0)).update(demerits=F("demerits") - 1)


def _seated(match: Match) -> QuerySet[Bot]:
    return Bot.objects.filter(pk__in=match.seats.values("bot")).exclude(kind=Bot.Kind.HOUSE)


def _answerable(match: Match, seat: int | None) -> QuerySet[Bot]:
    """As few as may be, or anyone could bench a rival with matches that cannot be finished."""
    seats = match.seats.all() if seat is None else match.seats.filter(number=seat)
    if match.asker is not None:
        seats = seats.alias(holder=HOLDER_KEY).filter(holder=match.asker)
    return _seated(match).filter(pk__in=seats.values("bot"))


def _locked(wanted: QuerySet[Bot]) -> QuerySet[Bot]:
    """Always in one order, or two matches of the same bots could deadlock."""
    rows = wanted.select_for_update(no_key=True).order_by("pk")
    return Bot.objects.filter(pk__in=list(rows.values_list("pk", flat=True)))


def _already_marked(attempt: Attempt) -> list[int]:
    """A worker's death is one mishap, however many of a bot's matches it was playing."""
    if attempt.status != Attempt.Status.LAPSED:
        return []
    margin, end = timedelta(seconds=settings.LEASE_SECONDS / 2), attempt.lease_expires_at
    lost_with_it = Attempt.objects.filter(
        worker=attempt.worker,
        status=Attempt.Status.LAPSED,
        excused=False,
        lease_expires_at__range=(end - margin, end + margin),
    ).exclude(pk=attempt.pk)
    seats = Seat.objects.filter(match__in=lost_with_it.values("match"))
    return list(seats.values_list("bot", flat=True))
