"""`mybot@3` names version 3 of a bot, and `agent@cs101@3` does so in a competition."""

import re

from django.core.exceptions import ValidationError

from ladder.access import Actor
from ladder.bots.models import LONGEST_FULL_NAME, Bot, BotVersion

LONGEST = LONGEST_FULL_NAME + len("@v123456789")


def bot_or_version(user: Actor, typed: str) -> Bot | BotVersion:
    """A bot's full name comes first, as a competition's slug may be a number."""
    bots = Bot.objects.visible_to(user).select_related("owner", "team", "active_version")
    if bot := bots.called(typed).first():
        return bot
    parts = re.fullmatch(r"(.+)@[vV]?([0-9]{1,9})", typed)
    bot = bots.called(parts[1]).first() if parts else None
    if parts is None or bot is None:
        raise ValidationError(f"There is no bot called {typed}.")
    if version := bot.versions.filter(number=parts[2]).first():
        return version
    raise ValidationError(f"{bot} has no version {parts[2]}.")
