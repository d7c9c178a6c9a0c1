"""Can this bot play now, and if not, why. Ladders, challenges, the queue and the pages ask here."""

from collections.abc import Callable
from datetime import datetime
from enum import Flag, auto
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q

from engines import game_ids
from ladder.bots.models import Bot
from ladder.bots.services import house_names


class Play(Flag):
    """The ways to a new match. A tournament's entrants play on, or forfeit."""

    LADDER = auto()
    CHALLENGE = auto()


class Obstacle(NamedTuple):
    # What pages stamp the bot with.
    name: str
    stops: Play
    # Follows the bot's name, or "It". `{0}` is the bot.
    words: str
    # The same test twice: of a bot at hand, and as the filter that passes those who are clear.
    applies: Callable[[Bot], bool]
    clear: Callable[[datetime], Q]

    def explain(self, bot: Bot, subject: str = "") -> str:
        return f"{subject or bot} {self.words.format(bot)}"


NOT_REMOTE = ~Q(kind=Bot.Kind.REMOTE)


def is_connected(bot: Bot) -> bool:
    return bot.kind == Bot.Kind.REMOTE and bot.online


def is_draining(bot: Bot) -> bool:
    return is_connected(bot) and bot.presence.capacity == 0


OBSTACLES = [
    Obstacle(
        "deleted",
        Play.LADDER | Play.CHALLENGE,
        "is deleted.",
        lambda bot: bot.deleted_at is not None,
        lambda now: Q(deleted_at=None),
    ),
    Obstacle(
        "no-game",
        Play.LADDER | Play.CHALLENGE,
        "plays {0.game}, which is broken or not installed here.",
        lambda bot: bot.game not in game_ids(),
        lambda now: Q(game__in=game_ids()),
    ),
    Obstacle(
        "discontinued",
        Play.LADDER | Play.CHALLENGE,
        "is a house bot that its game no longer has.",
        lambda bot: bot.kind == Bot.Kind.HOUSE and bot.name not in house_names(),
        lambda now: ~Q(kind=Bot.Kind.HOUSE) | Q(name__in=list(house_names())),
    ),
    Obstacle(
        "switched-off",
        Play.LADDER,
        "has an owner whose account is not active.",
        lambda bot: bot.owner is not None and not bot.owner.is_active,
        lambda now: Q(owner=None) | Q(owner__is_active=True),
    ),
    Obstacle(
        "abandoned",
        Play.LADDER,
        "has a team that everyone has left.",
        lambda bot: bot.team is not None and not bot.team.is_active,
        lambda now: Q(team=None) | Q(team__is_active=True),
    ),
    Obstacle(
        "benched",
        Play.LADDER,
        "is benched: {0.benched}",
        lambda bot: bool(bot.benched),
        lambda now: Q(benched=""),
    ),
    Obstacle(
        "no-version",
        Play.LADDER | Play.CHALLENGE,
        "has no validated version yet.",
        lambda bot: bot.active_version_id is None,
        lambda now: Q(active_version__isnull=False),
    ),
    Obstacle(
        "offline",
        Play.LADDER | Play.CHALLENGE,
        "is offline.",
        lambda bot: not bot.online,
        lambda now: NOT_REMOTE | Q(presence__expires_at__gt=now),
    ),
    Obstacle(
        "draining",
        Play.LADDER | Play.CHALLENGE,
        "is draining: it finishes the matches that it has, one at a time, and takes no more.",
        is_draining,
        lambda now: ~Q(presence__capacity=0),
    ),
    Obstacle(
        "connecting",
        Play.LADDER,
        "has not yet offered to play any matches.",
        lambda bot: is_connected(bot) and bot.presence.capacity is None,
        lambda now: NOT_REMOTE | Q(presence__capacity__isnull=False),
    ),
]


def obstacle(bot: Bot, play: Play) -> Obstacle | None:
    return next((each for each in OBSTACLES if play in each.stops and each.applies(bot)), None)


def why_not(bot: Bot, play: Play, subject: str = "") -> str:
    """A sentence about `subject`, which is its name unless given; empty if it can play."""
    found = obstacle(bot, play)
    return found.explain(bot, subject) if found else ""


def can(play: Play, now: datetime) -> Exists:
    """Passes the rows whose `bot` has no obstacle."""
    clear = [each.clear(now) for each in OBSTACLES if play in each.stops]
    return Exists(Bot.objects.filter(*clear, pk=OuterRef("bot")))


def state(bot: Bot) -> str:
    if found := obstacle(bot, Play.LADDER):
        return found.name
    return "online" if bot.kind == Bot.Kind.REMOTE else "ready"


def why_busy(bot: Bot, playing: int) -> str:
    """Why a bot that is in so many matches cannot start another that it has been given."""
    # One that offers none still plays out what it has, one match at a time.
    if not is_connected(bot) or playing < (bot.presence.capacity or 1):
        return ""
    if is_draining(bot):
        return f"{bot} is draining, and plays its last matches one at a time."
    return f"{bot} is playing as many matches as it offers."
