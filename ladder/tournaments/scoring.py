"""What a table's matches come to: points, places, and who goes through."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ladder.pairing import points
from ladder.tournaments.models import Entry, Fixture, Table, TableSeat

MOST_TIE_BREAKS = 2
LAST_PLACE = 99

# By seeding.
Seats = Mapping[int, TableSeat]
Sets = Sequence[points.SetPoints]


def walkover(seats: Seats) -> Sets:
    return [points.match_points(_places(seats, {seat.entry.bot_id: 1 for seat in seats.values()}))]


def points_by_set(fixtures: Iterable[Fixture], seats: Seats) -> Sets:
    sets = defaultdict(list)
    for fixture in fixtures:
        by_bot = {seat.bot_id: seat.place or LAST_PLACE for seat in fixture.match.seats.all()}
        sets[fixture.tie_break].append(_places(seats, by_bot))
    return [points.set_points(sets[number]) for number in sorted(sets)]


def _places(seats: Seats, by_bot: Mapping[int, int]) -> points.Places:
    """The absent and the disqualified are last in every match."""
    return {
        seeding: LAST_PLACE
        if seat.absent or seat.entry.status == Entry.Status.DISQUALIFIED
        else by_bot.get(seat.entry.bot_id, LAST_PLACE)
        for seeding, seat in seats.items()
    }


def _out(table: Table, seats: Seats) -> set[int]:
    """Those who may not take a place in the next round, or the title, from one that is still in."""
    gone = {seeding for seeding, seat in seats.items() if seat.entry.status != Entry.Status.ACTIVE}
    return gone if table.advance else set()


def needs_tie_break(table: Table, seats: Seats, sets: Sets) -> bool:
    tied = points.tied_at_the_cut(sets, table.advance, _out(table, seats))
    return tied and len(sets) <= MOST_TIE_BREAKS


def settle(table: Table, seats: Seats, sets: Sets) -> None:
    """Give the seats their places and points, and the table its `decided_by`, yet unsaved."""
    out, cut = _out(table, seats), table.advance
    order = points.finishing_order(sets, out)
    for place, seeding in enumerate(order, start=1):
        seats[seeding].place, seats[seeding].points = place, float(sets[0][seeding])
    if set(order[:cut]) != set(points.finishing_order(sets)[:cut]):
        table.decided_by = Table.Decider.DEPARTURE
    elif points.tied_at_the_cut(sets, cut, out):
        table.decided_by = Table.Decider.SEEDING
    elif points.tied_at_the_cut(sets[:1], cut, out):
        table.decided_by = Table.Decider.TIE_BREAK
    else:
        table.decided_by = ""
