"""What has been played so far, as the pairing functions read it and as people do."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from django.db.models import F

from engines.records import winning_place
from engines.registry import ties_win
from ladder.matches.models import Seat
from ladder.pairing import formats
from ladder.pairing.rounds import PlayedRound, Result
from ladder.tournaments.models import Entry, Round, Table, TableSeat, Tournament

# Above the denominator of any table's points, so the stored float gives the fraction back exactly.
FINEST_POINTS = 100_000
DEMOTIONS: dict[str, int] = {Entry.Status.WITHDRAWN: 1, Entry.Status.DISQUALIFIED: 2}


@dataclass(frozen=True)
class Standing:
    rank: int
    bot: str
    owner: str | None
    version: int
    seeding: int
    status: str
    points: float
    tables: int
    byes: int
    games: int
    wins: int
    forfeits: int
    buchholz: float
    head_to_head: int
    sonneborn_berger: float
    out_in_round: int | None
    split_by: str


def drawn_entries(tournament: Tournament) -> dict[int, Entry]:
    """By seeding; none before the draw."""
    entries = tournament.entries.select_related("bot__owner", "bot__team", "version").defer(
        "version__log"
    )
    return {entry.seeding: entry for entry in entries if entry.seeding}


def history(tournament: Tournament) -> list[PlayedRound]:
    """Every round paired, with those of its tables that have finished."""
    seats = (
        TableSeat.objects.filter(
            table__round__tournament=tournament, table__status=Table.Status.FINISHED
        )
        .order_by("table", "place")
        .values_list(
            *("table", "table__round", "table__advance", "table__bracket", "table__walkover"),
            *("entry__seeding", "points"),
        )
    )
    results = defaultdict(list)
    for (_, round_id, *facts), rows in groupby(seats, key=lambda seat: seat[:5]):
        order, points = zip(*(row[5:] for row in rows), strict=True)
        exact = tuple(Fraction(earned).limit_denominator(FINEST_POINTS) for earned in points)
        results[round_id].append(Result(order, exact, *facts))
    return [
        PlayedRound(
            tuple(results[one.pk]), tuple(bye.seeding for bye in one.byes.all() if bye.seeding)
        )
        for one in Round.objects.filter(tournament=tournament).prefetch_related("byes")
    ]


def standings(tournament: Tournament) -> list[Standing]:
    """Best first, over the tables that have finished. Those who are out come last."""
    entries = drawn_entries(tournament)
    if not entries:
        return []
    games, wins, forfeits = _match_counts(tournament)
    demoted = {seeding: DEMOTIONS.get(entry.status, 0) for seeding, entry in entries.items()}
    ranked = formats.rank(tournament.rules, len(entries), history(tournament), demoted)
    rows = []
    for rank, merit in enumerate(ranked, start=1):
        entry = entries[merit.entrant]
        assert entry.version is not None
        rows.append(
            Standing(
                rank=rank,
                bot=entry.bot.name,
                owner=entry.bot.owner_name,
                version=entry.version.number,
                seeding=merit.entrant,
                status=entry.status,
                points=_shown(merit.points),
                tables=merit.tables,
                byes=merit.byes,
                games=games[entry.bot_id],
                wins=wins[entry.bot_id],
                forfeits=forfeits[entry.bot_id],
                buchholz=_shown(merit.buchholz),
                head_to_head=merit.head_to_head,
                sonneborn_berger=_shown(merit.sonneborn_berger),
                out_in_round=merit.out_in_round,
                split_by=merit.split_by,
            )
        )
    return rows


def winner(tournament: Tournament, rows: list[Standing]) -> Standing | None:
    """Nobody, if every entrant withdrew or was disqualified."""
    decided = tournament.status == Tournament.Status.FINISHED and not tournament.is_being_corrected
    return rows[0] if decided and rows[0].status == Entry.Status.ACTIVE else None


def _shown(exact: Fraction) -> float:
    return round(float(exact), 4)


def _match_counts(tournament: Tournament) -> tuple[Counter[int], Counter[int], Counter[int]]:
    """Matches played, won and forfeited, by bot. A house bot's turns as a stand-in are left out."""
    entered = set(
        TableSeat.objects.filter(table__round__tournament=tournament, absent=False).values_list(
            "table", "entry__bot"
        )
    )
    seats = Seat.objects.filter(
        match__fixture__table__round__tournament=tournament,
        match__annulled="",
        place__isnull=False,
    ).values_list("match__fixture__table", "match", "bot", "place", "fault")
    # A table that a cheat went through from was settled, and stays as played.
    disqualified = TableSeat.objects.filter(
        entry__tournament=tournament, entry__status=Entry.Status.DISQUALIFIED
    )
    cheats = set(
        disqualified.exclude(place__lte=F("table__advance")).values_list("table", "entry__bot")
    )
    places: dict[int, list[int]] = defaultdict(list)
    for table, match, bot, place, _ in seats:
        if place and (table, bot) not in cheats:
            places[match].append(place)
    shared_wins = ties_win(tournament.game, tournament.rules_version)
    best = {match: winning_place(each, shared_wins) for match, each in places.items()}
    games, wins, forfeits = Counter[int](), Counter[int](), Counter[int]()
    for table, match, bot, place, fault in seats:
        if (table, bot) in entered:
            games[bot] += 1
            wins[bot] += place == best.get(match) and not fault and (table, bot) not in cheats
            forfeits[bot] += bool(fault)
    return games, wins, forfeits
