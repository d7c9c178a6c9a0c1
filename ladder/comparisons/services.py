"""Starting and stopping a comparison, and the scheduler's tick, which plays it set by set."""

import secrets
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from engines import game_ids, get_game
from engines.chance import nth_seed
from engines.registry import why_missing
from ladder import access
from ladder.access import Act, Actor
from ladder.accounts import services as accounts
from ladder.accounts.models import User
from ladder.api.errors import Conflict, QuotaExceeded
from ladder.bots.models import Bot, BotVersion
from ladder.comparisons.models import USUAL_GAMES, Comparison, Fixture
from ladder.competitions import limits, notices
from ladder.isolation import isolated
from ladder.matches import challenges
from ladder.matches import services as matches
from ladder.matches.models import ENDED, Match, MatchQuerySet
from ladder.matches.usual_rules import usual_rules
from ladder.rating import sprt
from ladder.terms import TERMS

# Sets that are queued at once. They are counted in order, as quick results would bias the test.
SETS_AHEAD = 4
FORFEITS_KEPT = 3


@transaction.atomic
def start(
    user: User,
    bot: Bot,
    new: int,
    old: int,
    players: int | None = None,
    rules_version: int | None = None,
    max_games: int | None = None,
    **test: Any,
) -> Comparison:
    """`new` and `old` are numbers of the bot's versions."""
    access.require(user, Act.CHANGE_BOT, bot)
    holder = bot.holder
    if bot.kind != Bot.Kind.HOSTED or holder is None:
        raise Conflict(f"{bot} is a {bot.kind} bot, so we cannot play its versions.")
    if missing := why_missing(bot.game):
        raise Conflict(missing)
    if new == old:
        raise ValidationError({"old": "Choose two different versions."})
    accounts.lock(holder)
    rules_version = rules_version or usual_rules(bot.game, [bot], bot.competition)
    terms = matches.default_terms(bot.game, None, bot.competition, rules_version)
    players = players or get_game(bot.game).player_counts[0]
    terms.check_table_size(players, "players")
    comparison = Comparison(
        bot=bot,
        new=_version(user, bot, new, "new"),
        old=_version(user, bot, old, "old"),
        players=players,
        max_games=_allowed_games(user, bot, max_games, players),
        seed=secrets.token_hex(8),
        counts=sprt.empty_counts(players),
        **{name: getattr(terms, name) for name in TERMS} | test,
    )
    comparison.full_clean()
    if bot.team:
        limits.spend_practice(bot.team)
    comparison.save()
    return comparison


def _version(user: User, bot: Bot, number: int, field: str) -> BotVersion:
    version = bot.versions.filter(number=number).first()
    if version is None:
        raise ValidationError({field: f"{bot} has no version {number}."})
    if refusal := challenges.why_not_tried(user, version):
        raise ValidationError({field: refusal})
    return version


def _allowed_games(user: User, bot: Bot, asked: int | None, players: int) -> int:
    if asked is not None and asked < players:
        raise ValidationError({"max_games": f"Allow one set, which is {players} games."})
    own = Comparison.objects.filter(bot__owner=bot.owner_id, bot__team=bot.team_id)
    if running := own.filter(finished_at=None).first():
        raise Conflict(f"The {running} is still running. Wait for it, or stop it.")
    if access.may(user, Act.EXCEED_QUOTAS):
        return asked or USUAL_GAMES
    most = settings.COMPARISON_GAMES_PER_DAY
    recent = own.filter(finished_at__gt=timezone.now() - timedelta(days=1))
    # One that is stopped at once has still taken its first set.
    left = max(0, most - sum(max(each.games, each.players) for each in recent))
    if (asked or players) > left:
        raise QuotaExceeded(
            f"Your comparisons may have {most:,} games in 24 hours, and {left:,} are left. "
            "`ladder compare` has no limit."
        )
    return asked or min(USUAL_GAMES, left)


@transaction.atomic
def stop(user: Actor, comparison: Comparison) -> Comparison:
    """Safe to repeat. The sets that were counted stand."""
    access.require(user, Act.CHANGE_BOT, comparison.bot)
    comparison = _locked(comparison.pk)
    if comparison.finished_at is None:
        _finish(comparison, "It was stopped.")
    return comparison


def _locked(pk: int) -> Comparison:
    return Comparison.objects.select_for_update(no_key=True).get(pk=pk)


def tick(now: datetime) -> None:
    running = Comparison.objects.filter(finished_at=None, game__in=game_ids())
    for pk in list(running.values_list("pk", flat=True)):
        with isolated(f"Moving comparison {pk} on"):
            if _can_move(pk):
                _advance(pk)


