import hashlib
import logging
import secrets
from datetime import timedelta

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models.functions import Lower
from django.utils import timezone

from engines import game_ids, get_game
from engines.house import HOUSE_BOTS, house_bots
from engines.registry import is_taken
from ladder import access
from ladder.access import Act, Actor
from ladder.accounts import services as accounts
from ladder.accounts.models import User
from ladder.api.errors import Conflict, QuotaExceeded, blaming
from ladder.bots import choices, house_versions
from ladder.bots.models import LONGEST_NAME, LONGEST_NOTE, Bot, BotVersion, FormerName
from ladder.competitions import limits, log, names, notices, people
from ladder.competitions.models import Competition, Team

logger = logging.getLogger(__name__)

# For each bot that an owner may have. Deleting one gives back its place, but not its turn.
REGISTRATIONS_PER_HOUR = 2


def hash_key(key: str) -> str:
    # A key is 256 random bits, so a fast hash protects it as well as a slow one would.
    return hashlib.sha256(key.encode()).hexdigest()


def house_names() -> dict[str, str]:
    """Each house bot's name, and its game."""
    return {f"{game}-{name}": game for game in game_ids() for name in house_bots(get_game(game))}


def _is_kept_for_the_house(name: str) -> bool:
    """Even if its game is broken for now, or has no such bot yet."""
    game, _, policy = name.lower().rpartition("-")
    return policy in HOUSE_BOTS and is_taken(game)


def house_name_clashes() -> list[str]:
    """In words, the bots that had a house bot's name before its game was installed."""
    others = Bot.objects.exclude(kind=Bot.Kind.HOUSE).alias(lowered=Lower("name"))
    return [
        f"The bot {bot} has the name of a house bot, which is missing for that reason. "
        "Rename it, and restart the site."
        for bot in others.filter(lowered__in=list(house_names()))
    ]


def house_policy(bot: Bot) -> str:
    return bot.name.removeprefix(f"{bot.game}-")


@transaction.atomic
def ensure_house_bots() -> None:
    names_and_games = house_names()
    named = Bot.objects.alias(lowered=Lower("name")).filter(lowered__in=list(names_and_games))
    existing = {bot.name.lower(): bot for bot in named.prefetch_related("versions")}
    # A name leads to one bot only.
    former = FormerName.held(*names_and_games.keys() - existing)
    FormerName.objects.filter(pk__in=former.values("pk")).delete()
    for name, game in names_and_games.items():
        if name not in existing:
            house_versions.start(Bot.objects.create(name=name, game=game, kind=Bot.Kind.HOUSE))
        elif existing[name].kind == Bot.Kind.HOUSE:
            house_versions.add_missing(existing[name])
    for clash in house_name_clashes():
        logger.error("%s", clash)


@transaction.atomic
def register_bot(
    owner: User,
    name: str,
    game: str,
    kind: str,
    description: str = "",
    competition: Competition | None = None,
) -> tuple[Bot, str | None]:
    """The new bot and, if it is remote, its key, which is not kept.

    In a competition it is its maker's team's. A host's is a reference bot.
    """
    access.require(owner, Act.REGISTER_BOT)
    if kind == Bot.Kind.HOUSE:
        raise ValidationError({"kind": "A bot is hosted or remote."})
    bot = Bot(game=game, kind=kind, description=description, competition=competition)
    if competition:
        bot.team = _team_for(owner, competition, bot)
    else:
        bot.owner = owner
    holder = bot.team or owner
    accounts.lock(holder)
    # The owner may have been erased while this waited.
    owner.refresh_from_db(fields=["is_active"])
    access.require(owner, Act.REGISTER_BOT)
    if not access.may(owner, Act.EXCEED_QUOTAS):
        _check_room(holder)
    save_named(bot, name)
    log.note(owner, bot, f"Registered {bot}.")
    if kind == Bot.Kind.HOSTED:
        return bot, None
    activate(add_version(bot, sent_by=owner))
    bot.refresh_from_db()
    return bot, rotate_key(owner, bot)


