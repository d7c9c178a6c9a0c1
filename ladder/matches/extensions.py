"""A team's own deadline, which is the usual one unless it has been given a later."""

from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from ladder import times
from ladder.access import Actor
from ladder.api.errors import blaming
from ladder.competitions import log, notices
from ladder.competitions.models import Team
from ladder.matches.contests import HasDeadline
from ladder.matches.models import Extension


def in_force(contest: HasDeadline) -> QuerySet[Extension]:
    return Extension.objects.filter(contest=contest.contest_id, due_at__gt=contest.upload_deadline)


def deadline_of(contest: HasDeadline, team_id: int | None) -> datetime:
    extension = in_force(contest).filter(team=team_id).first() if team_id else None
    return extension.due_at if extension else contest.upload_deadline


def deadline_of_each(contest: HasDeadline, team: str) -> Any:
    """`deadline_of`, for rows whose column `team` has the team."""
    granted = in_force(contest).filter(team=OuterRef(team)).values("due_at")
    return Coalesce(Subquery(granted), Value(contest.upload_deadline))


def grant(
    user: Actor, contest: HasDeadline, team: Team, due_at: datetime, reason: str
) -> Extension:
    """It replaces any that the team had. The caller holds the contest's lock."""
    usual = times.shown(contest.upload_deadline, contest.zone)
    with blaming("due_at"):
        due_at = times.in_zone(due_at, contest.zone)
        # A page shows the deadline to the minute.
        if due_at < contest.upload_deadline.replace(second=0, microsecond=0):
            raise ValidationError(f"That is before the deadline that all have: {usual}.")
    granted = {"due_at": max(due_at, contest.upload_deadline), "reason": reason}
    extension, _ = Extension.objects.update_or_create(
        contest_id=contest.contest_id, team=team, defaults=granted
    )
    text = f"The deadline of {team} for {contest} is now {times.shown(due_at, contest.zone)}."
    notices.tell(team, text, contest.get_absolute_url())
    log.note(user, contest, f"{text} {reason}".strip())
    return extension
