"""Challenges: the unrated games that a user asks for."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from engines.chance import nth_seed
from ladder import access
from ladder.access import Act, Actor
from ladder.accounts import services as accounts
from ladder.accounts.models import User
from ladder.api.errors import QuotaExceeded
from ladder.bots import availability, choices, house_versions
from ladder.bots.availability import Play
from ladder.bots.models import Bot, BotVersion, holder_key
from ladder.competitions import limits, people
from ladder.competitions.models import Competition, Team
from ladder.matches.models import LONGEST_SEED, Match
from ladder.matches.services import call_off, create_match, default_terms, take_up
from ladder.matches.usual_rules import usual_rules

# A challenge's `round_cap` is at most this many times the usual one.
ROUND_CAPS_TO_A_CHALLENGE = 3
MOST_GAMES = 20


@transaction.atomic
def challenge(
    user: User,
    game: str,
    bots: Sequence[Bot | BotVersion],
    options: dict[str, Any] | None = None,
    rules_version: int | None = None,
    games: int = 1,
    seed: str = "",
) -> Match:
    """Unrated games among any bots of the arena, or of one competition. Returns the first.

    Seats rotate, and deals follow from a seed, as they do under `ladder play`.
    """
    access.require(user, Act.CHALLENGE)
    _check_series(games, seed)
    seated = [each if isinstance(each, Bot) else each.bot for each in bots]
    competition = competition_of(seated)
    versions = [
        _version_to_challenge(user, named, bot, game, seated.count(bot))
        for named, bot in zip(bots, seated, strict=True)
    ]
    rules_version = rules_version or usual_rules(game, seated, competition)
    terms = default_terms(game, options, competition, rules_version)
    _check_house_versions(terms, [each for each in bots if isinstance(each, BotVersion)])
    shorten(terms, default_terms(game, competition=competition))
    terms.check_table_size(len(bots), field="bots")
    _check_quota(user, games)
    team = _challenge_within(user, competition, seated, games) if competition else None
    made = []
    for number in range(games):
        match = create_match(
            terms,
            versions,
            Match.Purpose.CHALLENGE,
            seed=seed and nth_seed(seed, number),
            challenger=user,
            private_to=team if any(bot.is_reference for bot in seated) else None,
            asker=holder_key(team.pk if team else None, user.pk),
        )
        made.append(match.pk)
        versions = [versions[-1], *versions[:-1]]
    series = Match.objects.filter(pk__in=made)
    series.update(series=made[0] if games > 1 else None, seed_was_chosen=bool(seed))
    return series.earliest("pk")


def _check_series(games: int, seed: str) -> None:
    if not 0 < games <= MOST_GAMES:
        raise ValidationError({"games": f"A challenge has 1 to {MOST_GAMES} games."})
    if not seed.isprintable() or len(nth_seed(seed, games - 1)) > LONGEST_SEED:
        raise ValidationError(
            {
                "seed": f"Give up to {LONGEST_SEED} printable characters, "
                f"or {LONGEST_SEED - len(nth_seed('', MOST_GAMES))} for several games."
            }
        )


def _check_quota(user: User, games: int) -> None:
    accounts.lock(user)
    hour_ago = timezone.now() - timedelta(hours=1)
    recent = Match.objects.filter(challenger=user, created_at__gt=hour_ago).count()
    left = max(0, settings.CHALLENGES_PER_HOUR - recent)
    if games > left and not access.may(user, Act.EXCEED_QUOTAS):
        raise QuotaExceeded(
            f"You may have {settings.CHALLENGES_PER_HOUR} challenges within the hour, each game "
            f"counting as one, and have {left} left. `ladder play` has no limit."
        )


def shorten(terms: Match, usual: Match) -> None:
    """Not refused, as 1.0.0 took any cap, and a game seldom comes near it."""
    if "round_cap" in terms.options:
        most = ROUND_CAPS_TO_A_CHALLENGE * usual.options["round_cap"]
        terms.options["round_cap"] = min(terms.options["round_cap"], most)


def competition_of(bots: Sequence[Bot]) -> Competition | None:
    return next((bot.competition for bot in bots if bot.competition), None)


def why_not_within(competition: Competition | None, bot: Bot) -> str:
    """A competition may have workers of its own, which must get no outsider's source."""
    if bot.kind != Bot.Kind.HOUSE and bot.competition != competition:
        return f"{bot} is not in {competition}, as the others are."
    return ""


