"""Asking for a match, and calling it off. `attempts` has what the workers do with it."""

import secrets
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts import services as accounts
from ladder.accounts.models import User
from ladder.api.errors import Conflict, QuotaExceeded
from ladder.bots.models import Bot, BotVersion
from ladder.matches.models import OPEN, Attempt, Match, Seat
from ladder.matches.terms import Terms
from workers.tickets import Queue


def new_seed() -> str:
    return secrets.token_hex(32)


@transaction.atomic
def create_match(
    terms: Terms,
    versions: Sequence[BotVersion],
    purpose: str,
    *,
    contest: str = "",
    seed: str | None = None,
    withheld: bool = False,
    challenger: User | None = None,
) -> Match:
    """Queue a match on the terms of a ladder, a tournament or another match, in seat order."""
    kinds = {version.bot.kind for version in versions}
    only_waits = Bot.Kind.REMOTE in kinds and Bot.Kind.HOSTED not in kinds
    match = Match.objects.create(
        game=terms.game,
        options=terms.options,
        clock=terms.clock,
        memory_mb=terms.memory_mb,
        purpose=purpose,
        contest=contest,
        challenger=challenger,
        seed=seed or new_seed(),
        withheld=withheld,
        queue=Queue.REMOTE if only_waits else Queue.CORE,
    )
    Seat.objects.bulk_create(
        Seat(match=match, number=number, bot_id=version.bot_id, version=version)
        for number, version in enumerate(versions)
    )
    return match


def default_terms(game: str, options: dict[str, Any] | None = None) -> Terms:
    terms = Match(game=game, options=options or {})
    terms.clean()
    return terms


@transaction.atomic
def challenge(
    user: User, game: str, bots: Sequence[Bot], options: dict[str, Any] | None = None
) -> Match:
    """An unrated match among any bots."""
    access.require(user, Act.CHALLENGE)
    terms = default_terms(game, options)
    terms.check_table_size(len(bots), field="bots")
    versions = [_version_to_challenge(bot, game, bots.count(bot)) for bot in bots]
    accounts.lock(user)
    recent = Match.objects.filter(
        challenger=user, created_at__gt=timezone.now() - timedelta(hours=1)
    )
    if not access.may(user, Act.EXCEED_QUOTAS) and recent.count() >= settings.CHALLENGES_PER_HOUR:
        raise QuotaExceeded(
            f"You have made {settings.CHALLENGES_PER_HOUR} challenges within the hour, the most "
            "allowed. `ladder play` and `ladder compare` have no limit."
        )
    return create_match(terms, versions, Match.Purpose.CHALLENGE, challenger=user)


def _version_to_challenge(bot: Bot, game: str, seats: int) -> BotVersion:
    if bot.game != game:
        problem = f"{bot} plays {bot.game}, not {game}."
    elif bot.active_version is None:
        problem = f"{bot} has no validated version yet."
    elif not bot.online:
        problem = f"{bot} is offline."
    elif bot.kind == Bot.Kind.REMOTE and seats > 1:
        problem = f"{bot} is remote, so it can take only one seat."
    else:
        return bot.active_version
    raise ValidationError({"bots": problem})


def take_up_challenges(now: datetime) -> None:
    """Nothing follows from a challenge's result."""
    Match.objects.to_take_up().filter(purpose=Match.Purpose.CHALLENGE).update(applied=True)


@transaction.atomic
def cancel(user: Actor, match: Match, reason: str = "An organiser cancelled it.") -> None:
    """Call off a match that has no result. Its worker, if any, stops at its next heartbeat."""
    access.require(user, Act.CANCEL_MATCH)
    cancelled = Match.objects.filter(pk=match.pk, status__in=OPEN).update(
        status=Match.Status.CANCELLED, reason=reason, finished_at=timezone.now()
    )
    if not cancelled:
        raise Conflict(f"Match {match.pk} is already over.")
    match.attempts.filter(status=Attempt.Status.RUNNING).update(
        status=Attempt.Status.ABORTED, excused=True, detail=reason, live=None
    )
    match.refresh_from_db()


def open_matches_by_bot(bot_ids: Iterable[int] | None = None) -> Counter[int]:
    """How many queued or running matches each bot sits in, whoever asked for them."""
    seats = Seat.objects.filter(match__in=Match.objects.open())
    if bot_ids is not None:
        seats = seats.filter(bot__in=bot_ids)
    return Counter(seats.order_by().values_list("bot_id", flat=True))
