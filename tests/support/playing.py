"""A ticket played in this process, as a worker would report it."""

import msgspec

from engines.faults import Cause
from workers.referee import play_match
from workers.seats.base import BotFault
from workers.seats.house import HouseSeat
from workers.tickets import Report, SeatReport


class Framed(HouseSeat):
    def decide(self, message, seconds):
        raise BotFault(Cause.CRASHED, "So its worker says.")


def play_ticket(ticket, framing=None, **changes):
    """With random moves for every seat. Returns the report and the replay."""
    plan = msgspec.structs.replace(ticket.plan, **changes)
    seats = [
        (Framed if seat == framing else HouseSeat)("random", luck=plan.seed)
        for seat in range(len(plan.seats))
    ]
    result = play_match(plan, seats)
    by_seat = zip(result.faults, result.decisions, result.time_ms, result.logs, strict=True)
    return Report(result.outcome, [SeatReport(*facts) for facts in by_seat]), result.replay


def with_another_winner(ticket):
    report, replay = play_ticket(ticket)
    places = [2, 1] if report.outcome.places == [1, 2] else [1, 2]
    report.outcome = msgspec.structs.replace(report.outcome, places=places)
    return report, replay


def on_another_deal(ticket):
    return play_ticket(ticket, seed="a luckier deal")


def with_seats_swapped(ticket):
    return play_ticket(ticket, seats=ticket.plan.seats[::-1])


def with_a_forfeit_made_up(ticket):
    report, replay = play_ticket(ticket)
    report.seats[0].fault = BotFault(Cause.TIMED_OUT, "So its worker says.").fault
    return report, replay


def with_half_a_replay(ticket):
    report, replay = play_ticket(ticket)
    return report, replay[: len(replay) // 2]


# Each is for two seats with different bots.
LIES = [
    with_another_winner,
    on_another_deal,
    with_seats_swapped,
    with_a_forfeit_made_up,
    with_half_a_replay,
]
