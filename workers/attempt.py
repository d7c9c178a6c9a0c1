"""One attempt at a match on a worker: claim it, seat the bots, play, and report."""

import logging
import os
from contextlib import suppress
from functools import partial
from uuid import UUID, uuid4

from engines.faults import Cause
from engines.messages import Decide, Start
from engines.replay import SeatInfo
from workers.hosting.errors import BuildFailed
from workers.hosting.host import Host
from workers.lease import Lease
from workers.referee import Plan, play_match
from workers.seats.base import Answer, BotFault, PlatformFault, Seat
from workers.seats.house import HouseSeat
from workers.seats.remote import RemoteSeat
from workers.service import Refused, Service
from workers.tickets import Claim, Report, SeatReport, Ticket, TicketSeat

logger = logging.getLogger(__name__)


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


def attempt_match(match_id: int, worker: str, service: Service, host: Host) -> None:
    attempt, context = uuid4(), {"match": match_id}
    try:
        ticket = service.claim(attempt, Claim(match_id, worker))
    except Refused as refusal:
        logger.debug("Match %s not claimed: %s", match_id, refusal, extra=context)
        return
    try:
        _play(ticket, attempt, service, host)
    except Exception as error:
        unforeseen = not isinstance(error, PlatformFault)
        logger.warning("Match %s dropped: %s", match_id, error, exc_info=unforeseen, extra=context)
        with suppress(PlatformFault):
            service.abort(attempt, repr(error) if unforeseen else str(error))


def _play(ticket: Ticket, attempt: UUID, service: Service, host: Host) -> None:
    plan = Plan(
        match=ticket.name,
        game=ticket.game,
        options=ticket.options,
        seed=ticket.seed,
        clock=ticket.clock,
        limits=ticket.limits,
        seats=[SeatInfo(seat.bot, seat.version, seat.kind) for seat in ticket.seats],
    )
    with Lease(service, attempt, ticket.heartbeat_seconds) as lease:
        seats = [_seat(seat, ticket, service, host) for seat in ticket.seats]
        result = play_match(plan, seats, lease.watch)
        if lease.stalled and any(result.faults):
            raise PlatformFault("The worker stood still, which may have caused a forfeit.")
        by_seat = zip(result.faults, result.decisions, result.time_ms, result.logs, strict=True)
        report = Report(result.outcome, [SeatReport(*facts) for facts in by_seat])
        service.report(attempt, report, result.replay)


def _seat(seat: TicketSeat, ticket: Ticket, service: Service, host: Host) -> Seat:
    if seat.kind == "house":
        return HouseSeat(seat.program)
    if seat.kind == "remote":
        locate = partial(service.locate, seat.bot_id)
        ca_file = os.environ.get("LADDER_CA_FILE")
        return RemoteSeat(seat.bot_id, locate, service.token, ca_file=ca_file)
    try:
        return host.seat(host.build(seat.program, partial(service.fetch_archive, seat.program)))
    except BuildFailed as failure:
        if ticket.validation:
            return UnbuiltSeat(failure)
        raise PlatformFault(f"{seat.bot} built when it was validated, but not here.") from failure
