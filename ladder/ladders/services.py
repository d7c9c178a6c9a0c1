"""Running a ladder: its settings, seasons and entries, and the scheduler's tick.

`rulings` has voiding and disqualifying, and `standings` the reading.
"""

import random
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from engines import game_ids, get_game
from ladder import access
from ladder.access import Act, Actor
from ladder.api.errors import Conflict
from ladder.bots import choices, house_versions
from ladder.bots.models import Bot, BotVersion
from ladder.bots.services import activate, ensure_house_bots
from ladder.competitions import log, notices
from ladder.isolation import isolated
from ladder.ladders import corrections, fitting, ledger, matchmaker
from ladder.ladders.models import PLACEMENT_MATCHES, Entry, Ladder, Season
from ladder.matches import services as matches
from ladder.matches.models import Match

DEFAULT_TABLE_SIZE = 3


@transaction.atomic
def create_ladder(user: Actor, slug: str, game: str, table_size: int, **settings: Any) -> Ladder:
    """A ladder with its first season open and, if it admits them, the house bots entered."""
    access.require(user, Act.RUN_CONTESTS, settings.get("competition"))
    ladder = Ladder.draft(slug, game=game, table_size=table_size, **settings)
    ladder.full_clean(validate_unique=False, validate_constraints=False)
    ladder.save_new()
    _enter_house_bots(ladder.seasons.create(number=1))
    log.note(user, ladder, f"Created the ladder {ladder}.")
    return ladder


@transaction.atomic
def change_ladder(user: Actor, ladder: Ladder, **changes: Any) -> Ladder:
    """Matches already paired keep the terms that they were paired on."""
    access.require(user, Act.RUN_CONTESTS, ladder)
    ladder = ladder.locked()
    changes = log.differences(ladder, changes)
    for name, value in changes.items():
        setattr(ladder, name, value)
    ladder.full_clean()
    ladder.save()
    _enter_house_bots(ladder.season)
    log.note_changes(user, ladder, changes)
    return ladder


@transaction.atomic
def ensure_default_ladders() -> None:
    """Give every game a ladder named after it, and every ladder any house bot that is new."""
    ensure_house_bots()
    for game in game_ids():
        if not Ladder.objects.called(game).exists():
            size = min(get_game(game).player_counts, key=lambda n: abs(n - DEFAULT_TABLE_SIZE))
            with isolated(f"Creating the ladder of {game}"), transaction.atomic():
                create_ladder(access.SITE, game, game, size, title=get_game(game).title)
    for ladder in Ladder.objects.order_by("pk"):
        _enter_house_bots(ladder.locked().season)


def _enter_house_bots(season: Season) -> None:
    if season.status == Season.Status.OPEN and Bot.Kind.HOUSE in season.ladder.kinds:
        for bot in Bot.objects.filter(game=season.ladder.game, kind=Bot.Kind.HOUSE):
            season.entries.get_or_create(bot=bot, defaults={"version": bot.active_version})
    _pin_house_versions(season)


def _pin_house_versions(season: Season) -> None:
    """They follow the season's rules, which stand once it has a match."""
    if not season.is_closed:
        ladder = season.ladder
        for bot, version in house_versions.by_bot(ladder.game, ladder.rules_version).items():
            season.entries.filter(bot=bot).exclude(version=version).update(version=version)
            if version.status == BotVersion.Status.READY:
                activate(version)


@transaction.atomic
def enter(user: Actor, ladder: Ladder, bot: Bot) -> Entry:
    """Safe to repeat. A bot that withdrew comes back with the Elo it left with."""
    ladder.require_say_over(user, bot)
    ladder = ladder.locked()
    season = ladder.season
    if refusal := ladder.why_not_admitted(bot):
        raise ValidationError({"bot": refusal})
    entry = season.entries.filter(bot=bot).first() or Entry(season=season, bot=bot)
    if entry.status == Entry.Status.DISQUALIFIED:
        raise Conflict(f"{bot} is disqualified from {season}.")
    if entry.pk and entry.status == Entry.Status.ACTIVE and not season.is_closed:
        return entry
    if season.status != Season.Status.OPEN:
        raise Conflict(f"Season {season.number} of {ladder} is {season.status}: no bot may enter.")
    entry.status = Entry.Status.ACTIVE
    entry.save()
    log.note(user, ladder, f"Entered {bot} in {season}.")
    _follow_versions(season)
    _pin_house_versions(season)
    entry.refresh_from_db()
    return entry


@transaction.atomic
def withdraw(user: Actor, entry: Entry) -> None:
    """Safe to repeat. Matches already paired are still played and rated."""
    entry.season.ladder.require_say_over(user, entry.bot)
    entry.season.ladder.locked()
    season = Season.objects.get(pk=entry.season_id)
    _require_running(season)
    entered = season.entries.filter(pk=entry.pk, status=Entry.Status.ACTIVE)
    if not entered.update(status=Entry.Status.WITHDRAWN):
        return
    log.note(user, season.ladder, f"Withdrew {entry.bot} from {season}.")
    if final := why_no_return(season):
        text = f"{user} has withdrawn {entry.bot} from {season}. {final}"
        notices.tell_staff(season.ladder, text, season.get_absolute_url())


def why_no_return(season: Season) -> str:
    """Why a bot that withdraws now could not be entered again; empty if it could."""
    return "" if season.status == Season.Status.OPEN else f"The season is {season.status}."


