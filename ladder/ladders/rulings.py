"""An organiser's corrections. Each leaves the ratings as if the matches had not been played."""

from django.core.exceptions import ValidationError
from django.db import transaction

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts.models import User
from ladder.accounts.services import notify
from ladder.api.errors import Conflict
from ladder.ladders import ledger
from ladder.ladders.models import Entry, Ladder, Ruling, Season
from ladder.matches.models import Match
from ladder.matches.services import call_off


@transaction.atomic
def void_match(user: User, ladder: Ladder, match: Match, reason: str) -> Ruling:
    """The match may be of any season. It and its replay stay readable."""
    access.require(user, Act.RULE)
    if match.contest_id != ladder.contest_id:
        raise ValidationError({"match": f"Match {match.pk} is not part of the ladder {ladder}."})
    ledger.take_up_all(ladder.locked().season)
    line = match.ledger.first()
    if line is None:
        raise Conflict(f"Match {match.pk} has no result to void. Cancel it, if it is under way.")
    if line.void:
        raise Conflict(f"Match {match.pk} is already void.")
    ruling = _record(Ruling(season=line.season, match=match, organiser=user), reason)
    ledger.void(line.season, match.ledger.all())
    for owner in User.objects.filter(bots__seats__match=match).distinct():
        notify(owner, str(ruling), ruling.season.get_absolute_url())
    return ruling


@transaction.atomic
def disqualify(user: User, entry: Entry, reason: str) -> Ruling:
    """Put the bot out for the rest of its season, and void every match that it played there."""
    access.require(user, Act.RULE)
    ladder = entry.season.ladder.locked()
    entry.refresh_from_db()
    season, bot = entry.season, entry.bot
    if entry.status == Entry.Status.DISQUALIFIED:
        raise Conflict(f"{bot} is already disqualified.")
    ruling = _record(Ruling(season=season, bot=bot, organiser=user), reason)
    if not season.is_closed:
        call_off(ladder.matches.filter(seats__bot=bot), f"{bot} was disqualified.")
        ledger.take_up_all(season)
    entry.status = Entry.Status.DISQUALIFIED
    entry.save(update_fields=["status"])
    ledger.void(season, season.ledger.filter(match__in=entry.ledger.values("match")))
    notify(bot.owner, str(ruling), ruling.season.get_absolute_url())
    return ruling


@transaction.atomic
def rebuild(user: Actor, season: Season) -> None:
    """Work the season's ratings and counts out again from its ledger."""
    access.require(user, Act.RUN_CONTESTS)
    season.ladder.locked()
    ledger.rebuild(season)


def _record(ruling: Ruling, reason: str) -> Ruling:
    ruling.reason = reason.strip()
    ruling.full_clean()
    ruling.save()
    return ruling
