"""A worker's attempt at a match: claimed, kept alive, then reported or lost.

Workers repeat a call whose answer they did not get, so each of these is safe to repeat. Each
locks the match first, which puts the calls about one match in a single order.
"""

import logging
from datetime import datetime, timedelta
from uuid import UUID

import msgspec
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from engines.messages import Clock, Limits
from ladder.accounts.services import notify
from ladder.api.errors import Conflict
from ladder.bots import services as bots
from ladder.bots.models import Bot, Worker
from ladder.matches.models import OPEN, Attempt, Match, Seat, SeatLog
from ladder.matches.services import new_seed
from workers.tickets import Live, Report, Ticket, TicketSeat

logger = logging.getLogger(__name__)

# Often enough for spectators, and many times a lease.
LONGEST_HEARTBEAT_SECONDS = 2.0
# A finished match takes one strike away, so a bot is benched once it sits in more than one
# aborted attempt in five. Honest bots are in far fewer, and one that dodges its losses in more.
STRIKES_PER_ABORT = 4
STRIKES_TO_BENCH = 32


def lease_end(now: datetime) -> datetime:
    return now + timedelta(seconds=settings.LEASE_SECONDS)


@transaction.atomic
def claim(attempt_id: UUID, match_id: int, worker: str) -> Ticket:
    match = Match.objects.select_for_update().get(pk=match_id)
    seats = list(match.seats.select_related("bot", "version"))
    latest = match.attempts.order_by("number").last()
    if latest and latest.pk == attempt_id and latest.status == Attempt.Status.RUNNING:
        return _ticket(match, seats, latest)
    if match.status != Match.Status.QUEUED or (latest and latest.pk == attempt_id):
        raise Conflict(f"Match {match_id} is {match.status}.")
    if match.held:
        raise Conflict(f"Match {match_id} is on hold.")
    _check_worker(worker, seats)
    if latest and any(seat.bot.kind == Bot.Kind.REMOTE for seat in seats):
        # A remote bot may remember the cards that it saw.
        match.seed = new_seed()
    match.status, match.started_at = Match.Status.RUNNING, timezone.now()
    match.save(update_fields=["seed", "status", "started_at"])
    attempt = match.attempts.create(
        id=attempt_id,
        number=latest.number + 1 if latest else 1,
        worker=worker,
        lease_expires_at=lease_end(match.started_at),
    )
    return _ticket(match, seats, attempt)


def _check_worker(name: str, seats: list[Seat]) -> None:
    worker = Worker.objects.filter(name=name).first()
    if worker is None:
        raise Conflict(f"Worker {name} has not been admitted.")
    for language in {seat.version.language for seat in seats} - {""}:
        if worker.hosting_problem or language not in worker.languages:
            raise Conflict(f"Worker {name} cannot run a bot in {language}.")


def _ticket(match: Match, seats: list[Seat], attempt: Attempt) -> Ticket:
    return Ticket(
        name=f"{match.pk}-{attempt.number}",
        game=match.game,
        options=match.options,
        seed=match.seed,
        clock=Clock(**match.clock),
        limits=Limits(memory_mb=match.memory_mb),
        seats=[
            TicketSeat(
                bot=seat.bot.name,
                bot_id=seat.bot_id,
                version=seat.version.number,
                kind=seat.bot.kind,
                program=bots.house_policy(seat.bot)
                if seat.bot.kind == Bot.Kind.HOUSE
                else seat.version.sha256,
            )
            for seat in seats
        ],
        validation=match.purpose == Match.Purpose.VALIDATION,
        heartbeat_seconds=min(LONGEST_HEARTBEAT_SECONDS, settings.LEASE_SECONDS / 6),
    )


def locked(attempt_id: UUID) -> Attempt:
    match_id = Attempt.objects.values_list("match_id", flat=True).get(pk=attempt_id)
    match = Match.objects.select_for_update().get(pk=match_id)
    return match.attempts.defer("live").get(pk=attempt_id)


def _require_standing(attempt: Attempt) -> None:
    """A worker that was only late carries on, unless another attempt has begun."""
    match = attempt.match
    if attempt.status == Attempt.Status.RUNNING:
        return
    superseded = match.attempts.filter(number__gt=attempt.number).exists()
    if attempt.status != Attempt.Status.LAPSED or superseded or match.status not in OPEN:
        raise Conflict(f"Attempt {attempt.number} at match {match.pk} is over.")


