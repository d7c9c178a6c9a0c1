"""A worker's report counts only once its replay has been played through, and shows its ticket's
match and that very result. The web process that takes the report does it, and holds no lock.
"""

from collections.abc import Mapping
from datetime import timedelta
from uuid import UUID

import msgspec
from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from engines import get_game
from engines.registry import why_missing
from engines.replay import GZIP_MAGIC, Header, ReplayError
from engines.verify import Rerun
from ladder.accounts.services import notify_organisers
from ladder.api.errors import Conflict
from ladder.bots import fleet
from ladder.bots.models import Worker
from ladder.matches import attempts, points
from ladder.matches.models import Attempt
from workers.tickets import Report

# Room for sixteen seats' logs, each escaped.
MOST_REPORT_BYTES = 8 * 2**20
TELL_AGAIN_AFTER = timedelta(hours=1)


class Untrue(Exception):
    """The report is not what playing its ticket gives."""


def receive(attempt: Attempt, report: File, replay: File, written: Mapping[int, File] = {}) -> None:
    """Record the result, or reject it and raise Conflict."""
    if attempt.status == Attempt.Status.REPORTED:
        return
    attempts.require_held(attempt)
    if missing := why_missing(attempt.match.game):
        attempts.take_back(attempt.pk, f"Its report could not be verified. {missing}")
        raise Conflict(missing)
    try:
        result = _read(report)
        rerun = _check(attempt, result, replay)
    except (Untrue, ReplayError) as error:
        # The whole cause may quote a hidden card, and the deal is played again.
        line = error.line if isinstance(error, ReplayError) else None
        cause = f"line {line} of the replay is not what the rules give" if line else error
        _reject(attempt.pk, f"Its report did not verify: {cause}.")
        raise Conflict(f"The report does not verify: {error}.") from None
    replay.seek(0)
    attempts.report(attempt.pk, result, replay, points.of_rerun(rerun), written)


def _read(report: File) -> Report:
    if report.size > MOST_REPORT_BYTES:
        raise Untrue(f"it is over {MOST_REPORT_BYTES // 2**20} MB")
    try:
        return msgspec.json.decode(report.read(), type=Report)
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise Untrue(f"it cannot be read ({error!s:.200})") from None


def _check(attempt: Attempt, result: Report, replay: File) -> Rerun:
    if replay.read(len(GZIP_MAGIC)) != GZIP_MAGIC:
        raise Untrue("the replay is not gzipped")
    replay.seek(0)
    rerun = Rerun(replay)
    # First, so that no worker has us play through a longer game than we asked for.
    _check_header(attempt, rerun.header)
    rerun.finish()
    faults = [seat.fault and seat.fault.cause for seat in result.seats]
    _compare(
        "than its replay",
        outcome=(result.outcome, rerun.match.outcome()),
        forfeit=(faults, rerun.match.faults),
        number_of_moves=([seat.decisions for seat in result.seats], rerun.decisions),
    )
    return rerun


def _check_header(attempt: Attempt, header: Header) -> None:
    plan = attempts.ticket_of(attempt).plan
    options = msgspec.to_builtins(
        get_game(plan.game, plan.rules_version).parse_options(plan.options)
    )
    _compare(
        "than its ticket",
        match=(header.match, plan.match),
        game=(header.game, plan.game),
        version_of_the_rules=(header.rules_version, plan.rules_version),
        seed=(header.seed, plan.seed),
        set_of_options=(header.options, options),
        clock=(header.clock, plan.clock),
        memory_limit=(header.limits, plan.limits),
        # An attempt that was claimed before the upgrade from 1.0.0 has no digest.
        seating=(
            attempts.digest_of(header.seats),
            attempt.seats_digest or attempts.digest_of(plan.seats),
        ),
    )


def _compare(than: str, **pairs: tuple[object, object]) -> None:
    """It quotes neither value, as the seed and the result may be withheld."""
    for name, (found, expected) in pairs.items():
        if found != expected:
            raise Untrue(f"it gives another {name.replace('_', ' ')} {than}")


@transaction.atomic
def _reject(attempt_id: UUID, detail: str) -> None:
    attempt = attempts.locked(attempt_id)
    attempts.require_held(attempt)
    if not _was_rejected_lately(attempt):
        text = f"A report of the worker {attempt.worker} did not verify. Its match is played again."
        notify_organisers(text, reverse("operations"))
    attempt.excused = _another_could_try(attempt)
    attempts.drop(attempt, Attempt.Status.REJECTED, detail)


def _was_rejected_lately(attempt: Attempt) -> bool:
    return Attempt.objects.filter(
        status=Attempt.Status.REJECTED,
        worker=attempt.worker,
        lease_expires_at__gt=timezone.now() - TELL_AGAIN_AFTER,
    ).exists()


def _another_could_try(attempt: Attempt) -> bool:
    """Then a liar cannot use up the match's attempts, and still no match goes round for ever."""
    match, now = attempt.match, timezone.now()
    tried = match.attempts.filter(status=Attempt.Status.REJECTED).values("worker")
    # One that is away for now, as after a restart, may yet come.
    others = Worker.objects.filter(seen_at__gt=now - timedelta(seconds=10 * settings.LEASE_SECONDS))
    others = others.filter(fleet.serving(match.competition_id), queue=match.queue, slots__gt=0)
    seats = list(match.seats.select_related("version"))
    return any(
        not attempts.what_it_lacks(worker, match, seats)
        for worker in others.exclude(name=attempt.worker).exclude(name__in=tried)
    )
