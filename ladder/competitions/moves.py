"""The one way in which people change teams. Callers hold the competition's lock."""

from collections.abc import Collection, Mapping

from django.db.models import Exists, OuterRef, Subquery
from django.utils import timezone

from ladder.competitions.models import Competition, Membership, Participant, Team, team_key


def teams_called(competition: Competition, names: Collection[str]) -> dict[str, Team]:
    """By name. Those that are not there yet are made."""
    spelt = {team_key(name): name for name in names}
    found = {team.key: team for team in competition.teams.filter(key__in=spelt)}
    new = [Team(competition=competition, name=spelt[k], key=k) for k in spelt if k not in found]
    found |= {team.key: team for team in Team.objects.bulk_create(new)}
    return {name: found[team_key(name)] for name in names}


def solo_name(person: Participant) -> str:
    return f"solo-{person.pk}"


def go_solo(competition: Competition, people: Collection[Participant]) -> None:
    """Each goes to their own team of one, and finds there what they left in it."""
    teams = teams_called(competition, [solo_name(person) for person in people])
    move({person: teams[solo_name(person)] for person in people})


def move(wanted: Mapping[Participant, Team | None]) -> None:
    """A team keeps its bots, whoever leaves."""
    moves = {one: team for one, team in wanted.items() if one.team_id != (team and team.pk)}
    touched = {one.team_id for one in moves if one.team_id}
    touched |= {team.pk for team in moves.values() if team}
    now, current = timezone.now(), Membership.objects.filter(until=None)
    current.filter(participant__in=list(moves)).update(until=now)
    Membership.objects.bulk_create(
        Membership(participant=one, team=team, since=now) for one, team in moves.items() if team
    )
    Participant.objects.filter(pk__in=[one.pk for one in moves]).update(
        team=Subquery(current.filter(participant=OuterRef("pk")).values("team"))
    )
    Team.invited.through.objects.filter(participant__in=list(moves)).delete()
    Team.objects.filter(pk__in=touched).update(
        is_active=Exists(Participant.objects.filter(team=OuterRef("pk")))
    )
    for one, team in moves.items():
        one.team = team
