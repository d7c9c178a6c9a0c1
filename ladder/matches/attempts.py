"""A worker's attempt at a match: claimed, kept alive, then reported or lost.

Workers repeat a call whose answer they did not get, so each of these is safe to repeat. Each
locks the match first, which puts the calls about one match in a single order.
"""

import logging
from collections.abc import Mapping
from datetime import datetime, timedelta
from hashlib import sha256
from uuid import UUID

import msgspec
from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from engines.messages import Clock, Limits
from engines.replay import SeatInfo
from ladder import files
from ladder.api.errors import Conflict
from ladder.bots import availability, fleet, presence
from ladder.bots import services as bots
from ladder.bots.models import Bot, BotVersion, Worker, WorkerKey
from ladder.competitions import notices
from ladder.matches import data_folders, demerits, replays
from ladder.matches.models import Attempt, Match, Seat, SeatLog
from ladder.matches.points import Rows
from ladder.matches.services import new_seed
from workers.tickets import Live, Report, SeatReport, Ticket, TicketSeat

logger = logging.getLogger(__name__)

# Often enough for spectators, and many times a lease.
LONGEST_HEARTBEAT_SECONDS = 2.0
LONGEST_DETAIL = 2000


# Their forfeits get no notice of their own.
TOLD_AS_A_WHOLE = {
    Match.Purpose.VALIDATION,
    Match.Purpose.MILESTONE,
    Match.Purpose.PRACTICE,
    Match.Purpose.COMPARISON,
}


def lease_end(now: datetime) -> datetime:
    return now + timedelta(seconds=settings.LEASE_SECONDS)


@transaction.atomic
def claim(
    attempt_id: UUID, match_id: int, worker: str, instance: str = "", key: WorkerKey | None = None
) -> Ticket:
    if key:
        # Locked, so that no claim slips past a revocation.
        WorkerKey.objects.select_for_update(no_key=True).get(pk=key.pk, revoked_at=None)
    within = {"competition": key.competition_id} if key and key.competition_id else {}
    match = _locked_match(pk=match_id, **within)
    seats = list(match.seats.select_related("bot__presence", "version__bot"))
    latest = match.attempts.order_by("number").last()
    if latest and (latest.pk, latest.key, latest.status) == (attempt_id, key, "running"):
        return _ticket(match, seats, latest)
    if match.status != Match.Status.QUEUED or Attempt.objects.filter(pk=attempt_id).exists():
        raise Conflict(f"Match {match_id} is {match.status}.")
    if match.paused:
        raise Conflict(f"Match {match_id} is on hold.")
    claimant = _admitted(worker, instance, key)
    if lacking := what_it_lacks(claimant, match, seats):
        raise Conflict(f"Worker {claimant} cannot {lacking}.")
    _check_offers(seats)
    has_remote = any(seat.bot.kind == Bot.Kind.REMOTE for seat in seats)
    if latest and has_remote and not match.seed_was_chosen:
        # A remote bot may remember the cards that it saw.
        match.seed = new_seed()
    match.status, match.started_at = Match.Status.RUNNING, timezone.now()
    match.crew = claimant.broker_queue
    match.save(update_fields=["seed", "status", "started_at", "crew"])
    attempt = Attempt(
        id=attempt_id,
        match=match,
        number=latest.number + 1 if latest else 1,
        worker=claimant.name,
        key=key,
        lease_expires_at=lease_end(match.started_at),
    )
    ticket = _ticket(match, seats, attempt)
    attempt.seats_digest = digest_of(ticket.plan.seats)
    attempt.save(force_insert=True)
    return ticket


def _admitted(name: str, instance: str, key: WorkerKey | None) -> Worker:
    named = Worker.objects.filter(name=fleet.name_of(name, key), instance=instance, key=key)
    if worker := named.first():
        return worker
    raise Conflict(f"Worker {name} has not been admitted.")


def what_it_lacks(worker: Worker, match: Match, seats: list[Seat]) -> str:
    """What the match needs that the worker cannot do; empty if there is nothing."""
    lacking = fleet.what_it_lacks(worker, match, [seat.version for seat in seats])
    has_no_folders = bool(match.data) and fleet.is_of_first_release(worker)
    return lacking or "give bots their data folders" * has_no_folders


