"""Reading a milestone's marks: of a run, a team and a person."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from math import ceil
from typing import Any, NamedTuple

from django.db.models import Exists, F, FilteredRelation, OuterRef, Q, QuerySet

from ladder import access
from ladder.access import Act, Actor
from ladder.bots.models import Bot, BotVersion
from ladder.competitions import people
from ladder.competitions.models import Membership, Participant, Team, spans
from ladder.matches import extensions
from ladder.matches.contests import HasDeadline
from ladder.milestones import selection
from ladder.milestones.models import Milestone, Override, Run
from ladder.milestones.scoring import Tally

ROWS_AT_ONCE = 100


class Result(NamedTuple):
    opponent: Bot
    # The number of its version that the run met.
    version: int
    tally: Tally
    points: float | None


@dataclass(frozen=True)
class Mark:
    milestone: Milestone
    team: Team | None
    run: Run | None
    override: Override | None = None

    @property
    def version(self) -> BotVersion | None:
        return self.run.version if self.run else None

    @property
    def results(self) -> list[Result]:
        if not (self.run and self.run.version_id):
            return []
        rivals = self.milestone.rivals
        tallies = [Tally(*counts) for counts in self.run.tallies or [()] * len(rivals)]
        return [
            Result(rival.bot, met, tally, tally.points(self.milestone.scale, number))
            for number, (rival, met, tally) in enumerate(
                zip(rivals, self.run.opponent_versions, tallies, strict=True), 1
            )
        ]

    @property
    def total(self) -> Tally:
        return Tally(*map(sum, zip(*(result.tally for result in self.results), strict=True)))

    @property
    def late_minutes(self) -> int | None:
        if not (self.run and self.run.version_id):
            return None
        return ceil(selection.lateness(self.run.chosen_at, self.run.deadline).total_seconds() / 60)

    @property
    def state(self) -> str:
        run = self.run
        if run is None:
            return "not-played"
        if run.version_id is None:
            return "no-version"
        if run.finished_at is None:
            return "incomplete" if run.missing else "playing"
        if not (run.counts or run.is_practice):
            return "replaced"
        return "played" if all(result.tally.played for result in self.results) else "all-void"

    @property
    def points(self) -> float | None:
        """None until there is a mark to give."""
        if self.override:
            return self.override.points
        if self.state not in ("played", "no-version"):
            return None
        return round(sum(result.points or 0 for result in self.results), 4)


class Overrides:
    """Those of a milestone that stand."""

    def __init__(self, milestone: Milestone) -> None:
        rows = milestone.overrides.order_by("pk")
        newest = {(row.team_id, row.person_id): row for row in rows}
        self._standing = {key: row for key, row in newest.items() if row.points is not None}

    def of(self, team: Team | None, person_id: int | None = None) -> Override | None:
        of_team = self._standing.get((team.pk, None)) if team else None
        return self._standing.get((None, person_id)) or of_team


def runs_for(user: Actor, milestone: Milestone) -> QuerySet[Run]:
    """Newest first. A member sees their team's, and until the release only its practice."""
    runs = milestone.runs.select_related("team", "version__bot").defer("version__log")
    if not access.may(user, Act.OVERSEE, milestone):
        runs = runs.filter(team=people.team_of(user, milestone.competition))
        runs = runs if milestone.released_at else runs.filter(is_practice=True)
    return runs.order_by("-pk")


def of_run(milestone: Milestone, run: Run) -> Mark:
    return Mark(milestone, run.team, run)


def teams_in(milestone: Milestone) -> QuerySet[Team]:
    """Those that have been played, and those that have members now."""
    played = Q(pk__in=milestone.runs.filter(counts=True).values("team"))
    return milestone.competition.teams.competing().filter(played | Q(is_active=True))


def of_teams(milestone: Milestone, teams: list[Team]) -> list[Mark]:
    counting = milestone.runs.filter(counts=True, team__in=teams).select_related("version__bot")
    runs = {run.team_id: run for run in counting.defer("version__log")}
    overrides = Overrides(milestone)
    return [Mark(milestone, team, runs.get(team.pk), overrides.of(team)) for team in teams]


def memberships_at(contest: HasDeadline) -> QuerySet[Membership]:
    """By person, with the one that their mark follows first.

    That is of the team that they were in at the usual deadline, unless it had no bot by its own
    and they were in another at that one's deadline.
    """
    theirs = Membership.objects.filter(team__competition=contest.competition_id)
    timed = theirs.annotate(deadline=extensions.deadline_of_each(contest, "team"))
    bots = Bot.objects.filter(team=OuterRef("team"), created_at__lte=OuterRef("deadline"))
    at_the_usual = spans(contest.upload_deadline)
    judged = timed.annotate(stands=at_the_usual & Q(Exists(bots)), at_its_own=spans(F("deadline")))
    counted = judged.filter(Q(at_its_own=True) | at_the_usual)
    return counted.order_by("participant", "-stands", "-at_its_own", "-deadline")


def first_of_each(memberships: QuerySet[Membership]) -> Iterator[Membership]:
    rows = memberships.iterator(ROWS_AT_ONCE)
    return (next(theirs) for _, theirs in groupby(rows, lambda row: row.participant_id))


def with_runs(milestone: Milestone) -> QuerySet[Membership]:
    counting = Q(team__runs__milestone=milestone.pk, team__runs__counts=True)
    rows: Any = memberships_at(milestone).annotate(
        run=FilteredRelation("team__runs", condition=counting)
    )
    return rows.select_related("team", "run__version__bot")


def of_membership(
    milestone: Milestone, overrides: Overrides, person_id: int, spell: Membership | None
) -> Mark:
    """`spell` is from `with_runs`."""
    team = spell.team if spell else None
    return Mark(milestone, team, getattr(spell, "run", None), overrides.of(team, person_id))


def of_person(milestone: Milestone, person: Participant) -> Mark:
    spell = with_runs(milestone).filter(participant=person).first()
    return of_membership(milestone, Overrides(milestone), person.pk, spell)


def own_mark(user: Actor, milestone: Milestone) -> Mark | None:
    """A member's, once it is released."""
    members = milestone.competition.participants.members()
    person = members.filter(user=getattr(user, "pk", None)).first()
    return of_person(milestone, person) if person and milestone.released_at else None
