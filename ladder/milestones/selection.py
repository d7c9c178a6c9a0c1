"""Which version a milestone plays for a team. The pages and the grading both ask here.

1. The one that the team has handed in by name.
2. Or else its last choice by its deadline, of any of its hosted bots.
3. Or else its first choice in the late window. So later work never makes a team late unasked.
"""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import DateTimeField, ExpressionWrapper, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from ladder.bots.choices import VALIDATED_OR_WAITING
from ladder.bots.models import Bot, BotVersion, Choice
from ladder.competitions.models import Team
from ladder.matches import extensions
from ladder.milestones.models import HandIn, Milestone


class Selection(NamedTuple):
    team: Team
    deadline: datetime
    # The end of its late window, when it is played.
    cutoff: datetime
    version: BotVersion | None
    chosen_at: datetime | None
    by_name: bool

    @property
    def lateness(self) -> timedelta:
        return lateness(self.chosen_at, self.deadline)


def lateness(chosen_at: datetime | None, deadline: datetime) -> timedelta:
    return max((chosen_at or deadline) - deadline, timedelta())


def with_deadlines(milestone: Milestone, teams: QuerySet[Team]) -> QuerySet[Any]:
    timed = teams.annotate(deadline=extensions.deadline_of_each(milestone, "pk"))
    cutoff = ExpressionWrapper(F("deadline") + milestone.late_window, DateTimeField())
    return timed.annotate(cutoff=cutoff)


def selections(
    milestone: Milestone,
    teams: QuerySet[Team],
    among: list[BotVersion.Status] = VALIDATED_OR_WAITING,
) -> list[Selection]:
    """In three queries, however many the teams."""
    standing = milestone.hand_ins.filter(Q(version=None) | Q(version__status__in=among))
    hand_ins = standing.filter(team=OuterRef("pk"), made_at__lte=OuterRef("cutoff"))
    choices = Choice.objects.filter(
        bot__team=OuterRef("pk"), bot__kind=Bot.Kind.HOSTED, version__status__in=among
    )
    in_time = choices.filter(made_at__lte=OuterRef("deadline")).order_by("-pk")
    late = choices.filter(made_at__lte=OuterRef("cutoff")).order_by("pk")
    rows = list(
        with_deadlines(milestone, teams).annotate(
            hand_in=Subquery(hand_ins.order_by("-pk").values("pk")[:1]),
            choice=Coalesce(Subquery(in_time.values("pk")[:1]), Subquery(late.values("pk")[:1])),
        )
    )
    named = _with_versions(HandIn.objects.exclude(version=None), rows, "hand_in")
    chosen = _with_versions(Choice.objects.all(), rows, "choice")
    found = []
    for team in rows:
        word = named.get(team.hand_in) or chosen.get(team.choice)
        version, at = (word.version, word.made_at) if word else (None, None)
        by_name = team.hand_in in named
        found.append(Selection(team, team.deadline, team.cutoff, version, at, by_name))
    return found


def _with_versions(words: QuerySet[Any], teams: list[Any], column: str) -> dict[int, Any]:
    ids = [getattr(team, column) for team in teams]
    rows = words.filter(pk__in=ids).select_related("version__bot").defer("version__log")
    return {word.pk: word for word in rows}


def of_team(
    milestone: Milestone, team: Team, among: list[BotVersion.Status] = VALIDATED_OR_WAITING
) -> Selection:
    return selections(milestone, Team.objects.filter(pk=team.pk), among)[0]