def _check_offers(seats: list[Seat]) -> None:
    """A task may be an old one, from before its bots were given other matches."""
    playing = Seat.objects.filter(match__in=Match.objects.open().filter(status="running"))
    for bot in (seat.bot for seat in seats):
        if availability.is_connected(bot) and (
            busy := availability.why_busy(bot, playing.filter(bot=bot).count())
        ):
            raise Conflict(busy)


def digest_of(seats: list[SeatInfo]) -> str:
    return sha256(msgspec.json.encode(seats)).hexdigest()


def ticket_of(attempt: Attempt) -> Ticket:
    seats = list(attempt.match.seats.select_related("version__bot"))
    return _ticket(attempt.match, seats, attempt)


def _ticket(match: Match, seats: list[Seat], attempt: Attempt) -> Ticket:
    return Ticket(
        name=attempt.name,
        game=match.game,
        rules_version=match.rules_version,
        options=match.options,
        seed=match.seed,
        clock=Clock(**match.clock),
        limits=Limits(memory_mb=match.memory_mb),
        seats=[ticket_seat(seat.version) for seat in seats],
        data=match.data,  # type: ignore[arg-type]
        validation=match.purpose == Match.Purpose.VALIDATION,
        heartbeat_seconds=min(LONGEST_HEARTBEAT_SECONDS, settings.LEASE_SECONDS / 6),
    )


def ticket_seat(version: BotVersion) -> TicketSeat:
    bot = version.bot
    program = bots.house_policy(bot) if bot.kind == Bot.Kind.HOUSE else version.sha256
    return TicketSeat(bot.name, bot.pk, version.number, bot.kind, program)  # type: ignore[arg-type]


def _locked_match(**which: object) -> Match:
    return Match.objects.select_for_update(no_key=True).get(**which)


def locked(attempt_id: UUID, **whose: WorkerKey | None) -> Attempt:
    wanted = Attempt.objects.filter(pk=attempt_id, **whose)
    match = _locked_match(pk__in=wanted.values("match"))
    # Read only now: whoever held the lock may have changed it.
    return match.attempts.defer("live").get(pk=attempt_id)


def require_held(attempt: Attempt) -> None:
    running = attempt.status == Attempt.Status.RUNNING
    if not (running or Attempt.objects.held().filter(pk=attempt.pk).exists()):
        raise Conflict(f"Attempt {attempt.number} at match {attempt.match_id} is over.")


@transaction.atomic
def heartbeat(attempt_id: UUID, live: Live | None, key: WorkerKey | None = None) -> None:
    attempt = locked(attempt_id, key=key)
    require_held(attempt)
    if attempt.status == Attempt.Status.LAPSED:
        Match.objects.filter(pk=attempt.match_id).update(status=Match.Status.RUNNING)
    Attempt.objects.filter(pk=attempt_id).update(
        status=Attempt.Status.RUNNING,
        lease_expires_at=lease_end(timezone.now()),
        excused=False,
        detail="",
        **({"live": msgspec.to_builtins(live)} if live else {}),
    )


@transaction.atomic
def report(
    attempt_id: UUID,
    result: Report,
    replay: File,
    points: Rows | None = None,
    written: Mapping[int, File] = {},
) -> None:
    """Record a result that `verification` has passed."""
    attempt = locked(attempt_id)
    if attempt.status == Attempt.Status.REPORTED:
        return
    require_held(attempt)
    match, outcome = attempt.match, result.outcome
    seats = list(match.seats.select_related("bot__owner", "bot__team"))
    fit_to_keep = replays.without_erased_names(replay, seats)
    stored = "" if fit_to_keep is None else _store_replay(match, fit_to_keep)
    demerits.forgive_one(match)
    data_folders.take_back(attempt, seats, result, written)
    # By owner, so that two reports never wait for each other's notices.
    for seat in sorted(seats, key=lambda seat: seat.bot.holder_key or 0):
        given = result.seats[seat.number]
        seat.place, seat.score = outcome.places[seat.number], outcome.scores[seat.number]
        seat.fault = given.fault.cause if given.fault else ""
        seat.decisions, seat.time_ms = given.decisions, given.time_ms
        if usage := given.usage:
            seat.cpu_ms, seat.wall_ms = usage.cpu_ms, usage.wall_ms
            seat.peak_memory_mb = usage.peak_memory_mb
        seat.save(update_fields=["place", "score", "fault", "decisions", *Seat.USAGE])
        if seat.bot.deleted_at:
            continue
        log = _store_log(seat, given) if given.fault or given.log else SeatLog()
        if given.fault and match.purpose not in TOLD_AS_A_WHOLE and _knows_of(seat.bot, match):
            # A remote bot has no log here, and a hosted one's reason may give a shared deal away.
            more = log.reason if seat.bot.kind == Bot.Kind.REMOTE else "See why."
            notices.tell(
                seat.bot.holder,
                f"{seat.bot} forfeited {match}: {seat.fault}. {more}",
                reverse("match_logs", args=[match.pk]),
            )
    Attempt.objects.filter(pk=attempt_id).update(
        status=Attempt.Status.REPORTED, live=None, seats_digest=""
    )
    Match.objects.filter(pk=match.pk).update(
        status=Match.Status.FINISHED,
        reason=outcome.reason,
        replay=stored,
        points=points,
        finished_at=timezone.now(),
    )
    logger.info("Match %s finished", match.pk, extra={"match": match.pk})