@transaction.atomic
def freeze_season(user: Actor, ladder: Ladder) -> Season:
    """Play goes on with the bots and uploads that have arrived by now, and no others."""
    access.require(user, Act.RUN_CONTESTS, ladder)
    season = _running_season(ladder)
    if season.status == Season.Status.FROZEN:
        raise Conflict(f"Season {season.number} of {ladder} is already frozen.")
    # Read before following, so that an upload that validates in between is in one or the other.
    validating = BotVersion.objects.filter(status=BotVersion.Status.VALIDATING)
    season.awaited_versions = list(validating.values_list("pk", flat=True))
    _follow_versions(season)
    season.status, season.frozen_at = Season.Status.FROZEN, timezone.now()
    season.save(update_fields=["awaited_versions", "status", "frozen_at"])
    log.note(user, ladder, f"Froze {season}.")
    return season


def close_season(user: Actor, ladder: Ladder) -> Season:
    """Rate what has finished, cancel what has not, and make the final fit."""
    access.require(user, Act.RUN_CONTESTS, ladder)
    now = timezone.now()
    with transaction.atomic():
        season = _running_season(ladder)
        matches.call_off(ladder.matches, "Its season closed.")
        ledger.take_up_all(season)
        season.status, season.closed_at = Season.Status.CLOSED, now
        season.final_terms = season.terms
        season.save(update_fields=["status", "closed_at", "final_terms"])
        log.note(user, ladder, f"Closed {season}.")
    fitting.refresh(season, now)
    season.refresh_from_db()
    return season


@transaction.atomic
def open_season(user: Actor, ladder: Ladder, rules_version: int | None = None) -> Season:
    """The last season's bots are entered again at the starting Elo. By default its rules stay."""
    access.require(user, Act.RUN_CONTESTS, ladder)
    last = ladder.locked().season
    if not last.is_closed:
        raise Conflict(f"Season {last.number} of {ladder} is still {last.status}. Close it first.")
    if rules_version is not None:
        change_ladder(user, last.ladder, rules_version=rules_version)
        last.ladder.refresh_from_db()
    season = last.ladder.seasons.create(number=last.number + 1)
    staying = last.entries.filter(bot__deleted_at=None).exclude(status=Entry.Status.DISQUALIFIED)
    # A house bot that was withdrawn stays so, or it would be taken for a new one.
    Entry.objects.bulk_create(
        Entry(season=season, bot=old.bot, version_id=old.bot.active_version_id, status=old.status)
        for old in staying.select_related("bot")
        if old.status == Entry.Status.ACTIVE or old.bot.kind == Bot.Kind.HOUSE
    )
    _enter_house_bots(season)
    log.note(user, ladder, f"Opened {season}.")
    return season


def _running_season(ladder: Ladder) -> Season:
    season = ladder.locked().season
    _require_running(season)
    return season


def _require_running(season: Season) -> None:
    if season.is_closed:
        raise Conflict(f"Season {season.number} of {season.ladder} is closed.")


def tick(now: datetime, chance: random.Random | None = None) -> None:
    """Take up results, pair, correct and refresh fits. Several schedulers may do so at once."""
    ended = Match.objects.to_take_up().filter(purpose=Match.Purpose.LADDER)
    have_results = set(ended.values_list("contest", flat=True))
    for season in Season.objects.exclude(status=Season.Status.CLOSED).select_related("ladder"):
        ladder = season.ladder
        with isolated(f"Moving the ladder {ladder} on"):
            if (
                ladder.contest_id in have_results
                or matchmaker.is_due(season, now)
                or _outdated(season).exists()
            ):
                _advance(ladder, now, chance or random.Random())
    for season in Season.objects.exclude(correct_from=None).select_related("ladder"):
        with isolated(f"Correcting {season}"):
            _correct(season)
    fitting.refresh_due(now)


@transaction.atomic
def _correct(season: Season) -> None:
    season.ladder.locked()
    season.refresh_from_db()
    if season.is_being_corrected:
        corrections.carry_on(season)


@transaction.atomic
def _advance(ladder: Ladder, now: datetime, chance: random.Random) -> None:
    season = ladder.locked().season
    if not season.is_closed:
        _follow_versions(season)
        ledger.take_up(season)
        matchmaker.fill(season, now, chance)


def _outdated(season: Season) -> QuerySet[Any]:
    """The entries that should be playing another version: the one that is `wanted`."""
    entries = season.entries.filter(status=Entry.Status.ACTIVE)
    if season.frozen_at is None:
        following = entries.annotate(wanted=F("bot__active_version")).filter(wanted__isnull=False)
    else:
        in_time = choices.last_of_each("pk", season.frozen_at, choices.VALIDATED)
        awaiting = entries.filter(bot__versions__in=season.awaited_versions).distinct()
        following = awaiting.annotate(wanted=in_time).filter(wanted__in=season.awaited_versions)
    has_another = ~Q(version=F("wanted")) & ~Q(bot__kind=Bot.Kind.HOUSE)
    return following.filter(Q(version=None) | has_another)


def _follow_versions(season: Season) -> None:
    """A new version takes over its bot's Elo, and is placed. One rolled back to may have been."""
    for entry_id, version_id in _outdated(season).values_list("pk", "wanted"):
        known = season.fits.filter(version=version_id).first()
        season.entries.filter(pk=entry_id).update(
            version=version_id,
            placements_left=max(0, PLACEMENT_MATCHES - (known.games if known else 0)),
            forfeits_in_a_row=0,
        )
