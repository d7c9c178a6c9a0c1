"""Takes a person's names, and their bots', out of stored texts.

A name can be any word, such as "match" or "not". So it is replaced only as a whole word, in texts
about what the person took part in, and from the time when the name was theirs.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from allauth.account.models import EmailAddress
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Q, QuerySet
from django.urls import Resolver404, resolve

from ladder.accounts.models import Notice, User
from ladder.bots.models import Bot, WorkerKey
from ladder.comparisons.models import Comparison
from ladder.competitions.models import LogLine
from ladder.matches.models import Attempt, Extension, Match, Seat
from ladder.milestones.models import Override, Run
from ladder.rulings.models import Ruling
from ladder.tournaments.models import Tournament


class Name(NamedTuple):
    text: str
    stand_in: str
    since: datetime
    # When it became free for others to take.
    until: datetime | None = None

    def replace(self, rows: QuerySet[Any], column: str, written_at: str = "") -> None:
        word = re.compile(rf"(?<![\w-]){re.escape(self.text)}(?![\w-])", re.IGNORECASE)
        longest = rows.model._meta.get_field(column).max_length
        for pk, text in list(self.found_in(rows, column, written_at).values_list("pk", column)):
            changed = word.sub(self.stand_in, text)[:longest]
            rows.model._base_manager.filter(pk=pk).update(**{column: changed})

    def found_in(self, rows: QuerySet[Any], column: str, written_at: str) -> QuerySet[Any]:
        rows = rows.filter(**{f"{column}__icontains": self.text})
        if written_at:
            rows = rows.filter(**{f"{written_at}__gte": self.since})
        if written_at and self.until:
            rows = rows.filter(**{f"{written_at}__lte": self.until})
        return rows


def replace(person: User, stand_in: str, bots: QuerySet[Bot]) -> None:
    """Call it once their bots are deleted, and while they still have their name."""
    played = Seat.objects.filter(bot__in=bots).values("match")
    # A bot that comes back to its table has matches struck that it was not in.
    cups = Tournament.objects.filter(entries__bot__in=bots).values("contest")
    matches = Match.objects.filter(Q(pk__in=played) | Q(contest__in=cups))
    rulings = Ruling.objects.filter(Q(bot__in=bots) | Q(match__in=played))
    joined = person.participations.values("competition")
    for name in _names(person, stand_in, bots):
        notices = name.found_in(Notice.objects.exclude(user=person), "text", "created_at")
        about = [notice.pk for notice in notices if _concerns(notice, person, bots, matches)]
        name.replace(Notice.objects.filter(pk__in=about), "text")
        name.replace(matches.filter(status=Match.Status.CANCELLED), "reason", "finished_at")
        name.replace(Attempt.objects.filter(match__in=matches), "detail")
        name.replace(Tournament.objects.filter(note__contains=f" {name.text} v"), "note")
        name.replace(rulings, "reason", "created_at")
        name.replace(rulings, "reversal_reason", "reversed_at")
        name.replace(WorkerKey.objects.exclude(recall_reason=""), "recall_reason")
        name.replace(bots, "benched")
        name.replace(Comparison.objects.filter(bot__in=bots), "stopped_because")
        name.replace(LogEntry.objects.all(), "object_repr", "action_time")
        name.replace(LogLine.objects.filter(competition__in=joined), "text")
        name.replace(Notice.objects.filter(competition__in=joined), "text")
        name.replace(Override.objects.filter(milestone__competition__in=joined), "reason")
        name.replace(Run.objects.filter(milestone__competition__in=joined), "reason")
        name.replace(Extension.objects.filter(team__competition__in=joined), "reason")
    # These may give a name or an address that they no longer have.
    addresses = EmailAddress.objects.filter(user=person).values_list("pk", flat=True)
    for model, ids in [(User, [person.pk]), (EmailAddress, list(addresses))]:
        entries = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(model))
        entries.filter(object_id__in=map(str, ids)).update(object_repr=stand_in)


def _names(person: User, stand_in: str, bots: QuerySet[Bot]) -> Iterator[Name]:
    # The address first, as it may hold the name.
    if person.email:
        yield Name(person.email, stand_in, person.date_joined)
    yield Name(person.username, stand_in, person.date_joined)
    for details in person.participations.values_list("email", "name"):
        yield from (Name(text, stand_in, person.date_joined) for text in details if text)
    for bot in bots.all():
        since = bot.created_at
        for former in bot.former_names.all():
            yield Name(former.name, bot.name, since, bot.deleted_at)
            since = former.until


def _concerns(notice: Notice, person: User, bots: QuerySet[Bot], matches: QuerySet[Match]) -> bool:
    """Whether it tells of what they did, or leads to something that they took part in."""
    if notice.text.startswith(f"{person} has "):
        return True
    try:
        named = resolve(notice.link).kwargs
    except Resolver404:
        # Notices of 1.0.0 have no link to tell by.
        return True
    if "match_id" in named:
        return matches.filter(pk=named["match_id"]).exists()
    if "slug" in named:
        return (
            bots.filter(ladder_entries__season__ladder__slug=named["slug"]).exists()
            or bots.filter(tournament_entries__tournament__slug=named["slug"]).exists()
        )
    return bots.filter(name=named.get("name", "")).exists()
