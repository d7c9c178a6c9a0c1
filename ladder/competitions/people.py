"""Joining a competition, being added to it or to its staff, and leaving."""

import re
from collections.abc import Collection

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts import services as accounts
from ladder.accounts.models import User
from ladder.api.errors import Conflict, QuotaExceeded
from ladder.competitions import log, moves, newcomers, services
from ladder.competitions.models import MOST_MEMBERS, Competition, Participant, Team

Role = Participant.Role
MOST_STAFF = 200


def user_called(competition: Competition, name: str) -> User:
    if person := newcomers.known_to(competition).filter(username__iexact=name).first():
        return person
    raise ValidationError({"user": f"There is no user called {name}."})


def find(competition: Competition, name: str) -> Participant:
    if person := competition.participants.present().called(name).select_related("user").first():
        return person
    raise Http404(f"{name} is not in {competition}.")


def are_all_shown(user: Actor, competition: Competition) -> bool:
    return not competition.team_names_only or access.may(user, Act.OVERSEE, competition)


def shown_to(user: Actor, competition: Competition) -> QuerySet[Participant]:
    """The members whose names the user may read."""
    members = competition.participants.members().select_related("user")
    if are_all_shown(user, competition):
        return members
    team = team_of(user, competition)
    return members.filter(team=team) if team else members.none()


def team_of(user: Actor, competition: Competition) -> Team | None:
    place = access.places_of(user).get(competition.pk)
    return competition.teams.get(pk=place.team_id) if place and place.team_id else None


def acting_team(user: Actor, competition: Competition) -> Team:
    """A member's own, and for anyone else the hosts'."""
    return team_of(user, competition) or competition.hosts_team


def with_code(typed: str) -> Competition | None:
    """The code may be typed in any case, and with any hyphens and spaces."""
    open_to_codes = Competition.objects.filter(erased_at=None).exclude(joining="roster")
    return open_to_codes.filter(code=re.sub("[^A-Z0-9]", "", typed.upper())).first()


@transaction.atomic
def join(user: User, competition: Competition, code: str = "") -> Participant:
    """Safe to repeat. The caller has found the competition by its code, or as one they can see."""
    competition = services.lock(user, Act.JOIN, competition)
    known = competition.participants.filter(user=user).first()
    if known and not known.left_at:
        return known
    if competition.joining == Competition.Joining.ROSTER:
        raise PermissionDenied(f"Only its hosts add people to {competition}.")
    if competition.joining == Competition.Joining.CODE and with_code(code) != competition:
        raise ValidationError({"code": f"That is not the code of {competition}."})
    if known and known.was_removed:
        raise PermissionDenied("A host has removed you, and only a host can add you again.")
    return _admit(competition, user, Role.MEMBER)


@transaction.atomic
def add(user: Actor, competition: Competition, person: User, role: str) -> Participant:
    """Safe to repeat. One who is in it already takes the new role."""
    competition = services.lock(user, Act.HOST, competition)
    known = competition.participants.present().filter(user=person).first()
    if known and known.role == role:
        return known
    if known:
        _keep_a_host(known)
    log.note(user, competition, f"Added {person} as {role}.")
    added = _admit(competition, person, role)
    text, link = f"You are now {role} in {competition.heading}.", competition.get_absolute_url()
    accounts.notify_each([person.pk], text, link, competition.pk)
    return added


def _admit(competition: Competition, person: User, role: str) -> Participant:
    everyone, is_member = competition.participants, role == Role.MEMBER
    others = (everyone.members() if is_member else everyone.staff()).exclude(user=person)
    if others.count() >= (most := MOST_MEMBERS if is_member else MOST_STAFF):
        raise QuotaExceeded(f"{competition} has {most} of those, the most allowed.")
    present = {"role": role, "left_at": None, "was_removed": False}
    admitted, _ = everyone.update_or_create(user=person, defaults=present)
    if is_member:
        moves.go_solo(competition, [admitted])
    else:
        moves.move({admitted: None})
    person.forget_places()
    return admitted


@transaction.atomic
def remove(user: Actor, person: Participant) -> None:
    """A host takes anyone out, and anyone leaves unless a roster put them in. Their marks stay."""
    leaves = user == person.user and not person.on_roster
    competition = services.lock(user, Act.JOIN if leaves else Act.HOST, person.competition)
    person = competition.participants.get(pk=person.pk)
    _keep_a_host(person)
    log.note(user, competition, f"Removed {person}.")
    take_out([person], by_a_host=not leaves)


def take_out(people: Collection[Participant], *, by_a_host: bool) -> None:
    moves.move(dict.fromkeys(people))
    Participant.objects.present().filter(pk__in=[person.pk for person in people]).update(
        left_at=timezone.now(), was_removed=by_a_host, on_roster=False, welcome_mail=""
    )


def _keep_a_host(going: Participant) -> None:
    hosts = going.competition.participants.present().filter(role=Role.HOST)
    if list(hosts) == [going]:
        raise Conflict(f"{going} is the only host. Add another first.")


def own_team(user: Actor, competition: Competition) -> Team:
    if team := team_of(user, competition):
        return team
    raise PermissionDenied(f"You are in no team of {competition}.")
