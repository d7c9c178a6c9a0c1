"""How far a match has got, and what it waits for, as its author is told."""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from engines.registry import why_missing
from ladder.bots import availability, fleet, presence
from ladder.bots.models import Bot, BotVersion
from ladder.matches import attempts, dispatch
from ladder.matches.models import Attempt, Match

ALL_BUSY = "Every worker is busy."


class Stage(StrEnum):
    QUEUED = "queued"
    BUILDING = "building"
    PLAYING = "playing"


class Progress(NamedTuple):
    stage: Stage
    # 1 for the next to start; None once it has.
    place: int | None
    text: str
    # Of a queued match: `why_waiting`, with which `text` begins.
    waiting_for: str = ""


def of_version(version: BotVersion) -> Progress | None:
    """None unless it is being validated."""
    if version.status != BotVersion.Status.VALIDATING:
        return None
    trial = Match.objects.filter(seats__version=version).first()
    if trial is None:
        return Progress(Stage.QUEUED, None, why_missing(version.bot.game) or "Joining the queue.")
    return of_match(trial) or Progress(Stage.PLAYING, None, "Being judged.")


def of_match(match: Match) -> Progress | None:
    """None once it is over."""
    if match.status == Match.Status.QUEUED:
        place, why = _place(match), why_waiting(match, timezone.now())
        text = f"{why} It is number {place} in the queue." if place else why
        return Progress(Stage.QUEUED, place, text, why)
    if match.status != Match.Status.RUNNING:
        return None
    if match.attempts.filter(status=Attempt.Status.RUNNING, live__isnull=False).exists():
        return Progress(Stage.PLAYING, None, "Being played.")
    return Progress(Stage.BUILDING, None, "Being built and started.")


def _place(match: Match) -> int | None:
    """By urgency and turn alone. Shares, and bots that are busy, can change the order."""
    if match.paused:
        return None
    urgency = dispatch.PRIORITIES[Match.Purpose(match.purpose)]
    sooner = [purpose for purpose, each in dispatch.PRIORITIES.items() if each < urgency]
    alike = [purpose for purpose, each in dispatch.PRIORITIES.items() if each == urgency]
    earlier = Q(turn__lt=match.turn) | Q(turn=match.turn, pk__lt=match.pk)
    queued = Match.objects.open().filter(status=match.status, queue=match.queue, paused=False)
    return queued.filter(Q(purpose__in=sooner) | Q(earlier, purpose__in=alike)).count() + 1


def why_waiting(match: Match, now: datetime) -> str:
    """What a queued match is waiting for, in words; empty for any other match."""
    if match.status != Match.Status.QUEUED:
        return ""
    if missing := why_missing(match.game):
        return missing
    if match.paused:
        return "Its tournament is paused."
    serving = fleet.live_workers(now).filter(fleet.serving(match.competition_id))
    workers, seats = serving.filter(queue=match.queue, slots__gt=0), list(match.seats.all())
    lacks = {worker: attempts.what_it_lacks(worker, match, seats) for worker in workers}
    if not lacks:
        return "No worker is running."
    if all(lacks.values()):
        return f"No running worker can {' and '.join(sorted(set(lacks.values())))}."
    if match.released_at is not None:
        return ALL_BUSY
    for seat in seats:
        if absence := _why_not_there(seat.bot, now):
            return absence
    able = {worker.broker_queue for worker, lacking in lacks.items() if not lacking}
    crews = [crew for crew in fleet.crews(now) if crew.broker_queue in able]
    # It may have been released since it was read, and must not count against itself.
    limits = [dispatch.allowance_of(crew, now, besides=match.pk).why_not(match) for crew in crews]
    return limits[0] if limits and all(limits) else ALL_BUSY


def _why_not_there(bot: Bot, now: datetime) -> str:
    if bot.kind != Bot.Kind.REMOTE:
        return ""
    if bot.online:
        return availability.why_busy(bot, dispatch.remote_seats_taken(now)[bot.pk])
    if presence.open_since(now) is None:
        return f"No gateway is running, so {bot} cannot connect."
    return f"{bot} is offline, and forfeits if it does not connect soon."
