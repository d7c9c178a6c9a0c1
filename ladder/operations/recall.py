"""Plays a revoked worker's matches again, a few at each tick, by the contests' own rulings."""

from datetime import datetime

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from ladder.accounts.models import User
from ladder.isolation import isolated
from ladder.ladders import rulings as on_ladders
from ladder.ladders.models import Ladder
from ladder.matches.models import Attempt, Match
from ladder.milestones import rulings as on_milestones
from ladder.milestones.models import Milestone
from ladder.tournaments import rulings as on_tournaments
from ladder.tournaments.models import Tournament

AT_ONCE = 5


def tick(now: datetime) -> None:
    due = Attempt.objects.filter(recall=Attempt.Recall.DUE)
    for attempt in due.select_related("match", "key__recalled_by").order_by("match")[:AT_ONCE]:
        with isolated(f"Recalling {attempt}"), transaction.atomic():
            # Of two schedulers, only one changes the row.
            if due.filter(pk=attempt.pk).update(recall=Attempt.Recall.STANDS):
                recall, detail = _recall(attempt)
                Attempt.objects.filter(pk=attempt.pk).update(recall=recall, detail=detail)


def _recall(attempt: Attempt) -> tuple[Attempt.Recall, str]:
    key = attempt.key
    assert key is not None and key.recalled_by is not None
    try:
        again = _play_again(key.recalled_by, attempt.match, key.recall_reason)
    except ValidationError as refusal:
        return Attempt.Recall.STANDS, " ".join(refusal.messages)
    except PermissionDenied as refusal:
        return Attempt.Recall.STANDS, str(refusal)
    if again is None:
        return Attempt.Recall.VOID, "Its season is closed, or a bot of it cannot play there now."
    return Attempt.Recall.PLAYED_AGAIN, f"Played again as {again}."


def _play_again(user: User, match: Match, reason: str) -> Match | None:
    of_it = {"contest": match.contest_id}
    if match.purpose == Match.Purpose.LADDER:
        return on_ladders.play_again(user, Ladder.objects.get(**of_it), match, reason)
    if match.purpose == Match.Purpose.TOURNAMENT:
        return on_tournaments.play_again(user, Tournament.objects.get(**of_it), match.pk, reason)
    return on_milestones.play_match_again(user, Milestone.objects.get(**of_it), match.pk, reason)