def _team_for(maker: User, competition: Competition, bot: Bot) -> Team:
    access.require(maker, Act.ADD_BOT, competition)
    if bot.game != competition.game:
        raise ValidationError({"game": f"{competition} is for {competition.game}."})
    team = people.acting_team(maker, competition)
    limits.check_kind(team, bot.kind)
    return team


def key_warning(bot: Bot) -> str:
    """What replacing its key now would cost; empty if nothing."""
    if not bot.in_a_match:
        return ""
    return (
        f"{bot} is in a match. Unless it connects with the new key before its clock runs out, "
        "it forfeits, and on a ladder that is rated."
    )


def _check_room(owner: User | Team) -> None:
    if owner.bots.listed().count() >= settings.BOTS_PER_OWNER:
        raise QuotaExceeded(
            f"You have {settings.BOTS_PER_OWNER} bots, the most allowed. "
            "Upload a new version of one of them instead, or delete one."
        )
    most = settings.BOTS_PER_OWNER * REGISTRATIONS_PER_HOUR
    if owner.bots.filter(created_at__gt=timezone.now() - timedelta(hours=1)).count() >= most:
        raise QuotaExceeded(
            f"You have registered {most} bots within the hour, the most allowed, counting those "
            "deleted."
        )


def save_named(bot: Bot, typed: str) -> None:
    """Save a bot that is new, or locked, if it may have its name. Call it in a transaction."""
    with blaming("name"):
        bot.name = names.qualified(typed, bot.competition, LONGEST_NAME)
    if _is_kept_for_the_house(bot.name):
        raise ValidationError({"name": "That name belongs to a house bot."})
    bot.full_clean(validate_constraints=False, validate_unique=False)
    try:
        bot.save()
    except IntegrityError:
        raise ValidationError({"name": "Another bot has that name."}) from None
    # After the save, which waits for a bot that is giving the name up just now.
    if FormerName.held(bot.name).exclude(bot=bot).exists():
        raise ValidationError({"name": "Another bot had that name, and it still leads there."})


def lock_to_change(bot: Bot) -> Bot:
    """`bot.locked()`, unless it is deleted."""
    bot = bot.locked()
    if bot.deleted_at:
        raise Conflict(f"{bot} is deleted.")
    return bot


@transaction.atomic
def rotate_key(user: Actor, bot: Bot) -> str:
    """A new key. The old one stops working, and a connection made with it is dropped."""
    access.require(user, Act.CHANGE_BOT, bot)
    if bot.kind != Bot.Kind.REMOTE:
        raise Conflict(f"{bot} is a {bot.kind} bot, and only remote bots have keys.")
    lock_to_change(bot)
    key = f"bot_{secrets.token_urlsafe(32)}"
    bot.key_hash = hash_key(key)
    bot.save(update_fields=["key_hash"])
    log.note(user, bot, f"Gave {bot} a new key.")
    return key


@transaction.atomic
def describe(user: Actor, bot: Bot, description: str) -> None:
    access.require(user, Act.CHANGE_BOT, bot)
    lock_to_change(bot)
    bot.description = description
    bot.clean_fields()
    bot.save(update_fields=["description"])


@transaction.atomic
def open_to_challenges(user: Actor, bot: Bot, is_open: bool) -> None:
    """Whether members may seat this reference bot in their challenges."""
    if is_open == bot.open_to_challenges:
        return
    access.require(user, Act.CHANGE_BOT, bot)
    if not bot.is_reference:
        raise Conflict(f"{bot} is no reference bot, so anyone who sees it may challenge it.")
    bot.open_to_challenges = is_open
    bot.save(update_fields=["open_to_challenges"])
    log.note(user, bot, f"{'Opened' if is_open else 'Closed'} {bot} to members' challenges.")


@transaction.atomic
def open_to_people(user: Actor, bot: Bot, is_open: bool) -> None:
    """Whether whoever sees this hosted bot may take a seat against it."""
    if is_open == bot.open_to_people:
        return
    access.require(user, Act.CHANGE_BOT, bot)
    if bot.kind != Bot.Kind.HOSTED:
        raise Conflict(f"{bot} is a {bot.kind} bot. Only a hosted one can be opened to people.")
    bot.open_to_people = is_open
    bot.save(update_fields=["open_to_people"])
    log.note(user, bot, f"{'Opened' if is_open else 'Closed'} {bot} to people.")


