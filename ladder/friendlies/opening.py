"""Starting a friendly, and filling its seats."""

import secrets
from collections.abc import Sequence
from datetime import timedelta
from enum import StrEnum
from typing import Any

import msgspec
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from engines.study import Opening
from ladder import access
from ladder.access import Act, Actor
from ladder.accounts import services as accounts
from ladder.accounts.models import User
from ladder.api.errors import Conflict, QuotaExceeded
from ladder.bots import availability, house_versions
from ladder.bots.availability import Play
from ladder.bots.models import Bot
from ladder.friendlies import playing
from ladder.friendlies.models import Chair, Friendly
from ladder.matches.challenges import competition_of, shorten, why_not_within
from ladder.matches.services import default_terms, new_seed
from ladder.matches.usual_rules import usual_rules
from ladder.terms import TERMS
from workers.tickets import Step


class Person(StrEnum):
    """No bot's name begins so."""

    YOU = "@you"
    FRIEND = "@friend"


def _new_secret() -> str:
    return secrets.token_urlsafe(24)


def why_not_met(user: Actor, bot: Bot) -> str:
    """Empty if the user may sit down with this bot."""
    if bot.kind == Bot.Kind.REMOTE:
        return f"{bot} is remote. Its owner can play it with `ladder play {bot.game} human BOT`."
    if bot.competition and not access.may(user, Act.PLAY_WITHIN, bot):
        return access.refusal(Act.PLAY_WITHIN, bot.competition)
    is_open = bot.kind == Bot.Kind.HOUSE or bot.open_to_people
    if not (is_open or access.may(user, Act.INSPECT_BOT, bot)):
        return f"The owner of {bot} has not opened it to people."
    return availability.why_not(bot, Play.CHALLENGE)


def bots_to_offer(user: Actor, game: str) -> QuerySet[Bot]:
    """The house's first. `why_not_met` has the last word."""
    own = Q(pk__in=Bot.objects.owned_by(user).values("pk"))
    hosted = Q(kind=Bot.Kind.HOSTED) & (Q(open_to_people=True) | own)
    able = Bot.objects.visible_to(user).listed().filter(game=game).exclude(active_version=None)
    return able.filter(Q(kind=Bot.Kind.HOUSE) | hosted).order_by("-kind", "-pk")


def start(
    user: User,
    game: str,
    seats: Sequence[Bot | Person],
    options: dict[str, Any] | None = None,
    opening: Opening | None = None,
) -> Chair:
    """Returns the user's own chair."""
    access.require(user, Act.TAKE_SEAT)
    bots = [seat for seat in seats if isinstance(seat, Bot)]
    if seats.count(Person.YOU) != 1:
        raise ValidationError("Take exactly one of the seats yourself.")
    _check_bots(user, game, bots)
    competition = competition_of(bots)
    if opening:
        plan = opening.plan
        terms = default_terms(game, plan.options, competition, plan.rules_version)
        if len(seats) != len(plan.seats):
            raise ValidationError(f"That game has {len(plan.seats)} seats. Fill each of them.")
    else:
        terms = default_terms(game, options, competition, usual_rules(game, bots, competition))
        shorten(terms, default_terms(game, competition=competition))
        terms.check_table_size(len(seats))
    with transaction.atomic():
        _check_quotas(user)
        friendly = Friendly.objects.create(
            **{name: getattr(terms, name) for name in TERMS},
            opener=user,
            competition=competition,
            from_replay=bool(opening),
            seed=opening.plan.seed if opening else new_seed(),
            steps=msgspec.to_builtins([Step(move) for move in opening.moves] if opening else []),
        )
        chairs = [_chair(user, friendly, number, seat) for number, seat in enumerate(seats)]
        Chair.objects.bulk_create(chairs)
    playing.carry_on(Friendly.objects.with_chairs().get(pk=friendly.pk))
    return chairs[seats.index(Person.YOU)]


def _check_bots(user: User, game: str, bots: Sequence[Bot]) -> None:
    for bot in bots:
        if bot.game != game:
            raise ValidationError(f"{bot} plays {bot.game}, not {game}.")
        if problem := why_not_met(user, bot) or why_not_within(competition_of(bots), bot):
            raise ValidationError(problem)


def _check_quotas(user: User) -> None:
    accounts.lock(user)
    if access.may(user, Act.EXCEED_QUOTAS):
        return
    own = Friendly.objects.filter(opener=user)
    # Bots play on after a resignation, and take workers' time until they have finished.
    under_way = Q(resigned=False) | Q(friendly__waits_for_bot=True)
    chairs = user.chairs.filter(under_way, friendly__in=own.open(), invitation="")
    if chairs.count() >= settings.OPEN_FRIENDLIES_PER_USER:
        raise QuotaExceeded(
            f"You may have {settings.OPEN_FRIENDLIES_PER_USER} games under way. "
            "Finish or resign one: your account's page lists them."
        )
    recent = own.filter(created_at__gt=timezone.now() - timedelta(hours=1))
    if recent.count() >= settings.FRIENDLIES_PER_HOUR:
        raise QuotaExceeded(
            f"You may start {settings.FRIENDLIES_PER_HOUR} games within the hour. "
            "`ladder play` has no limit."
        )


def _chair(user: User, friendly: Friendly, number: int, seat: Bot | Person) -> Chair:
    chair = Chair(friendly=friendly, number=number)
    if isinstance(seat, Bot):
        house = house_versions.by_bot(friendly.game, friendly.rules_version)
        chair.version = house.get(seat.pk, seat.active_version)
    elif seat == Person.YOU:
        chair.user, chair.secret = user, _new_secret()
    else:
        chair.invitation = _new_secret()
    return chair


def accept(user: Actor, chair: Chair) -> None:
    """Of all who have the invitation, the first gets the seat. They need no account."""
    if chair.friendly.ended_at:
        raise Conflict("This game is over.")
    chair.user, chair.secret = user if isinstance(user, User) else None, _new_secret()
    vacant = Chair.objects.filter(pk=chair.pk, secret="")
    if not vacant.update(user=chair.user, secret=chair.secret):
        raise Conflict("Someone has taken this seat already.")
    # Their idle time begins now.
    Friendly.objects.filter(pk=chair.friendly_id, to_act=chair.number).update(
        moved_at=timezone.now()
    )


def shut_out(person: User) -> None:
    """They resign wherever they sit, and the addresses of their seats lead nowhere."""
    for chair in person.chairs.all():
        Chair.objects.filter(pk=chair.pk).update(resigned=True, secret=_new_secret())
