"""One attempt at a match on a worker: claim it, seat the bots, play, and report."""

import logging
import os
import time
import traceback
from contextlib import ExitStack, suppress
from functools import partial
from uuid import UUID, uuid4

from engines.faults import Cause
from engines.messages import Decide, Start
from workers.environment import disk_was_full
from workers.hosting import data_folder
from workers.hosting.data_folder import BadData, Loan
from workers.hosting.errors import BuildFailed
from workers.hosting.host import Host
from workers.lease import Lease
from workers.referee import play_match
from workers.seats.base import Answer, BotFault, GameFault, PlatformFault, Seat
from workers.seats.house import HouseSeat
from workers.seats.relay import admits_bots
from workers.seats.remote import RemoteSeat
from workers.service import Refused, RefusedByService, Service, Unreachable
from workers.tickets import Abort, Claim, Report, SeatReport, Ticket, TicketSeat
from workers.watchdog import is_in_a_game, watchdog

logger = logging.getLogger(__name__)

# A slot that fails at once would be free at once, and take the matches of every healthy worker.
REST_AFTER_FAULT_SECONDS = 10.0


class UnbuiltSeat(Seat):
    """Stands in for a new version that does not build, so that its validation has a verdict."""

    def __init__(self, failure: BuildFailed) -> None:
        self._failure = failure

    def start(self, message: Start, seconds: float) -> None:
        raise BotFault(Cause.COULD_NOT_START, str(self._failure))

    def decide(self, message: Decide, seconds: float) -> Answer:
        raise AssertionError("A seat that did not start is never asked to decide.")

    def log(self) -> str:
        return self._failure.log


def attempt_match(claim: Claim, service: Service, host: Host) -> None:
    attempt, context = uuid4(), {"match": claim.match}
    try:
        ticket = service.claim(attempt, claim)
    except (Refused, Unreachable) as error:
        level = logging.DEBUG if isinstance(error, RefusedByService) else logging.WARNING
        logger.log(level, "Match %s not claimed: %s", claim.match, error, extra=context)
        return
    try:
        _play(ticket, attempt, service, host)
    except PlatformFault as fault:
        logger.warning("Match %s dropped: %s", claim.match, fault, extra=context)
        _drop(attempt, service, fault, fault)
    except Exception as error:
        logger.warning("Match %s dropped: %s", claim.match, error, exc_info=True, extra=context)
        _drop(attempt, service, PlatformFault(repr(error)), error)


def _drop(attempt: UUID, service: Service, fault: PlatformFault, cause: Exception) -> None:
    excused, blameless = fault.excused or disk_was_full(cause), isinstance(fault, GameFault)
    with suppress(PlatformFault):
        service.abort(attempt, Abort(str(fault), excused, fault.seat, blameless))
    if not (blameless or isinstance(fault, RefusedByService) or _came_from_rules(cause)):
        time.sleep(REST_AFTER_FAULT_SECONDS)


def _came_from_rules(error: Exception) -> bool:
    through = is_in_a_game(traceback.walk_tb(error.__traceback__))
    return through and not isinstance(error, OSError | MemoryError)


def _play(ticket: Ticket, attempt: UUID, service: Service, host: Host) -> None:
    with Lease(service, attempt, ticket.heartbeat_seconds) as lease, ExitStack() as lent:
        seats, loans = [], {}
        for number, seat in enumerate(ticket.seats):
            try:
                if ticket.data and seat.kind == "hosted":
                    files = data_folder.unpack(service.fetch_data(attempt, number))
                    loans[number] = lent.enter_context(Loan(files, kept=ticket.data == "write"))
                seats.append(_seat(seat, ticket, service, host, loans.get(number)))
            except PlatformFault as fault:
                # Or every bot at the table would answer for one bot's build.
                fault.seat = number
                raise
            except BadData as error:
                raise PlatformFault(f"A data folder cannot be lent. {error}", number) from None
        with watchdog(ticket.plan.clock, lambda: lease.decisions):
            result = play_match(ticket.plan, seats, lease.watch, needs_replay=True)
        if lease.stalled and any(result.faults):
            raise PlatformFault("The worker stood still, which may have caused a forfeit.")
        by_seat = zip(
            result.faults, result.decisions, result.time_ms, result.logs, result.usage, strict=True
        )
        report = Report(result.outcome, [SeatReport(*facts) for facts in by_seat])
        for told, lines in zip(report.seats, result.log_lines, strict=True):
            told.log_lines = lines
        written = {
            number: archive
            for number, loan in loans.items()
            if loan.kept and (archive := _take_back(loan, seats[number], report.seats[number]))
        }
        service.report(attempt, report, result.replay, written)


def _take_back(loan: Loan, seat: Seat, report: SeatReport) -> bytes | None:
    """An archive of the files that the bot wrote. The report gets the rest, or the reason."""
    try:
        if report.fault or not seat.left_in_time:
            raise BadData("It forfeited, or did not exit within a second of `end`.")
        written, report.deleted = loan.changes()
        return data_folder.pack(written) if written else None
    except BadData as error:
        report.log += f"\n{data_folder.NOT_KEPT}. {error}\n"
        return None


def locate_bot(service: Service, bot_id: int, ca_file: str | None) -> str | None:
    """A bot counts as absent only once a gateway has shown that it would be let in."""
    found = service.whereabouts(bot_id)
    if found.gateway or (found.open_gateway and admits_bots(found.open_gateway, ca_file)):
        return found.gateway
    raise PlatformFault("no gateway is open to the bot")


def _seat(
    seat: TicketSeat, ticket: Ticket, service: Service, host: Host, loan: Loan | None
) -> Seat:
    if seat.kind == "house":
        return HouseSeat(seat.program)
    if seat.kind == "remote":
        ca_file = os.environ.get("LADDER_CA_FILE")
        locate = partial(locate_bot, service, seat.bot_id, ca_file)
        return RemoteSeat(seat.bot_id, locate, service.token, ca_file=ca_file)
    try:
        program = host.build(seat.program, partial(service.fetch_archive, seat.program))
        return host.seat(program, ticket.plan.game, loan)
    except BuildFailed as failure:
        if ticket.validation:
            return UnbuiltSeat(failure)
        raise PlatformFault(f"{seat.bot} built when it was validated, but not here.") from failure
