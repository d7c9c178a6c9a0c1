"""Who has not joined, has not submitted, or is failing validation."""

from typing import Any

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery

from ladder import access
from ladder.access import Act, Actor
from ladder.bots.models import Bot, BotVersion
from ladder.competitions.models import Competition
from ladder.competitions.newcomers import UNCLAIMED

# A member may have more than one.
CONCERNS = {
    "not_joined": UNCLAIMED,
    "not_submitted": Q(latest_status__isnull=True),
    "failing": Q(latest_status=BotVersion.Status.REJECTED),
}


def members(user: Actor, competition: Competition, concern: str = "") -> QuerySet[Any]:
    """Each with the latest version of their team. With a `concern`, only those who have it."""
    rows = _with_latest(user, competition).annotate(not_joined=CONCERNS["not_joined"])
    return rows.filter(CONCERNS.get(concern, Q())).select_related("user", "team").order_by("pk")


def counts(user: Actor, competition: Competition) -> dict[str, int]:
    having = {name: Count("pk", filter=has_it) for name, has_it in CONCERNS.items()}
    return _with_latest(user, competition).aggregate(members=Count("pk"), **having)


def _with_latest(user: Actor, competition: Competition) -> QuerySet[Any]:
    access.require(user, Act.OVERSEE, competition)
    versions = BotVersion.objects.filter(bot__team=OuterRef("team"))
    if competition.milestones.exists():
        # They play no other kind.
        versions = versions.filter(bot__kind=Bot.Kind.HOSTED)
    latest = versions.exclude(status=BotVersion.Status.REMOVED).order_by("-pk")
    columns = {"bot": "bot__name", "number": "number", "status": "status", "cause": "cause"}
    return competition.participants.members().annotate(
        **{
            f"latest_{name}": Subquery(latest.values(column)[:1])
            for name, column in columns.items()
        }
    )
