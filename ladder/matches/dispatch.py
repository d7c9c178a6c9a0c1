"""Releases queued matches to the broker, a bounded window at a time.

The database is the queue. The broker holds only the next few tasks, so it may lose them all.
"""

from collections import Counter
from collections.abc import Callable
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, Sum

from ladder.bots import availability, fleet, presence
from ladder.bots.models import Bot
from ladder.matches.models import Match, MatchQuerySet, Seat

# Tasks waiting at the broker, per slot of a queue and per purpose: enough that no slot idles
# between two ticks.
WINDOW_PER_SLOT = 3
# How far past matches that must wait for their bots the scheduler looks for ones that need not.
LOOK_AHEAD = 200
# The broker hands out lower numbers first. Its steps are 0, 3, 6 and 9.
PRIORITIES = {
    Match.Purpose.VALIDATION: 0,
    Match.Purpose.TOURNAMENT: 3,
    Match.Purpose.CHALLENGE: 6,
    Match.Purpose.LADDER: 9,
}

# Takes a match's id, its queue and its priority.
Send = Callable[[int, str, int], None]


def release(now: datetime, send: Send) -> None:
    queued = Match.objects.filter(applied=False, status=Match.Status.QUEUED)
    overdue = _overdue(now)
    waiting = queued.filter(Q(released_at=None) | Q(released_at__lt=overdue), paused=False)
    wanted = set(waiting.values_list("queue", "purpose").distinct())
    if not wanted:
        return
    in_window = Counter(queued.filter(released_at__gte=overdue).values_list("queue", "purpose"))
    slots = dict(fleet.live_workers(now).values_list("queue").annotate(Sum("slots")))
    busy = _remote_seats_taken(now)
    playable = waiting.exclude(_lacks_a_language(now))
    for queue, purpose in sorted(wanted, key=lambda kind: PRIORITIES[Match.Purpose(kind[1])]):
        room = WINDOW_PER_SLOT * slots.get(queue, 0) - in_window[queue, purpose]
        if room <= 0:
            continue
        candidates = playable.filter(queue=queue, purpose=purpose).order_by("pk")
        for match in _ready(candidates[: room + LOOK_AHEAD], room, busy, now):
            # Of two schedulers, only one changes the row.
            if waiting.filter(pk=match.pk).update(released_at=now):
                _send_or_take_back(send, match.pk, queue, PRIORITIES[Match.Purpose(purpose)])


def _send_or_take_back(send: Send, match_id: int, queue: str, priority: int) -> None:
    try:
        send(match_id, queue, priority)
    except Exception:
        Match.objects.filter(pk=match_id).update(released_at=None)
        raise


def _lacks_a_language(now: datetime) -> Exists:
    """Every claim of such a match would be refused, while it kept its place in the window."""
    offers = fleet.live_workers(now).values_list("languages", flat=True)
    hosted = {language for offer in offers for language in offer}
    seats = Seat.objects.filter(match=OuterRef("pk"))
    return Exists(seats.exclude(version__language__in=["", *hosted]))


def _overdue(now: datetime) -> datetime:
    """A task released before this, and still not claimed, may have been lost."""
    return now - timedelta(seconds=settings.LEASE_SECONDS)


def _remote_seats_taken(now: datetime) -> Counter[int]:
    started = Q(status=Match.Status.RUNNING) | Q(released_at__gte=_overdue(now))
    seats = Seat.objects.filter(
        match__in=Match.objects.open().filter(started), bot__kind=Bot.Kind.REMOTE
    )
    return Counter(seats.values_list("bot_id", flat=True))


def _ready(candidates: MatchQuerySet, room: int, busy: Counter[int], now: datetime) -> list[Match]:
    matches = list(candidates.only("queued_at"))
    remote: dict[int, list[Bot]] = {match.pk: [] for match in matches}
    seats = Seat.objects.filter(match__in=list(remote), bot__kind=Bot.Kind.REMOTE)
    for seat in seats.select_related("bot__presence"):
        remote[seat.match_id].append(seat.bot)
    open_since = presence.open_since(now) if any(remote.values()) else None
    ready: list[Match] = []
    for match in matches:
        if len(ready) == room:
            break
        # The time to show up runs only while there is a gateway to connect to.
        awaited_since = max(match.queued_at, open_since or now)
        if not any(_holds_up(bot, busy[bot.pk], awaited_since, now) for bot in remote[match.pk]):
            ready.append(match)
            busy.update(bot.pk for bot in remote[match.pk])
    return ready


def _holds_up(bot: Bot, seats_taken: int, awaited_since: datetime, now: datetime) -> bool:
    if bot.online:
        return bool(availability.why_busy(bot, seats_taken))
    lost_with_its_gateway = hasattr(bot, "presence")
    absent_for = now - max(awaited_since, bot.left_at or awaited_since)
    return lost_with_its_gateway or absent_for <= timedelta(seconds=settings.NO_SHOW_SECONDS)


def why_waiting(match: Match, now: datetime) -> str:
    """What a queued match is waiting for, in words; empty for any other match."""
    if match.status != Match.Status.QUEUED:
        return ""
    if match.paused:
        return "Its tournament is paused."
    workers = list(fleet.live_workers(now).filter(queue=match.queue))
    if not workers:
        return "No worker is running."
    for seat in match.seats.all():
        bot, language = seat.bot, seat.version.language
        if language and not any(language in worker.languages for worker in workers):
            return f"No running worker can host a bot in {language}."
        if bot.kind == Bot.Kind.REMOTE and match.released_at is None:
            if not bot.online and presence.open_since(now) is None:
                return f"No gateway is running, so {bot} cannot connect."
            if not bot.online:
                return f"{bot} is offline, and forfeits if it does not connect soon."
            if busy := availability.why_busy(bot, _remote_seats_taken(now)[bot.pk]):
                return busy
    return "Every worker is busy."