def _knows_of(bot: Bot, match: Match) -> bool:
    return bot.is_reference or match.private_to_id in (None, bot.team_id)


def _store_log(seat: Seat, given: SeatReport) -> SeatLog:
    log = SeatLog(seat=seat, text=_text(given.log), lines=given.log_lines)
    if fault := given.fault:
        log.fault_detail, log.fault_summary = _text(fault.detail), _text(fault.summary or "")
    log.save(force_insert=True)
    return log


def _store_replay(match: Match, replay: File) -> str:
    """Stored before the result commits, so that a result never lacks its replay."""
    name = f"replays/{match.pk // 1000}/{match.pk}.jsonl.gz"
    files.put(name, replay)
    return name


def _text(printed: str) -> str:
    """PostgreSQL cannot store a NUL, and a bot can print one."""
    return printed.replace("\0", "\N{REPLACEMENT CHARACTER}")


@transaction.atomic
def abort(
    attempt_id: UUID,
    detail: str,
    *,
    excused: bool = False,
    seat: int | None = None,
    blameless: bool = False,
) -> None:
    attempt = locked(attempt_id)
    if attempt.status == Attempt.Status.RUNNING:
        attempt.excused |= excused or _cut_off_from_bots(attempt.match)
        drop(attempt, Attempt.Status.ABORTED, _text(detail[:LONGEST_DETAIL]), seat, blameless)


@transaction.atomic
def take_back(attempt_id: UUID, detail: str) -> None:
    """Its worker may not carry on, even if it was only late."""
    attempt = locked(attempt_id)
    if attempt.status == Attempt.Status.RUNNING:
        attempt.excused = True
        drop(attempt, Attempt.Status.ABORTED, detail)
    elif attempt.status == Attempt.Status.LAPSED:
        Attempt.objects.filter(pk=attempt_id).update(status=Attempt.Status.ABORTED)


def _cut_off_from_bots(match: Match) -> bool:
    needs_gateway = match.seats.filter(bot__kind=Bot.Kind.REMOTE).exists()
    return needs_gateway and presence.open_gateway(timezone.now()) is None


def drop(
    attempt: Attempt, status: str, detail: str, seat: int | None = None, blameless: bool = False
) -> None:
    """End a locked attempt with no result, and queue its match again while attempts remain."""
    match, now = attempt.match, timezone.now()
    if status != Attempt.Status.LAPSED and match.seats.filter(bot__erased=True).exists():
        detail = "The account of it is not kept, as it may name a bot that was erased."
    attempt.status, attempt.detail, attempt.live = status, detail, None
    attempt.save(update_fields=["status", "detail", "live", "excused"])
    logger.warning("%s %s: %s", attempt, status, detail, extra={"match": match.pk})
    # No bot can make a worker's report untrue.
    if not (attempt.excused or blameless) and status != Attempt.Status.REJECTED:
        demerits.give(attempt, seat)
    if match.attempts.filter(excused=False).count() < settings.MAX_ATTEMPTS:
        match.status, match.queued_at, match.released_at = Match.Status.QUEUED, now, None
    else:
        match.status, match.finished_at = Match.Status.FAILED, now
        match.reason = f"All {settings.MAX_ATTEMPTS} attempts were lost to faults of the site."
    match.save(update_fields=["status", "queued_at", "released_at", "finished_at", "reason"])