def _can_move(pk: int) -> bool:
    """Read without a lock, so that one which only waits holds up no writer."""
    due = Fixture.objects.filter(comparison=pk, match__applied=False).select_related("match")
    fixtures = list(due.order_by("set"))
    return all(each.match.status in ENDED for each in fixtures if each.set == fixtures[0].set)


@transaction.atomic
def _advance(pk: int) -> None:
    comparison = _locked(pk)
    while comparison.finished_at is None and (played := _take_up_set(comparison)):
        why_not = _count(comparison, played)
        is_last = comparison.games + comparison.players > comparison.max_games
        if why_not or is_last or comparison.verdict != sprt.Verdict.UNDECIDED:
            _finish(comparison, why_not)
            _tell(comparison)
    if comparison.finished_at is None:
        if why_not := _why_not_go_on(comparison):
            _finish(comparison, why_not)
            _tell(comparison)
        else:
            _queue_sets(comparison)


def _take_up_set(comparison: Comparison) -> list[tuple[Match, int]]:
    """The next set's matches, each with the new version's seat; none until all have ended."""
    seats = dict(comparison.fixtures.filter(set=comparison.sets).values_list("match", "new_seat"))
    its_matches = Match.objects.filter(pk__in=seats)
    if its_matches.open().exists():
        return []
    return [(match, seats[match.pk]) for match in matches.take_up(its_matches.with_seats())]


def _count(comparison: Comparison, played: list[tuple[Match, int]]) -> str:
    """Add a set to the totals. Returns why the comparison cannot go on, if it cannot."""
    if lost := next((match for match, _ in played if match.status != "finished"), None):
        return f"One of its matches had no result. {lost.reason}"
    points, forfeited, by_new, by_old = 0, [], 0, 0
    for match, new_seat in played:
        seats = sorted(match.seats.all(), key=lambda seat: seat.number)
        points += sprt.half_points([seat.place or 0 for seat in seats], new_seat)
        failed = {seat.number for seat in seats if seat.fault}
        by_new, by_old = by_new + (new_seat in failed), by_old + len(failed - {new_seat})
        forfeited += [match.pk] if failed else []
    kept = forfeited[: FORFEITS_KEPT - len(comparison.forfeited_matches)]
    _delete(Match.objects.filter(pk__in=[match.pk for match, _ in played]).exclude(pk__in=kept))
    comparison.counts[points] += 1
    comparison.new_forfeits += by_new
    comparison.old_forfeits += by_old
    comparison.save()
    side = sprt.side_that_forfeited_all(by_new, by_old, comparison.players)
    if side and comparison.sets == 1:
        return f"{getattr(comparison, side)} forfeited every game of the first set."
    return ""


def _why_not_go_on(comparison: Comparison) -> str:
    competition = comparison.bot.competition
    if competition and competition.archived_at:
        return "Its competition was archived."
    if comparison.new.is_removed or comparison.old.is_removed:
        return "One of its versions was removed."
    return ""


def _queue_sets(comparison: Comparison) -> None:
    bot, players = comparison.bot, comparison.players
    terms = Match(
        competition=bot.competition, **{name: getattr(comparison, name) for name in TERMS}
    )
    queued = set(comparison.fixtures.values_list("set", flat=True))
    last = min(comparison.sets + SETS_AHEAD, comparison.max_games // players)
    for number in sorted({*range(comparison.sets, last)} - queued):
        for new_seat in range(players):
            match = matches.create_match(
                terms,
                [comparison.new if seat == new_seat else comparison.old for seat in range(players)],
                Match.Purpose.COMPARISON,
                seed=nth_seed(comparison.seed, number),
                private_to=bot.team,
                asker=bot.holder_key,
            )
            comparison.fixtures.create(match=match, set=number, new_seat=new_seat)


def _finish(comparison: Comparison, stopped_because: str) -> None:
    uncounted = comparison.fixtures.filter(set__gte=comparison.sets).values_list("match", flat=True)
    rest = Match.objects.filter(pk__in=list(uncounted))
    matches.discard(rest, "Its comparison is over.")
    _delete(rest)
    comparison.stopped_because, comparison.finished_at = stopped_because, timezone.now()
    comparison.save()


def _tell(comparison: Comparison) -> None:
    bot = comparison.bot
    if not bot.deleted_at:
        notices.tell(bot.holder, f"{bot}: {comparison.in_words}", comparison.get_absolute_url())


def _delete(among: MatchQuerySet) -> None:
    """Hundreds of them would bury the bot's other matches, and fill the disk."""
    # Files first: if we die between the two, the next tick finishes the job.
    for match in among.exclude(replay="").only("replay"):
        match.replay.delete(save=False)
    among.delete()
