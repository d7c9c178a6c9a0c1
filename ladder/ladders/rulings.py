"""An organiser's rulings on a ladder. Ratings become those of the matches that count."""

from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db import transaction

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts.models import User
from ladder.api.errors import Conflict
from ladder.competitions import log
from ladder.ladders import corrections, ledger
from ladder.ladders.matchmaker import why_left_out
from ladder.ladders.models import Entry, Ladder, Season
from ladder.matches.models import Match
from ladder.matches.services import call_off, create_match
from ladder.rulings import record
from ladder.rulings.models import Ruling


@transaction.atomic
def void_match(user: User, ladder: Ladder, match: Match, reason: str) -> Ruling:
    """The match may be of any season. It and its replay stay readable."""
    access.require(user, Act.RULE, ladder)
    if match.contest_id != ladder.contest_id:
        raise ValidationError({"match": f"Match {match.pk} is not part of the ladder {ladder}."})
    ledger.take_up_all(ladder.locked().season)
    line = match.ledger.first()
    if line is None:
        raise Conflict(f"Match {match.pk} has no result to void. Cancel it, if it is under way.")
    if line.void or match.rulings.filter(reversed_at=None).exists():
        raise Conflict(f"Match {match.pk} is already void.")
    ruling = record.make(user, Ruling.Kind.VOID, reason, match=match, **_in(line.season))
    corrections.begin(line.season, match.pk)
    return ruling


@transaction.atomic
def play_again(user: User, ladder: Ladder, match: Match, reason: str) -> Match | None:
    """Void it, and seat its versions again on a new deal, if each still plays in that season."""
    ruling = void_match(user, ladder, match, reason)
    lines = list(match.ledger.select_related("entry__bot", "version__bot").order_by("seat"))
    if any(line.version_id != line.entry.version_id or why_left_out(line.entry) for line in lines):
        return None
    versions = [line.version for line in lines]
    ruling.replacement = create_match(match, versions, match.purpose, season=match.season)
    ruling.save(update_fields=["replacement"])
    return ruling.replacement


@transaction.atomic
def disqualify(user: User, entry: Entry, reason: str) -> Ruling:
    """Put the bot out for the rest of its season, and void every match that it played there."""
    access.require(user, Act.RULE, entry.season.ladder)
    ladder = entry.season.ladder.locked()
    entry = Entry.objects.select_related("season__ladder", "bot").get(pk=entry.pk)
    season, bot = entry.season, entry.bot
    if entry.status == Entry.Status.DISQUALIFIED:
        raise Conflict(f"{bot} is already disqualified.")
    if not season.is_closed:
        call_off(ladder.matches.filter(seats__bot=bot), f"{bot} was disqualified.")
        ledger.take_up_all(season)
    about = {"bot": bot, "status_before": entry.status, **_in(season)}
    ruling = record.make(user, Ruling.Kind.DISQUALIFICATION, reason, **about)
    _set_status(entry, Entry.Status.DISQUALIFIED)
    return ruling


@transaction.atomic
def reverse(user: User, ruling: Ruling, reason: str) -> None:
    """Its matches count again, but for those that another ruling keeps void."""
    access.require(user, Act.RULE, ruling.subject)
    ladder = Ladder.objects.get(contest=ruling.contest_id).locked()
    record.reverse(user, ruling, reason)
    assert ruling.season is not None
    season = ladder.seasons.get(number=ruling.season)
    if ruling.kind == Ruling.Kind.VOID:
        corrections.begin(season, ruling.match_id)
        if ruling.replacement:
            _set_aside(user, ladder, ruling.replacement, reason)
    else:
        entry = season.entries.get(bot=ruling.bot_id)
        has_left = entry.bot.deleted_at and not season.is_closed
        _set_status(entry, Entry.Status.WITHDRAWN if has_left else ruling.status_before)


@transaction.atomic
def rebuild(user: Actor, season: Season) -> None:
    """Work the season's ratings and counts out again from its ledger."""
    access.require(user, Act.RUN_CONTESTS, season.ladder)
    season.ladder.locked()
    corrections.rebuild(season)
    log.note(user, season.ladder, f"Rebuilt the ratings of {season}.")


def _set_aside(user: User, ladder: Ladder, again: Match, reason: str) -> None:
    """The match in whose place it was played counts once more."""
    if not call_off(ladder.matches.filter(pk=again.pk), "The match that it replaces counts again."):
        # It may have no result, or be void already.
        with suppress(Conflict):
            void_match(user, ladder, again, reason)


def _in(season: Season) -> dict[str, object]:
    return {"contest_id": season.ladder.contest_id, "season": season.number}


def _set_status(entry: Entry, status: str) -> None:
    entry.status = status
    entry.save(update_fields=["status"])
    first_match = entry.ledger.filter(nth=1).values_list("match", flat=True).first()
    corrections.begin(entry.season, first_match)