@transaction.atomic
def heartbeat(attempt_id: UUID, live: Live | None) -> None:
    attempt = locked(attempt_id)
    _require_standing(attempt)
    if attempt.status == Attempt.Status.LAPSED:
        Match.objects.filter(pk=attempt.match_id).update(status=Match.Status.RUNNING)
    Attempt.objects.filter(pk=attempt_id).update(
        status=Attempt.Status.RUNNING,
        lease_expires_at=lease_end(timezone.now()),
        excused=False,
        detail="",
        **({"live": msgspec.to_builtins(live)} if live else {}),
    )


def report(attempt_id: UUID, result: Report, replay: File) -> None:
    match_id = Attempt.objects.values_list("match_id", flat=True).get(pk=attempt_id)
    # The file goes first, and outside the transaction: a result never lacks its replay.
    stored = default_storage.save(f"replays/{match_id // 1000}/{match_id}.jsonl.gz", replay)
    try:
        is_new = _record(attempt_id, result, stored)
    except Conflict:
        default_storage.delete(stored)
        raise
    if not is_new:
        default_storage.delete(stored)


@transaction.atomic
def _record(attempt_id: UUID, result: Report, replay_name: str) -> bool:
    attempt = locked(attempt_id)
    if attempt.status == Attempt.Status.REPORTED:
        return False
    _require_standing(attempt)
    match = attempt.match
    seats = list(match.seats.select_related("bot__owner"))
    outcome = result.outcome
    if not len(seats) == len(result.seats) == len(outcome.places) == len(outcome.scores):
        raise Conflict(f"Match {match.pk} has {len(seats)} seats.")
    for seat, given in zip(seats, result.seats, strict=True):
        seat.place, seat.score = outcome.places[seat.number], outcome.scores[seat.number]
        seat.fault = given.fault.cause if given.fault else ""
        seat.decisions, seat.time_ms = given.decisions, given.time_ms
        seat.save(update_fields=["place", "score", "fault", "decisions", "time_ms"])
        if given.fault or given.log:
            detail = given.fault.detail if given.fault else ""
            SeatLog.objects.create(seat=seat, fault_detail=_text(detail), text=_text(given.log))
        if given.fault and match.purpose != Match.Purpose.VALIDATION:
            notify(seat.bot.owner, f"{seat.bot} forfeited {match}: {seat.fault}. See its log.")
        if seat.bot.abort_strikes:
            Bot.objects.filter(pk=seat.bot_id, abort_strikes__gt=0).update(
                abort_strikes=F("abort_strikes") - 1
            )
    Attempt.objects.filter(pk=attempt_id).update(status=Attempt.Status.REPORTED, live=None)
    Match.objects.filter(pk=match.pk).update(
        status=Match.Status.FINISHED,
        reason=outcome.reason,
        replay=replay_name,
        finished_at=timezone.now(),
    )
    logger.info("Match %s finished", match.pk, extra={"match": match.pk})
    return True


def _text(printed: str) -> str:
    """PostgreSQL cannot store a NUL, and a bot can print one."""
    return printed.replace("\0", "\N{REPLACEMENT CHARACTER}")


@transaction.atomic
def abort(attempt_id: UUID, detail: str) -> None:
    attempt = locked(attempt_id)
    if attempt.status == Attempt.Status.RUNNING:
        drop(attempt, Attempt.Status.ABORTED, _text(detail))


def drop(attempt: Attempt, status: str, detail: str) -> None:
    """End a locked attempt with no result, and queue its match again while attempts remain."""
    match, now = attempt.match, timezone.now()
    attempt.status, attempt.detail, attempt.live = status, detail, None
    attempt.save(update_fields=["status", "detail", "live", "excused"])
    logger.warning("%s %s: %s", attempt, status, detail, extra={"match": match.pk})
    if not attempt.excused:
        _give_strikes(match)
    if match.attempts.filter(excused=False).count() < settings.MAX_ATTEMPTS:
        match.status, match.queued_at, match.released_at = Match.Status.QUEUED, now, None
    else:
        match.status, match.finished_at = Match.Status.FAILED, now
        match.reason = f"All {settings.MAX_ATTEMPTS} attempts were lost to faults of the site."
    match.save(update_fields=["status", "queued_at", "released_at", "finished_at", "reason"])


def _give_strikes(match: Match) -> None:
    seated = Bot.objects.filter(pk__in=match.seats.values("bot")).exclude(kind=Bot.Kind.HOUSE)
    seated.update(abort_strikes=F("abort_strikes") + STRIKES_PER_ABORT)
    for bot in seated.filter(abort_strikes__gte=STRIKES_TO_BENCH):
        bots.bench(bot, "Too many of its matches had to be abandoned and played again.")
