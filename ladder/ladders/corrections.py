"""Brings a season's ledger, ratings and totals into line with its rulings, a batch at a time.

A correction is one pass over the ledger, from the first match affected to the end. The request
that asks for it does one batch, which is all of a short one, and the scheduler does the rest. New
results and further rulings may come meanwhile. Callers hold the ladder's lock.
"""

from django.db.models import OuterRef, Subquery, Value
from django.db.models.functions import Coalesce

from ladder import bulk
from ladder.ladders import ledger
from ladder.ladders.ledger import Lines
from ladder.ladders.models import Entry, HeadToHead, LedgerLine, Season
from ladder.matches import services as matches
from ladder.matches.models import Match
from ladder.rating.elo import START
from ladder.rulings.models import Ruling

LINES_PER_BATCH = 2000


def begin(season: Season, match_id: int | None) -> None:
    """From this match on. With None there is nothing to correct."""
    first = season.ledger.filter(match=match_id).order_by("pk").first() if match_id else None
    if first:
        season.refresh_from_db()
        season.correct_from = min(first.pk, season.correct_from or first.pk)
        carry_on(season)


def rebuild(season: Season) -> None:
    """Work out every rating and count afresh, from the places in the ledger and the rulings."""
    season.entries.update(games=0, wins=0, forfeits=0)
    HeadToHead.objects.filter(entry__season=season).delete()
    Season.objects.filter(pk=season.pk).update(rated_matches=0)
    season.correct_from = season.recount_from = 1
    carry_on(season)


def carry_on(season: Season) -> None:
    lines = list(season.ledger.filter(pk__gte=season.correct_from).order_by("pk")[:LINES_PER_BATCH])
    batch = ledger.by_match(lines)
    # A full batch may end in the middle of a match.
    following = batch.pop()[0].pk if len(lines) == LINES_PER_BATCH else None
    _apply_rulings(season, batch)
    _rate_again(batch)
    season.correct_from = following
    if following is None:
        season.recount_from = None
        last = _elo_after(nth=OuterRef("history_length"), entry=OuterRef("pk"))
        season.entries.update(elo=last)
    elif season.recount_from is not None:
        season.recount_from = max(season.recount_from, following)
    season.save(update_fields=["correct_from", "recount_from"])


def _apply_rulings(season: Season, batch: list[Lines]) -> None:
    """A match is void while a ruling on it stands, or one of its bots is disqualified."""
    voiding = Ruling.objects.in_force().filter(kind=Ruling.Kind.VOID)
    voided = set(voiding.filter(contest=season.ladder.contest_id).values_list("match", flat=True))
    out = set(season.entries.filter(status=Entry.Status.DISQUALIFIED).values_list("pk", flat=True))
    changed: dict[bool, list[int]] = {True: [], False: []}
    counts: dict[int, list[Lines]] = {1: [], -1: []}
    for lines in batch:
        first = lines[0]
        void = first.match_id in voided or any(line.entry_id in out for line in lines)
        reached = season.recount_from is None or first.pk < season.recount_from
        if void == (reached and not first.void):
            counts[-1 if void else 1].append(lines)
        if void != first.void:
            changed[void].append(first.match_id)
        for line in lines:
            line.void = void
    for sign, rated in counts.items():
        ledger.count(season, rated, sign)
    for void, ids in changed.items():
        LedgerLine.objects.filter(match__in=ids).update(void=void)
    matches.annul(Match.objects.filter(pk__in=changed[True]), Match.Annulment.VOID)
    matches.reinstate(Match.objects.filter(pk__in=changed[False]))


def _rate_again(batch: list[Lines]) -> None:
    every = [line for lines in batch for line in lines]
    stored = [(line.elo_before, line.elo_after) for line in every]
    first_of_each = {line.entry_id: line.pk for line in reversed(every)}
    ratings = dict(
        LedgerLine.objects.filter(pk__in=first_of_each.values()).values_list(
            "entry", _elo_after(nth=OuterRef("nth") - 1, entry=OuterRef("entry"))
        )
    )
    for lines in batch:
        ledger.rate(lines, ratings)
    rewritten = {
        line.pk: line
        for line, old in zip(every, stored, strict=True)
        if (line.elo_before, line.elo_after) != old
    }
    bulk.save_each(LedgerLine, ["elo_before", "elo_after"], rewritten)


def _elo_after(**which: object) -> Coalesce:
    """An entry's Elo after one of its matches; before the first, the Elo that all start with."""
    return Coalesce(Subquery(LedgerLine.objects.filter(**which).values("elo_after")), Value(START))
