"""Releases queued matches to the broker, a bounded window at a time.

The database is the queue. The broker holds only the next few tasks, so it may lose them all.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, Sum

from ladder.bots import availability, fleet, presence
from ladder.bots.models import Bot
from ladder.matches import shares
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
    Match.Purpose.MILESTONE: 3,
    Match.Purpose.CHALLENGE: 6,
    Match.Purpose.PRACTICE: 6,
    Match.Purpose.LADDER: 9,
}
# For all, while parties share a queue: one's deadline must not go ahead of another's ladder.
IN_TURN = 9

# Takes a match's id, its queue and its priority.
Send = Callable[[int, str, int], None]


class Lane(NamedTuple):
    """Matches that are released in the order of their making."""

    queue: str
    competition: shares.Party
    purpose: str

    @property
    def urgency(self) -> int:
        return PRIORITIES[Match.Purpose(self.purpose)]


def release(now: datetime, send: Send) -> None:
    queued = Match.objects.filter(applied=False, status=Match.Status.QUEUED)
    overdue = _overdue(now)
    waiting = queued.filter(Q(released_at=None) | Q(released_at__lt=overdue), paused=False)
    if not waiting.exists():
        return
    playable = waiting.exclude(_lacks_a_language(now))
    wanted = {Lane(*row) for row in playable.values_list(*Lane._fields).distinct()}
    sent = queued.filter(released_at__gte=overdue).values_list(*Lane._fields)
    in_window = Counter(Lane(*row) for row in sent)
    slots = dict(fleet.live_workers(now).values_list("queue").annotate(Sum("slots")))
    windows = _Windows(slots, wanted, in_window)
    busy = _remote_seats_taken(now)
    for lane in sorted(wanted, key=lambda lane: lane.urgency):
        room, priority = windows.room(lane)
        if room <= 0:
            continue
        candidates = playable.filter(**lane._asdict()).order_by("pk")
        for match in _ready(candidates[: room + LOOK_AHEAD], room, busy, now):
            # Of two schedulers, only one changes the row.
            if waiting.filter(pk=match.pk).update(released_at=now):
                _send_or_take_back(send, match.pk, lane.queue, priority)
                in_window[lane] += 1


class _Windows:
    """A party that has a queue to itself has a window for each purpose. Several share one."""

    def __init__(self, slots: dict[str, int], wanted: set[Lane], in_window: Counter[Lane]) -> None:
        self.slots, self.in_window = slots, in_window
        self.parties: dict[tuple[str, bool], set[shares.Party]] = defaultdict(set)
        for lane in {*wanted, *in_window}:
            self.parties[self._shared(lane)].add(lane.competition)
        self.places = {
            key: shares.places(parties, WINDOW_PER_SLOT * slots.get(key[0], 0))
            for key, parties in self.parties.items()
            if len(parties) > 1 and key[0] in slots
        }

    @staticmethod
    def _shared(lane: Lane) -> tuple[str, bool]:
        """Validations go before all else, as someone waits for each."""
        return lane.queue, lane.purpose == Match.Purpose.VALIDATION

    def room(self, lane: Lane) -> tuple[int, int]:
        """How many more of its matches may go, and with what priority."""
        key = self._shared(lane)
        if key not in self.places:
            window = WINDOW_PER_SLOT * self.slots.get(lane.queue, 0)
            return window - self.in_window[lane], lane.urgency
        taken = sum(
            count
            for other, count in self.in_window.items()
            if self._shared(other) == key and other.competition == lane.competition
        )
        priority = lane.urgency if lane.purpose == Match.Purpose.VALIDATION else IN_TURN
        return self.places[key][lane.competition] - taken, priority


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
