"""The marks of a whole competition, a row for each person, made as they are sent."""

from collections.abc import Iterator

from django.db.models import Min, OuterRef, QuerySet, Subquery

from ladder import access
from ladder.access import Act, Actor
from ladder.competitions import log, names
from ladder.competitions.models import Competition, Membership, Participant
from ladder.milestones import marks
from ladder.milestones.models import Milestone
from ladder.tournaments.models import Entry, Tournament

OF_A_PERSON = ("user", "name", "email", "student_id", "team", "left_at")
OF_A_MILESTONE = ("team", "version", "late_minutes", "won", "played", "points", "note")
# Each takes a query that stays open, and a weekly cup makes many.
MOST_TOURNAMENTS = 100


class _InStep:
    """Memberships in order of person, read alongside the people."""

    def __init__(self, memberships: QuerySet[Membership]) -> None:
        self._rest = marks.first_of_each(memberships)
        self._next = next(self._rest, None)

    def of(self, person: Participant) -> Membership | None:
        while self._next and self._next.participant_id < person.pk:
            self._next = next(self._rest, None)
        return self._next if self._next and self._next.participant_id == person.pk else None


def sheet(user: Actor, competition: Competition) -> tuple[list[str], Iterator[list[object]]]:
    """The header and the rows. Whoever was ever in a team has one."""
    access.require(user, Act.OVERSEE, competition)
    log.note(user, competition, "Downloaded the marks.")
    milestones = list(competition.milestones.order_by("due_at", "pk"))
    held = Tournament.objects.filter(competition=competition).exclude(status="cancelled")
    tournaments = list(held.order_by("-starts_at", "-pk")[:MOST_TOURNAMENTS])[::-1]
    header = [
        *OF_A_PERSON,
        *(f"{each.own_slug}_{column}" for each in milestones for column in OF_A_MILESTONE),
        "total_points",
        *(f"{names.own_part(each.slug)}_place" for each in tournaments),
    ]
    return header, _rows(competition, milestones, tournaments)


def _rows(
    competition: Competition, milestones: list[Milestone], tournaments: list[Tournament]
) -> Iterator[list[object]]:
    graded = [(m, marks.Overrides(m), _InStep(marks.with_runs(m))) for m in milestones]
    placed = [_InStep(_with_places(tournament)) for tournament in tournaments]
    people = competition.participants.filter(pk__in=Membership.objects.values("participant"))
    for person in people.select_related("user", "team").order_by("pk").iterator(marks.ROWS_AT_ONCE):
        theirs = [
            marks.of_membership(milestone, overrides, person.pk, spells.of(person))
            for milestone, overrides, spells in graded
        ]
        yield [
            *(person.user.username, person.name, person.email, person.student_id),
            *(str(person.team or ""), person.left_at and f"{person.left_at:%Y-%m-%d}"),
            *(cell for mark in theirs for cell in _cells(mark)),
            _plain(sum(mark.points or 0 for mark in theirs)),
            *(getattr(spells.of(person), "place", None) for spells in placed),
        ]


def _with_places(tournament: Tournament) -> QuerySet[Membership]:
    """The place of the team's best bot. One that withdrew or was disqualified has none."""
    if tournament.status != Tournament.Status.FINISHED:
        return Membership.objects.none()
    entries = Entry.objects.active().filter(tournament=tournament, bot__team=OuterRef("team"))
    best = entries.values("tournament").annotate(best=Min("final_place")).values("best")
    return marks.memberships_at(tournament).annotate(place=Subquery(best))


def _cells(mark: marks.Mark) -> list[object]:
    total = mark.total if mark.run else None
    note = "" if mark.state == "played" else mark.state.replace("-", " ")
    return [
        str(mark.team or ""),
        str(mark.version or ""),
        mark.late_minutes,
        *((_plain(total.won), total.played) if total else (None, None)),
        None if mark.points is None else _plain(mark.points),
        f"overridden: {mark.override.reason}" if mark.override else note,
    ]


def _plain(number: float) -> float:
    """Whole numbers have no point, which a spreadsheet in another locale would read as text."""
    return int(number) if number == int(number) else round(number, 4)