def is_open_to(user: Actor, bot: Bot) -> bool:
    """Whether its competition, if it is in one, lets this user challenge it."""
    return bot.competition is None or (
        access.may(user, Act.PLAY_WITHIN, bot) and not _is_kept_from(user, bot)
    )


def _is_kept_from(user: Actor, bot: Bot) -> bool:
    if bot.competition and bot.is_reference and not bot.open_to_challenges:
        return not people.acting_team(user, bot.competition).of_hosts
    return False


def _challenge_within(
    user: User, competition: Competition, bots: Sequence[Bot], games: int
) -> Team:
    """Check it, and count it against the team that is returned."""
    access.require(user, Act.PLAY_WITHIN, competition)
    team = people.acting_team(user, competition)
    for bot in bots:
        if problem := why_not_within(competition, bot):
            raise ValidationError({"bots": problem})
        if _is_kept_from(user, bot):
            raise ValidationError({"bots": f"The hosts have not opened {bot} to challenges."})
    for _ in range(games):
        limits.spend_practice(team)
    return team


def _version_to_challenge(
    user: User, named: Bot | BotVersion, bot: Bot, game: str, seats: int
) -> BotVersion:
    is_house = bot.kind == Bot.Kind.HOUSE
    if bot.game != game:
        problem = f"{bot} plays {bot.game}, not {game}."
    elif isinstance(named, BotVersion) and named != bot.active_version and not is_house:
        if not (problem := why_not_tried(user, named)):
            return named
    elif unable := availability.why_not(bot, Play.CHALLENGE):
        problem = unable
    elif bot.kind == Bot.Kind.REMOTE and seats > 1:
        problem = f"{bot} is remote, so it can take only one seat."
    else:
        assert bot.active_version is not None
        return bot.active_version
    raise ValidationError({"bots": problem})


def _check_house_versions(terms: Match, named: list[BotVersion]) -> None:
    playing = house_versions.under(terms.game, terms.rules_version, named)
    for asked, plays in zip(named, playing, strict=True):
        if asked != plays:
            raise ValidationError(
                {
                    "bots": f"{asked} plays version {asked.number} of the rules, and this "
                    f"challenge is under version {terms.rules_version}. Ask for those rules, "
                    "or name the bot alone."
                }
            )


def why_not_tried(user: User, version: BotVersion) -> str:
    """Empty if the user may seat this version, whether or not it is the live one."""
    bot = version.bot
    if bot.kind != Bot.Kind.HOSTED:
        return f"{bot} is a {bot.kind} bot, so only its live version can play."
    if not access.may(user, Act.INSPECT_BOT, bot):
        return f"Only its owner may seat a version of {bot} that is not live."
    if version.status not in choices.VALIDATED:
        return f"{version} is {version.status}. Only a validated version can play."
    return ""


def stop_long(now: datetime) -> None:
    running = Match.objects.open().filter(purpose=Match.Purpose.CHALLENGE, status="running")
    for match in running.filter(started_at__lt=now - timedelta(seconds=settings.CHALLENGE_SECONDS)):
        # Hosts may have given their competition a long clock.
        allowed = settings.CHALLENGE_SECONDS + match.seats.count() * match.clock["bank_ms"] / 1000
        reason = f"It ran for over {allowed:,.0f} s, which is the most for this challenge."
        call_off(
            running.filter(pk=match.pk, started_at__lt=now - timedelta(seconds=allowed)), reason
        )


def take_up_ended(now: datetime) -> None:
    """Nothing follows from a challenge's result."""
    challenges = Match.objects.filter(purpose=Match.Purpose.CHALLENGE)
    if challenges.to_take_up().exists():
        with transaction.atomic():
            take_up(challenges)
