"""The scheduler's part: playing each team when its time has come, and ending a milestone."""

from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from ladder.bots.models import BotVersion
from ladder.competitions import notices
from ladder.competitions.models import Membership, spans
from ladder.isolation import isolated
from ladder.matches import extensions
from ladder.matches import services as matches
from ladder.milestones import runs, selection
from ladder.milestones.models import Milestone, Run

Status = Milestone.Status
TEAMS_AT_ONCE = 200
# An upload that was stamped just in time may not have committed yet.
SETTLING = timedelta(seconds=2)


def tick(now: datetime) -> None:
    due = Q(status__in=[Status.OPEN, Status.RUNNING], due_at__lte=now)
    playing = Q(pk__in=Run.objects.filter(finished_at=None).values("milestone"))
    for milestone in Milestone.objects.filter(due | playing).order_by("pk"):
        with isolated(f"Moving the milestone {milestone} on"):
            if _has_work(milestone, now):
                _advance(milestone, now)


def _has_work(milestone: Milestone, now: datetime) -> bool:
    """Looked at without the lock, as a milestone may wait for an extension for weeks."""
    return (
        milestone.matches.to_take_up().exists()
        or runs.to_queue(milestone).exists()
        or (_is_due(milestone, now) and _to_play(milestone, now).exists())
        or _is_over(milestone, now)
    )


@transaction.atomic
def _advance(milestone: Milestone, now: datetime) -> None:
    milestone = milestone.locked()
    runs.take_up(milestone, now)
    if _is_due(milestone, now):
        _begin_due(milestone, now)
    runs.queue_some(milestone)
    if _is_over(milestone, now):
        _finish(milestone, now)


def _is_due(milestone: Milestone, now: datetime) -> bool:
    return milestone.status != Status.FINISHED and milestone.due_at + milestone.late_window <= now


def _unplayed(milestone: Milestone) -> QuerySet[Any]:
    """The teams that someone's mark follows, and that have no run for their deadline."""
    theirs = Membership.objects.filter(team=OuterRef("pk"))
    manned = theirs.filter(spans(OuterRef("deadline")) | spans(milestone.due_at))
    played = milestone.runs.filter(team=OuterRef("pk"), counts=True, deadline=OuterRef("deadline"))
    teams = selection.with_deadlines(milestone, milestone.competition.teams.competing())
    return teams.filter(Exists(manned), ~Exists(played))


def _to_play(milestone: Milestone, now: datetime) -> QuerySet[Any]:
    return _unplayed(milestone).filter(cutoff__lte=now - SETTLING)


def _begin_due(milestone: Milestone, now: datetime) -> None:
    due = _to_play(milestone, now).order_by("pk").values_list("pk", flat=True)
    teams = milestone.competition.teams.filter(pk__in=list(due[:TEAMS_AT_ONCE]))
    before = set(milestone.runs.filter(counts=True, team__in=teams).values_list("team", flat=True))
    drafts = [
        Run(
            team=chosen.team,
            version=chosen.version,
            chosen_at=chosen.chosen_at,
            deadline=chosen.deadline,
            # Once the deals are out, a bot could have been written for them.
            secret=matches.new_seed() if milestone.published_at else milestone.secret,
            reason="Its deadline changed." if chosen.team.pk in before else "",
        )
        for chosen in selection.selections(milestone, teams.order_by("pk"))
        if not (chosen.version and chosen.version.status == BotVersion.Status.VALIDATING)
    ]
    if runs.begin(milestone, drafts):
        reopen(milestone)


def reopen(milestone: Milestone) -> None:
    milestone.status = Status.RUNNING
    milestone.save(update_fields=["status"])


def _is_over(milestone: Milestone, now: datetime) -> bool:
    return _is_due(milestone, now) and not (
        extensions.in_force(milestone).filter(due_at__gt=now - milestone.late_window).exists()
        or milestone.runs.filter(counts=True, finished_at=None).exists()
        or _unplayed(milestone).exists()
    )


def _finish(milestone: Milestone, now: datetime) -> None:
    is_first_time = milestone.published_at is None
    milestone.status, milestone.published_at = Status.FINISHED, milestone.published_at or now
    milestone.save(update_fields=["status", "published_at"])
    matches.publish(milestone.matches)
    link = milestone.get_absolute_url()
    notices.tell_staff(milestone, f"Every team has been played in {milestone}.", link)
    if is_first_time and milestone.release_when_finished:
        set_released(milestone, now)


def set_released(milestone: Milestone, at: datetime | None) -> bool:
    """With None, the results are held back again. Returns whether that changed anything."""
    if bool(at) == bool(milestone.released_at):
        return False
    milestone.released_at = at
    milestone.save(update_fields=["released_at"])
    matches.set_released(milestone.matches.filter(graded__run__is_practice=False), bool(at))
    if at:
        members = milestone.competition.participants.members()
        text = f"The results of {milestone} are released."
        notices.tell_people(milestone, members, text, milestone.get_absolute_url())
    return True
