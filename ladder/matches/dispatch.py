"""Releases queued matches to the broker, a bounded window at a time.

The database is the queue. The broker holds only the next few tasks, so it may lose them all.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from itertools import filterfalse, islice
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, Min, OuterRef, Q

from engines import game_ids
from ladder.bots import availability, fleet, presence
from ladder.bots.fleet import Crew
from ladder.bots.models import Bot
from ladder.matches import askers, shares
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
    Match.Purpose.COMPARISON: 9,
}
# For all, while parties share a queue: one's deadline must not go ahead of another's ladder.
IN_TURN = 9

# Takes a match's id, its queue and its priority.
Send = Callable[[int, str, int], None]


class Lane(NamedTuple):
    """Matches that are released in the order of their turns, and then of their making."""

    competition: shares.Party
    purpose: str

    @property
    def urgency(self) -> int:
        return PRIORITIES[Match.Purpose(self.purpose)]


def release(now: datetime, send: Send) -> None:
    if _waiting(now).exists():
        crews = fleet.crews(now)
        for crew in crews:
            _release_to(crew, _wanted_of(crew, crews, now), now, send)


def _waiting(now: datetime) -> MatchQuerySet:
    queued = Match.objects.filter(applied=False, status=Match.Status.QUEUED, paused=False)
    # Without its game we could not verify a result, whatever the workers have.
    queued = queued.filter(game__in=game_ids())
    return queued.filter(Q(released_at=None) | Q(released_at__lt=_overdue(now)))


def _given_to(crew: Crew, now: datetime) -> MatchQuerySet:
    """The matches that it plays, or that were sent to it and are not overdue."""
    return _started(now).filter(crew=crew.broker_queue)


def _started(now: datetime) -> MatchQuerySet:
    started = Q(status=Match.Status.RUNNING) | Q(released_at__gte=_overdue(now))
    return Match.objects.open().filter(started)


def _playable_by(crew: Crew, matches: MatchQuerySet) -> MatchQuerySet:
    """Every claim of any other would be refused, while it kept its place in the window."""
    own = Q(competition=crew.competition_id) if crew.is_limited else Q()
    if fleet.is_of_first_release(crew):
        own &= Q(data="")
    has_rules = Q(pk__in=[])
    for game, version in crew.rules:
        has_rules |= Q(game=game, rules_version=version)
    seats = Seat.objects.filter(match=OuterRef("pk"))
    hosted = Q(version__language__in=["", *crew.languages])
    built = Q(version__builder__in=["", *crew.builders])
    return matches.filter(own, has_rules, ~Exists(seats.exclude(hosted & built)), queue=crew.queue)


def _wanted_of(crew: Crew, crews: list[Crew], now: datetime) -> MatchQuerySet:
    """A bot sent since 1.0.0 may need the simulator, so it goes to a newer worker if one can."""
    playable = _playable_by(crew, _waiting(now))
    if fleet.is_of_first_release(crew):
        is_new = Exists(Seat.objects.filter(match=OuterRef("pk")).exclude(version__entry=""))
        for newer in filterfalse(fleet.is_of_first_release, crews):
            theirs = _playable_by(newer, _waiting(now)).filter(is_new)
            playable = playable.exclude(pk__in=theirs.values("pk"))
    return playable


def allowance_of(crew: Crew, now: datetime, besides: int = 0) -> askers.Allowance:
    asked = _given_to(crew, now).exclude(asker=None).exclude(pk=besides).only("asker", "purpose")
    return askers.Allowance(crew.slots, asked)


def _release_to(crew: Crew, playable: MatchQuerySet, now: datetime, send: Send) -> None:
    firsts = playable.values_list(*Lane._fields).annotate(Min("turn"), Min("pk"))
    wanted = {Lane(party, purpose): first for party, purpose, *first in firsts}
    if not wanted:
        return
    sent = _given_to(crew, now).filter(status=Match.Status.QUEUED)
    in_window = Counter(Lane(*row) for row in sent.values_list(*Lane._fields))
    windows, allowance = _Windows(crew.slots, set(wanted), in_window), allowance_of(crew, now)
    for lane in sorted(wanted, key=lambda lane: (lane.urgency, wanted[lane])):
        room, priority = windows.room(lane)
        if room <= 0:
            continue
        candidates = playable.filter(**lane._asdict()).order_by("turn", "pk")[: room + LOOK_AHEAD]
        ready = [match.pk for match in islice(_ready(candidates, allowance, now), room)]
        released = _mark_released(ready, crew, now) if ready else []
        _send_or_take_back(send, released, crew, priority)
        in_window[lane] += len(released)


class _Windows:
    """A party that has a crew to itself has a window for each purpose. Several share one."""

    def __init__(self, slots: int, wanted: set[Lane], in_window: Counter[Lane]) -> None:
        self.size, self.in_window = WINDOW_PER_SLOT * slots, in_window
        parties: dict[bool, set[shares.Party]] = defaultdict(set)
        for lane in {*wanted, *in_window}:
            parties[self._goes_first(lane)].add(lane.competition)
        self.places = {
            key: shares.places(sharing, self.size)
            for key, sharing in parties.items()
            if len(sharing) > 1
        }

    @staticmethod
    def _goes_first(lane: Lane) -> bool:
        """Validations go before all else, as someone waits for each."""
        return lane.purpose == Match.Purpose.VALIDATION

    def room(self, lane: Lane) -> tuple[int, int]:
        """How many more of its matches may go, and with what priority."""
        key = self._goes_first(lane)
        if key not in self.places:
            return self.size - self.in_window[lane], lane.urgency
        taken = sum(
            count
            for other, count in self.in_window.items()
            if self._goes_first(other) == key and other.competition == lane.competition
        )
        return self.places[key][lane.competition] - taken, lane.urgency if key else IN_TURN


@transaction.atomic
def _mark_released(ids: list[int], crew: Crew, now: datetime) -> list[int]:
    """Those that still wait, in the same order. Of two schedulers, only one gets a match."""
    unsent = _waiting(now).filter(pk__in=ids).select_for_update(no_key=True, skip_locked=True)
    ours = set(unsent.values_list("pk", flat=True))
    Match.objects.filter(pk__in=ours).update(released_at=now, crew=crew.broker_queue)
    return [match_id for match_id in ids if match_id in ours]


def _send_or_take_back(send: Send, ids: list[int], crew: Crew, priority: int) -> None:
    for sent, match_id in enumerate(ids):
        try:
            send(match_id, crew.broker_queue, priority)
        except Exception:
            Match.objects.filter(pk__in=ids[sent:]).update(released_at=None)
            raise


def _overdue(now: datetime) -> datetime:
    """A task released before this, and still not claimed, may have been lost."""
    return now - timedelta(seconds=settings.LEASE_SECONDS)


def remote_seats_taken(now: datetime) -> Counter[int]:
    seats = Seat.objects.filter(match__in=_started(now), bot__kind=Bot.Kind.REMOTE)
    return Counter(seats.values_list("bot_id", flat=True))


def _ready(
    candidates: MatchQuerySet, allowance: askers.Allowance, now: datetime
) -> Iterator[Match]:
    """Each is counted against its asker and its remote bots as it is yielded."""
    matches = list(candidates.only("queued_at", "asker", "purpose"))
    remote: dict[int, list[Bot]] = {match.pk: [] for match in matches}
    seats = Seat.objects.filter(match__in=list(remote), bot__kind=Bot.Kind.REMOTE)
    for seat in seats.select_related("bot__presence"):
        remote[seat.match_id].append(seat.bot)
    any_remote = any(remote.values())
    open_since = presence.open_since(now) if any_remote else None
    busy = remote_seats_taken(now) if any_remote else Counter()
    for match in matches:
        if allowance.why_not(match):
            continue
        # The time to show up runs only while there is a gateway to connect to.
        awaited_since = max(match.queued_at, open_since or now)
        if any(_holds_up(bot, busy[bot.pk], awaited_since, now) for bot in remote[match.pk]):
            continue
        busy.update(bot.pk for bot in remote[match.pk])
        allowance.take(match)
        yield match


def _holds_up(bot: Bot, seats_taken: int, awaited_since: datetime, now: datetime) -> bool:
    if bot.online:
        return bool(availability.why_busy(bot, seats_taken))
    lost_with_its_gateway = hasattr(bot, "presence")
    absent_for = now - max(awaited_since, bot.left_at or awaited_since)
    return lost_with_its_gateway or absent_for <= timedelta(seconds=settings.NO_SHOW_SECONDS)
