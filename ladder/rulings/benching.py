"""A bench that the site gave is its owner's to lift. One that an organiser ruled is not."""

from django.core.exceptions import PermissionDenied
from django.db import transaction

from ladder import access
from ladder.access import Act
from ladder.accounts.models import User
from ladder.api.errors import Conflict
from ladder.bots import services as bots
from ladder.bots.models import Bot
from ladder.rulings import record
from ladder.rulings.models import Ruling


@transaction.atomic
def bench(user: User, bot: Bot, reason: str) -> Ruling:
    """No ladder pairs it any more. Matches already paired still count."""
    access.require(user, Act.RULE, bot)
    bot = bot.locked()
    if bot.benched_by_ruling:
        raise Conflict(f"An organiser has benched {bot} already: {bot.benched}")
    ruling = record.make(user, Ruling.Kind.BENCH, reason, bot=bot)
    bots.bench_by_ruling(bot, ruling.reason)
    return ruling


@transaction.atomic
def unbench(user: User, bot: Bot, reason: str = record.NO_REASON) -> None:
    """Safe to repeat."""
    access.require(user, Act.CHANGE_BOT, bot)
    bot = bot.locked()
    if bot.benched_by_ruling and not access.may(user, Act.RULE, bot):
        raise PermissionDenied(f"An organiser benched {bot}, and only one can bring it back.")
    for ruling in bot.rulings.in_force().filter(kind=Ruling.Kind.BENCH):
        record.reverse(user, ruling, reason)
    bots.unbench(bot)


@transaction.atomic
def reverse(user: User, ruling: Ruling, reason: str) -> None:
    access.require(user, Act.RULE, ruling.subject)
    assert ruling.bot is not None
    bot = ruling.bot.locked()
    record.reverse(user, ruling, reason)
    bots.unbench(bot)
