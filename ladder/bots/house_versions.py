"""A house bot's version has the number of the version of the rules that it plays.

Its play is fixed with those rules, so whatever pins it, rates it or replays it keeps its meaning.
"""

from collections.abc import Iterable

from engines import get_game
from ladder.bots.models import Bot, BotVersion


def _numbers(bot: Bot) -> list[int]:
    plays_alike_under_any_rules = bot.name == f"{bot.game}-random"
    return [1] if plays_alike_under_any_rules else get_game(bot.game).rules_versions


def start(bot: Bot) -> None:
    """Give a new house bot its versions, with the newest active."""
    *older, newest = _numbers(bot)
    for number in older:
        bot.versions.create(number=number, status=BotVersion.Status.RETIRED)
    bot.active_version = bot.versions.create(number=newest, status=BotVersion.Status.ACTIVE)
    bot.save(update_fields=["active_version"])
    bot.choices.create(version=bot.active_version)


def add_missing(bot: Bot) -> None:
    """After an upgrade, which moves nothing to newer rules. So they are ready, and not active."""
    for number in sorted({*_numbers(bot)} - {version.number for version in bot.versions.all()}):
        bot.versions.create(number=number, status=BotVersion.Status.READY)


def by_bot(game: str, rules_version: int) -> dict[int, BotVersion]:
    """Those that are made for these rules. Any other house bot plays as its active version."""
    house = BotVersion.objects.filter(bot__kind=Bot.Kind.HOUSE, bot__game=game)
    return {each.bot_id: each for each in house.filter(number=rules_version).select_related("bot")}


def under(game: str, rules_version: int, versions: Iterable[BotVersion]) -> list[BotVersion]:
    """The same bots, each of the house's as the version that plays these rules."""
    versions = list(versions)
    if not any(each.bot.kind == Bot.Kind.HOUSE for each in versions):
        return versions
    house = by_bot(game, rules_version)
    return [house.get(each.bot_id, each) for each in versions]
