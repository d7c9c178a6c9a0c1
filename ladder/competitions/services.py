"""Creating a competition, and its settings. `people`, `teams` and `roster` have the rest."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Count

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts.models import User
from ladder.api.errors import QuotaExceeded
from ladder.competitions import log
from ladder.competitions.models import Competition, Participant, Team, new_code
from ladder.terms import TERMS

FIXED = frozenset({"slug", "game"})
# What a host chooses, and a copy starts with.
SETTINGS = (
    *("title", "description", *TERMS, "time_zone"),
    *("visibility", "joining", "team_size", "members_choose_teams", "replays", "team_names_only"),
    *("languages", "kinds", "uploads_per_day", "practice_per_day"),
)
# Each has a share of the workers.
MOST_HOSTED = 50


@transaction.atomic
def create(user: Actor, **fields: Any) -> Competition:
    """Its maker is its first host."""
    access.require(user, Act.CONVENE)
    if not access.may(user, Act.EXCEED_QUOTAS):
        _check_room(user)
    on_their_own = fields.get("joining") != Competition.Joining.ROSTER
    competition = Competition(**{"members_choose_teams": on_their_own} | fields)
    if competition.share != Competition().share:
        access.require(user, Act.SHARE_WORKERS)
    competition.full_clean(validate_constraints=False)
    try:
        competition.save()
    except IntegrityError:
        raise ValidationError({"slug": "That slug is taken."}) from None
    competition.teams.create(name=Team.HOSTS, key=Team.HOSTS, of_hosts=True)
    if isinstance(user, User):
        competition.participants.create(user=user, role=Participant.Role.HOST)
        user.forget_places()
    log.note(user, competition, f"Created {competition}.")
    return competition


def _check_room(user: Actor) -> None:
    hosted = [pk for pk, place in access.places_of(user).items() if place.role == access.HOST]
    if Competition.objects.filter(pk__in=hosted, archived_at=None).count() >= MOST_HOSTED:
        raise QuotaExceeded(f"You host {MOST_HOSTED} competitions. Archive one first.")


def lock(user: Actor, act: Act, competition: Competition) -> Competition:
    """A fresh copy, for a user who may still do that to it."""
    competition = competition.locked()
    access.require(user, act, competition)
    return competition


@transaction.atomic
def change(user: Actor, competition: Competition, **fields: Any) -> Competition:
    """Contests that exist keep their own terms."""
    competition = lock(user, Act.HOST, competition)
    changes = log.differences(competition, fields)
    if fixed := FIXED.intersection(changes):
        raise ValidationError(dict.fromkeys(fixed, "This cannot change."))
    if "share" in changes:
        access.require(user, Act.SHARE_WORKERS)
    for name, value in changes.items():
        setattr(competition, name, value)
    competition.full_clean()
    sized = competition.teams.annotate(size=Count("members"))
    if team := sized.filter(size__gt=competition.team_size).first():
        raise ValidationError({"team_size": f"{team} has {team.size} members."})
    competition.save()
    log.note_changes(user, competition, changes)
    return competition


@transaction.atomic
def replace_code(user: Actor, competition: Competition) -> Competition:
    competition = lock(user, Act.HOST, competition)
    competition.code = new_code()
    competition.save(update_fields=["code"])
    log.note(user, competition, "Replaced the code.")
    return competition
