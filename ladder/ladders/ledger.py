"""The ordered record of rated matches, and the ratings and counts that follow from it.

Every function here must run in a transaction that holds the ladder's lock.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby, permutations

from django.db.models import F

from engines import SetupError, get_game
from engines.records import winning_place
from ladder import bulk
from ladder.bots import services as bots
from ladder.bots.models import Bot
from ladder.ladders import sets
from ladder.ladders.models import Entry, HeadToHead, LedgerLine, Season
from ladder.matches import services as matches
from ladder.matches.models import Match, Seat
from ladder.rating.elo import pair_score, rating_changes

FORFEITS_TO_BENCH = 5
MATCHES_PER_BATCH = 200
# What each result moves on in its entries, and what is counted from the ledger.
RUNNING = ["elo", "history_length", "forfeits_in_a_row"]
TOTALS = ["games", "wins", "forfeits"]
RESULTS = {1.0: "wins", 0.5: "ties", 0.0: "losses"}

# The lines of one match, in seat order.
Lines = list[LedgerLine]


def take_up(season: Season) -> int:
    """Rate a batch of the matches that have ended. Returns how many were in it."""
    batch = matches.take_up(season.ladder.matches, MATCHES_PER_BATCH)
    finished = [match for match in batch if match.status == Match.Status.FINISHED]
    if finished:
        _append(season, finished)
    sets.publish_ended(batch)
    return len(batch)


def take_up_all(season: Season) -> None:
    while take_up(season):
        pass


def by_match(lines: Iterable[LedgerLine]) -> list[Lines]:
    return [list(seats) for _, seats in groupby(lines, key=lambda line: line.match_id)]


def _append(season: Season, batch: list[Match]) -> None:
    tables = _seats_of_each(batch)
    seated = {seat.bot_id for seats in tables for seat in seats}
    rows = season.entries.filter(bot__in=seated).only("season", "bot", "version", *RUNNING)
    entries = {entry.bot_id: entry for entry in rows}
    ratings = {entry.pk: entry.elo for entry in entries.values()}
    rated = [_lines_of(seats, entries) for seats in tables]
    for lines in rated:
        rate(lines, ratings)
    LedgerLine.objects.bulk_create(line for lines in rated for line in lines)
    for match, seats in zip(batch, tables, strict=True):
        for seat in seats:
            _watch_forfeits(entries[seat.bot_id], seat, match)
    for entry in entries.values():
        entry.elo = ratings[entry.pk]
    bulk.save_each(Entry, RUNNING, {entry.pk: entry for entry in entries.values()})
    # A rebuild that is under way will come to these.
    if season.recount_from is None:
        count(season, rated, 1)


def _seats_of_each(batch: list[Match]) -> list[list[Seat]]:
    tables: dict[int, list[Seat]] = {match.pk: [] for match in batch}
    seats = Seat.objects.filter(match__in=tables).select_related("bot")
    of_bot = ("bot__kind", "bot__benched", "bot__unbenched_at")
    for seat in seats.only("match", "number", "version", "place", "fault", *of_bot):
        tables[seat.match_id].append(seat)
    return list(tables.values())


def _lines_of(seats: list[Seat], entries: dict[int, Entry]) -> Lines:
    lines: Lines = []
    for seat in seats:
        assert seat.place is not None
        entry = entries[seat.bot_id]
        first_seat = all(line.entry_id != entry.pk for line in lines)
        entry.history_length += first_seat
        lines.append(
            LedgerLine(
                season_id=entry.season_id,
                match_id=seat.match_id,
                seat=seat.number,
                entry_id=entry.pk,
                version_id=seat.version_id,
                nth=entry.history_length if first_seat else None,
                place=seat.place,
                forfeit=bool(seat.fault),
            )
        )
    return lines


def _watch_forfeits(entry: Entry, seat: Seat, match: Match) -> None:
    bot = seat.bot
    forgiven = bot.unbenched_at is not None and match.created_at < bot.unbenched_at
    if bot.kind == Bot.Kind.HOUSE or bot.benched or forgiven or seat.version_id != entry.version_id:
        return
    entry.forfeits_in_a_row = entry.forfeits_in_a_row + 1 if seat.fault else 0
    if entry.forfeits_in_a_row >= FORFEITS_TO_BENCH:
        entry.forfeits_in_a_row = 0
        bots.bench(
            bot,
            f"It forfeited {FORFEITS_TO_BENCH} matches in a row on the ladder {match.contest}, "
            f"the last being {match} ({seat.fault}).",
        )


def rate(lines: Lines, ratings: dict[int, float]) -> None:
    """Move the entries' ratings by one match, and note them on its lines."""
    before = [ratings[line.entry_id] for line in lines]
    if not lines[0].void:
        changes = rating_changes(before, [line.place for line in lines])
        for line, change in zip(lines, changes, strict=True):
            ratings[line.entry_id] += change
    for line, rating in zip(lines, before, strict=True):
        line.elo_before, line.elo_after = rating, ratings[line.entry_id]


def count(season: Season, rated: Iterable[Lines], sign: int) -> None:
    """Add these matches to the running totals or, with a sign of -1, take them off."""
    totals: dict[int, Counter[str]] = defaultdict(Counter)
    records: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    counted, shared_wins = 0, _ties_win(season)
    for lines in rated:
        counted += sign
        winning = winning_place([line.place for line in lines], shared_wins)
        for entry_id in {line.entry_id for line in lines}:
            own = [line for line in lines if line.entry_id == entry_id]
            totals[entry_id]["games"] += sign
            won = any(line.place == winning and not line.forfeit for line in own)
            totals[entry_id]["wins"] += sign * won
            totals[entry_id]["forfeits"] += sign * any(s.forfeit for s in own)
        for line, other in permutations(lines, 2):
            if line.entry_id != other.entry_id:
                result = RESULTS[pair_score(line.place, other.place)]
                records[line.entry_id, other.entry_id][result] += sign
    bulk.add_to_each(
        Entry, ["id"], TOTALS, {(entry_id,): total for entry_id, total in totals.items()}
    )
    HeadToHead.objects.bulk_create(
        (HeadToHead(entry_id=entry_id, opponent_id=opponent) for entry_id, opponent in records),
        ignore_conflicts=True,
    )
    bulk.add_to_each(HeadToHead, ["entry_id", "opponent_id"], list(RESULTS.values()), records)
    Season.objects.filter(pk=season.pk).update(
        rated_matches=F("rated_matches") + counted, revision=F("revision") + 1, ties_win=shared_wins
    )


def _ties_win(season: Season) -> bool:
    """A match must be taken off as it was counted, even if its game has gone missing since."""
    try:
        return get_game(season.terms["game"], season.terms["rules_version"]).ties_win
    except SetupError:
        return Season.objects.values_list("ties_win", flat=True).get(pk=season.pk)
