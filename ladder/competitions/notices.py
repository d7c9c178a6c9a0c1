"""Who is told: a user or a team, and the organisers or a competition's staff."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from django.db.models import QuerySet

from ladder.accounts import services as accounts
from ladder.accounts.models import Notice, User
from ladder.competitions.models import Participant, Team


def tell(holder: User | Team | None, text: str, link: str) -> None:
    tell_each([(holder, text)], link)


def tell_each(news: Iterable[tuple[User | Team | None, str]], link: str) -> None:
    """A text for each holder. House bots have none, so nobody is told about them."""
    written = []
    for holder, text in news:
        notice = partial(Notice, text=text, link=link)
        if isinstance(holder, User):
            written.append(notice(user=holder))
        elif holder:
            people = _staff(holder) if holder.of_hosts else holder.members.all()
            within = holder.competition_id
            written += [notice(user_id=each.user_id, competition_id=within) for each in people]
    accounts.deliver(written)


def _staff(subject: Any) -> QuerySet[Participant]:
    return Participant.objects.staff().filter(competition=subject.competition_id)


def tell_staff(subject: Any, text: str, link: str) -> None:
    if subject.competition_id:
        tell_people(subject, _staff(subject), text, link)
    else:
        accounts.notify_organisers(text, link)


def tell_people(subject: Any, people: QuerySet[Participant], text: str, link: str) -> None:
    accounts.notify_each(people.values_list("user", flat=True), text, link, subject.competition_id)
