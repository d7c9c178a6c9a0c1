"""Who is told: a user or a team, and the organisers or a competition's staff."""

from typing import Any

from django.db.models import QuerySet

from ladder.accounts import services as accounts
from ladder.accounts.models import User
from ladder.competitions.models import Participant, Team


def tell(holder: User | Team | None, text: str, link: str) -> None:
    """House bots have no holder, so nobody is told about them."""
    if isinstance(holder, User):
        accounts.notify(holder, text, link)
    elif holder and holder.of_hosts:
        tell_staff(holder, text, link)
    elif holder:
        tell_people(holder, holder.members.all(), text, link)


def tell_staff(subject: Any, text: str, link: str) -> None:
    if subject.competition_id:
        staff = Participant.objects.staff().filter(competition=subject.competition_id)
        tell_people(subject, staff, text, link)
    else:
        accounts.notify_organisers(text, link)


def tell_people(subject: Any, people: QuerySet[Participant], text: str, link: str) -> None:
    accounts.notify_each(people.values_list("user", flat=True), text, link, subject.competition_id)