@transaction.atomic
def add_version(bot: Bot, go_live: bool = True, **fields: object) -> BotVersion:
    number = lock_to_change(bot).versions.count() + 1
    version = bot.versions.create(number=number, status=BotVersion.Status.VALIDATING, **fields)
    if go_live:
        bot.choices.create(version=version, made_at=version.created_at)
    return version


def clean_note(note: str) -> str:
    with blaming("note"):
        return forms.CharField(max_length=LONGEST_NOTE, required=False).clean(
            " ".join(note.split())
        )


@transaction.atomic
def set_note(user: Actor, version: BotVersion, note: str) -> None:
    access.require(user, Act.CHANGE_BOT, version.bot)
    lock_to_change(version.bot)
    version.note = clean_note(note)
    version.save(update_fields=["note"])


@transaction.atomic
def activate(version: BotVersion) -> None:
    bot = version.bot.locked()
    bot.versions.filter(status=BotVersion.Status.ACTIVE).update(status=BotVersion.Status.RETIRED)
    version.status = BotVersion.Status.ACTIVE
    version.save(update_fields=["status"])
    bot.active_version = version
    bot.save(update_fields=["active_version"])
    if not bot.benched_by_ruling:
        unbench(bot)


@transaction.atomic
def roll_back(user: Actor, version: BotVersion) -> None:
    """Make it the one that plays, even once an upload that is being validated has passed."""
    access.require(user, Act.CHANGE_BOT, version.bot)
    bot = version.bot.locked()
    if bot.kind == Bot.Kind.HOUSE and bot.active_version != version:
        raise Conflict(f"{bot} is a house bot, so a match's rules decide which version plays.")
    version.refresh_from_db(fields=["status"])
    if version.status not in choices.VALIDATED:
        raise Conflict(f"{version} is {version.status}. Only a validated version can play.")
    if choices.last(bot) != version:
        bot.choices.create(version=version)
    step = "Made live" if version.status == BotVersion.Status.READY else "Rolled back to"
    activate(version)
    log.note(user, bot, f"{step} {version}.")


@transaction.atomic
def accept(version: BotVersion) -> None:
    """It passed validation. It takes over, if it is still its owner's last choice."""
    bot = version.bot.locked()
    if bot.deleted_at:
        return
    was_chosen = bot.choices.filter(version=version).exists()
    version.status = BotVersion.Status.RETIRED if was_chosen else BotVersion.Status.READY
    version.save(update_fields=["status"])
    chosen = choices.last(bot, among=choices.VALIDATED)
    if chosen == version:
        activate(version)
    elif was_chosen and chosen and chosen.number < version.number:
        text = f"{version} has validated. Version {chosen.number}, which you chose later, plays on."
        notices.tell(bot.holder, text, bot.get_absolute_url())


@transaction.atomic
def reject(version: BotVersion, cause: str, output: str) -> None:
    if version.bot.locked().deleted_at:
        return
    version.status, version.cause, version.log = BotVersion.Status.REJECTED, cause, output
    version.save(update_fields=["status", "cause", "log"])
    notices.tell(
        version.bot.holder,
        f"{version} was rejected: {cause}. Its log says why.",
        version.bot.get_absolute_url(),
    )


@transaction.atomic
def bench(bot: Bot, reason: str) -> None:
    """Keep the bot off the ladders until its owner brings it back."""
    if Bot.objects.listed().filter(pk=bot.pk, benched="").update(benched=reason):
        notices.tell(
            bot.holder,
            f"{bot} is benched: {reason} Submit a new version, or bring it back from its page.",
            bot.get_absolute_url(),
        )


def bench_by_ruling(bot: Bot, reason: str) -> None:
    Bot.objects.filter(pk=bot.pk).update(benched=reason, benched_by_ruling=True)


def unbench(bot: Bot) -> None:
    """`ladder.rulings.benching` decides who may."""
    Bot.objects.filter(pk=bot.pk).exclude(benched="").update(
        benched="", benched_by_ruling=False, unbenched_at=timezone.now()
    )
