"""Moving a friendly on. Nothing is locked while a move is worked out: it is saved only if no
other has been saved meanwhile.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import Any

import msgspec
from cachetools import LRUCache
from django.conf import settings
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from engines import game_ids
from engines.faults import Cause
from engines.match import Plan
from engines.messages import Clock, Limits
from engines.registry import why_missing
from ladder.api.errors import Conflict
from ladder.bots.models import Bot
from ladder.bots.services import house_policy
from ladder.friendlies.models import Chair, Friendly
from ladder.isolation import isolated
from workers.seats.house import HouseSeat
from workers.sitting import MOVED_ON, Asking, Guest, OutOfTurn, Sight, Sitting
from workers.tickets import Step

# These answer within the request that they follow, for up to so long. Workers ask all other bots.
QUICK_BOTS = ("random", "greedy")
QUICK_SECONDS = 1.0
MOST_STEPS = 20_000
WORKER_EXPECTED_WITHIN = timedelta(seconds=5)

# Playing a long game's steps again would take most of the time that a move has.
_recent: LRUCache[bytes, Sitting] = LRUCache(32)
_recent_lock = threading.Lock()


def _plan(friendly: Friendly) -> Plan:
    return Plan(
        f"friendly-{friendly.pk}",
        friendly.game,
        friendly.options,
        friendly.seed,
        Clock(**friendly.clock),
        Limits(friendly.memory_mb),
        [chair.info for chair in friendly.chairs.all()],
        friendly.rules_version,
    )


@contextmanager
def sitting_of(friendly: Friendly) -> Iterator[Sitting]:
    """As its steps leave it, and for this thread alone."""
    if missing := why_missing(friendly.game):
        raise Conflict(missing)
    plan, steps = _plan(friendly), msgspec.convert(friendly.steps, list[Step])
    key = msgspec.json.encode(plan)
    with _recent_lock:
        sitting = _recent.pop(key, None)
    if sitting is None or sitting.steps != steps[: len(sitting.steps)]:
        sitting = Sitting(plan)
    for step in steps[len(sitting.steps) :]:
        sitting.take(step)
    try:
        yield sitting
    except OutOfTurn as error:
        raise Conflict(str(error)) from None
    with _recent_lock:
        _recent[key] = sitting


def carry_on(friendly: Friendly, step: Step | None = None) -> None:
    """Take the step of the seat to act, if one is given, and all that need no waiting."""
    with sitting_of(friendly) as sitting:
        if step:
            sitting.take(step)
        _settle(friendly, sitting)


def _settle(friendly: Friendly, sitting: Sitting) -> None:
    chairs, deadline = friendly.chairs.all(), time.monotonic() + QUICK_SECONDS
    while (seat := sitting.to_act) is not None:
        if chairs[seat].resigned:
            sitting.take(Step(fault=Cause.DISCONNECTED))
        elif (policy := _quick_policy(chairs[seat])) and time.monotonic() < deadline:
            start, question = sitting.match.start_message(seat), sitting.question(sitting.at)
            sitting.take(Guest(HouseSeat(policy)).answer(start, question))
        else:
            break
    now, too_long = timezone.now(), seat is not None and len(sitting.steps) > MOST_STEPS
    changes: dict[str, Any] = {
        "steps": msgspec.to_builtins(sitting.steps),
        "at": sitting.at,
        "to_act": seat,
        "waits_for_bot": seat is not None and chairs[seat].version is not None,
        "summoned_at": None,
        "failures": 0,
        "stopped": f"A game may have {MOST_STEPS:,} moves." * too_long,
        "moved_at": now,
        "ended_at": now if seat is None or too_long else None,
    }
    if not Friendly.objects.open().filter(pk=friendly.pk, at=friendly.at).update(**changes):
        raise OutOfTurn(MOVED_ON)
    vars(friendly).update(changes)


def _quick_policy(chair: Chair) -> str | None:
    bot = chair.version.bot if chair.version else None
    if bot and bot.kind == Bot.Kind.HOUSE and house_policy(bot) in QUICK_BOTS:
        return house_policy(bot)
    return None


def move(chair: Chair, asking: Asking) -> None:
    with sitting_of(chair.friendly) as sitting:
        sitting.choose(chair.number, asking)
        _settle(chair.friendly, sitting)


def hint(chair: Chair, at: int) -> int:
    with sitting_of(chair.friendly) as sitting:
        return sitting.hint(chair.number, at)


def resign(chair: Chair) -> None:
    """It forfeits at its next decision, as a replay has no place for a forfeit before."""
    Chair.objects.filter(pk=chair.pk).update(resigned=True)
    friendly = Friendly.objects.with_chairs().get(pk=chair.friendly_id)
    if friendly.to_act == chair.number and not friendly.ended_at:
        with suppress(Conflict):
            carry_on(friendly)


def stop(friendly: Friendly, reason: str) -> None:
    unmoved = Friendly.objects.open().filter(pk=friendly.pk, at=friendly.at)
    unmoved.update(stopped=reason, ended_at=timezone.now())


def sight(chair: Chair, since: int) -> Sight | dict[str, Any]:
    """For a page that is up to date, only what can change without a move."""
    friendly = chair.friendly
    standing = {"note": _note(chair), "stopped": bool(friendly.stopped)}
    if since and since == friendly.at:
        names = [str(each) for each in friendly.chairs.all()]
        return {"at": since, "names": names, **standing}
    with sitting_of(friendly) as sitting:
        return msgspec.structs.replace(sitting.sight(chair.number, since), **standing)


def _note(chair: Chair) -> str:
    friendly = chair.friendly
    if friendly.stopped:
        return f"The game was stopped, with no result. {friendly.stopped}"
    if friendly.to_act is None:
        return ""
    if chair.resigned:
        return "You have resigned. The replay will be here when the game has ended."
    if friendly.acting.is_vacant:
        return "Nobody has taken that seat yet."
    overdue = timezone.now() - friendly.moved_at > WORKER_EXPECTED_WITHIN
    if friendly.waits_for_bot and overdue and not friendly.summoned_at:
        return "No worker that can run that bot is connected. The game goes on when one is."
    return ""


def replay(friendly: Friendly) -> bytes:
    """Empty until it has a result, since it shows every hand."""
    if not friendly.has_result:
        return b""
    with sitting_of(friendly) as sitting:
        return sitting.result.replay


def tick(now: datetime) -> None:
    """A person forfeits who has let the idle time pass, or resigned as their turn was coming."""
    idle_since = now - timedelta(hours=settings.FRIENDLY_IDLE_HOURS)
    resigned = Chair.objects.filter(
        friendly=OuterRef("pk"), number=OuterRef("to_act"), resigned=True
    )
    stuck = Friendly.objects.open().filter(Q(moved_at__lt=idle_since) | Exists(resigned))
    for friendly in stuck.with_chairs()[:10]:
        with isolated(f"Ending {friendly}"), suppress(Conflict):
            if friendly.waits_for_bot or friendly.to_act is None or friendly.game not in game_ids():
                stop(friendly, "The site could not go on with it.")
            else:
                carry_on(
                    friendly, None if friendly.acting.resigned else Step(fault=Cause.TIMED_OUT)
                )
