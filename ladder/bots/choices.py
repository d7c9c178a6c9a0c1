"""Which version plays: its owner's last choice, of those made in time and not rejected."""

from datetime import datetime

from django.db.models import OuterRef, Q, QuerySet, Subquery

from ladder.bots.models import Bot, BotVersion, Choice

VALIDATED = [BotVersion.Status.ACTIVE, BotVersion.Status.RETIRED, BotVersion.Status.READY]
VALIDATED_OR_WAITING = [*VALIDATED, BotVersion.Status.VALIDATING]


def _latest_first(
    deadline: datetime | OuterRef | None, among: list[BotVersion.Status]
) -> QuerySet[Choice]:
    standing = Choice.objects.filter(version__status__in=among).order_by("-pk")
    if deadline is None:
        return standing
    # No deadline binds code that runs elsewhere.
    return standing.filter(Q(made_at__lte=deadline) | ~Q(bot__kind=Bot.Kind.HOSTED))


def last(
    bot: Bot,
    deadline: datetime | None = None,
    among: list[BotVersion.Status] = VALIDATED_OR_WAITING,
) -> BotVersion | None:
    choices = _latest_first(deadline, among).filter(bot=bot)
    choice = choices.select_related("version__bot").defer("version__log").first()
    return choice.version if choice else None


def last_of_each(
    column: str,
    deadline: datetime | OuterRef,
    among: list[BotVersion.Status] = VALIDATED_OR_WAITING,
    bot: str = "bot",
) -> Subquery:
    """A column of `last`, for rows whose column `bot` has the bot."""
    choices = _latest_first(deadline, among).filter(bot=OuterRef(bot))
    return Subquery(choices.values(f"version__{column}")[:1])
