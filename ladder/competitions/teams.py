"""Forming teams and changing them, for hosts and, where they allow it, for members."""

from collections.abc import Sequence

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from ladder import access
from ladder.access import Act, Actor
from ladder.api.errors import Conflict, QuotaExceeded, blaming
from ladder.competitions import limits, log, moves, notices, services
from ladder.competitions.models import Competition, Membership, Participant, Team, team_key

# A new team has new quotas, so a member cannot make one after another.
MOVES_PER_DAY = 5


def listed(competition: Competition) -> QuerySet[Team]:
    """Not those that everyone has left and that own nothing."""
    owning = Team.objects.filter(pk=OuterRef("pk"), bots__isnull=False)
    return competition.teams.competing().filter(Q(is_active=True) | Exists(owning))


def called(competition: Competition, name: str) -> Team:
    """By its name, or else by a member's."""
    if team := competition.teams.competing().filter(key=team_key(name)).first():
        return team
    member = competition.participants.members().called(name).first()
    if member and member.team:
        return member.team
    raise ValidationError({"team": f"{competition} has no team or member called {name}."})


def check_name(name: str) -> None:
    Team._meta.get_field("name").clean(name, None)
    if team_key(name) == Team.HOSTS or Team.SOLO.fullmatch(team_key(name)):
        raise ValidationError(f"The site keeps the name {name} for itself. Choose another.")


@transaction.atomic
def form(user: Actor, competition: Competition, name: str, members: Sequence[str] = ()) -> Team:
    """A member who forms one is in it."""
    competition = services.lock(user, Act.CHOOSE_TEAM, competition)
    team = Team(competition=competition, is_active=False)
    _name(team, name)
    _fill(user, team, members)
    log.note(user, team, f"Formed the team {team}: {team.line_up or 'nobody'}.")
    return team


@transaction.atomic
def change(
    user: Actor, team: Team, name: str | None = None, members: Sequence[str] | None = None
) -> Team:
    """Those who are no longer named go to teams of one."""
    team.competition.locked()
    team = team.locked()
    access.require(user, Act.CHANGE_TEAM, team)
    before = f"{team} ({team.line_up})"
    if name is not None and name != team.name:
        _require_a_say(user, team.competition)
        _name(team, name)
    if members is not None:
        _fill(user, team, members)
    if (after := f"{team} ({team.line_up})") != before:
        log.note(user, team, f"Changed the team {before} to {after}.")
    return team


@transaction.atomic
def accept(user: Actor, team: Team) -> None:
    """Take up its invitation. Safe to repeat."""
    competition = services.lock(user, Act.CHOOSE_TEAM, team.competition)
    person = _mover(user, competition)
    if person.team_id == team.pk:
        return
    if not team.invited.filter(pk=person.pk).exists():
        raise PermissionDenied(f"{team} has not invited you.")
    _check_size(team, team.members.count() + 1)
    _take_in(team, [person])


@transaction.atomic
def leave(user: Actor, team: Team) -> None:
    """For a team of one. Safe to repeat."""
    competition = services.lock(user, Act.CHOOSE_TEAM, team.competition)
    if team.members.filter(user=getattr(user, "pk", None)).exists():
        _let_go(team, [_mover(user, competition)])


def _name(team: Team, name: str) -> None:
    team.name, team.key = " ".join(name.split()), team_key(name)
    with blaming("name"):
        check_name(team.name)
        if team.competition.teams.filter(key=team.key).exclude(pk=team.pk).exists():
            raise ValidationError("Another team has that name.")
    team.save()


def _fill(user: Actor, team: Team, names: Sequence[str]) -> None:
    competition, present = team.competition, set(team.members.all())
    wanted = {_member(competition, name) for name in names}
    invited: set[Participant] = set()
    if not access.may(user, Act.HOST, competition):
        _require_a_say(user, competition)
        own = competition.participants.members().get(user=getattr(user, "pk", None))
        wanted.add(own if own in present else _mover(user, competition))
        if present - wanted:
            raise PermissionDenied("Only a host takes someone out of a team. Anyone can leave.")
        invited = {person for person in wanted - present - {own} if _would_lose(person)}
    _check_size(team, len(wanted))
    if team.is_unnamed and wanted - present:
        raise ValidationError({"name": "Give the team a name, as others are joining it."})
    _let_go(team, list(present - wanted))
    _take_in(team, list(wanted - present - invited))
    newly = competition.participants.filter(pk__in=[each.pk for each in invited])
    text = f"The team {team} invites you to join it."
    notices.tell_people(team, newly.exclude(invitations=team), text, competition.get_absolute_url())
    team.invited.set(invited)


def _member(competition: Competition, name: str) -> Participant:
    if person := competition.participants.members().called(name).first():
        return person
    raise ValidationError({"members": f"{name} is not a member of {competition}."})


def _would_lose(person: Participant) -> bool:
    """A team or a bot, by moving. So another member can only invite them."""
    return person.team is not None and (not person.team.is_unnamed or person.team.bots.exists())


def has_a_say(user: Actor, competition: Competition) -> bool:
    act = Act.CHOOSE_TEAM if competition.members_choose_teams else Act.HOST
    return access.may(user, act, competition)


def _require_a_say(user: Actor, competition: Competition) -> None:
    if not has_a_say(user, competition):
        raise PermissionDenied(f"The hosts of {competition} choose its teams.")


def _mover(user: Actor, competition: Competition) -> Participant:
    """The member who asks, if they may change teams now."""
    _require_a_say(user, competition)
    person = competition.participants.members().filter(user=getattr(user, "pk", None)).first()
    if person is None:
        raise Conflict("The staff are in no team.")
    recent = Membership.objects.filter(participant=person, until__gt=timezone.now() - limits.DAY)
    if recent.count() >= MOVES_PER_DAY:
        raise QuotaExceeded(f"You have changed teams {MOVES_PER_DAY} times today. Ask a host.")
    return person


def _check_size(team: Team, size: int) -> None:
    if size > (most := team.competition.team_size):
        raise ValidationError({"members": f"A team here has at most {most}; that makes {size}."})


def _take_in(team: Team, people: list[Participant]) -> None:
    moves.move(dict.fromkeys(people, team))
    if people:
        notices.tell(team, f"The team {team} is now: {team.line_up}.", team.get_absolute_url())


def _let_go(team: Team, people: list[Participant]) -> None:
    if not people:
        return
    moves.go_solo(team.competition, people)
    names = ", ".join(map(str, people))
    text = f"{names} left {team}, which keeps its bots. Replace any key that they knew."
    notices.tell(team, text, team.get_absolute_url())
    gone = team.competition.participants.filter(pk__in=[person.pk for person in people])
    link = team.competition.get_absolute_url()
    notices.tell_people(team, gone, f"You are no longer in the team {team}.", link)
