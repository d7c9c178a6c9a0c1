"""Reading a season. No cost here grows with the number of matches played."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import F, FilteredRelation, Q, QuerySet, Value

from ladder.bots.models import OWNER_NAME
from ladder.ladders.models import Entry, HeadToHead, Season, VersionFit

HISTORY_POINTS = 200

BY_ELO = ("-elo", "-games", "pk")


class Standing(NamedTuple):
    rank: int
    bot: str
    owner: str | None
    kind: str
    version: int | None
    elo: float
    games: int
    wins: int
    forfeits: int
    # The rest are the version's, and None until a fit has seen it play.
    fit: float | None
    low: float | None
    high: float | None
    fit_games: int | None
    fit_group: int | None
    # Why it is benched; empty if it is not, or the season is over.
    benched: str


class HistoryPoint(NamedTuple):
    nth: int
    match: int
    finished_at: datetime
    version: int
    place: int
    void: bool
    elo: float


def standings(season: Season) -> list[Standing]:
    """The bots still entered, best first: by Elo while the season runs, then by the fit."""
    entries = season.entries.filter(status=Entry.Status.ACTIVE).annotate(
        fitted=FilteredRelation("version__fits", condition=Q(version__fits__season=season.pk))
    )
    by_fit = [F("fitted__fit").desc(nulls_last=True)] if season.is_closed else []
    rows = entries.order_by(*by_fit, *BY_ELO).values_list(
        *("bot__name", OWNER_NAME, "bot__kind", "version__number"),
        *("elo", "games", "wins", "forfeits"),
        *("fitted__fit", "fitted__low", "fitted__high", "fitted__games", "fitted__group"),
        Value("") if season.is_closed else "bot__benched",
    )
    return [Standing(rank, *row) for rank, row in enumerate(rows, 1)]


def history(entry: Entry, points: int = HISTORY_POINTS) -> list[HistoryPoint]:
    """The bot's Elo after each match, oldest first. A long run is sampled evenly, end to end."""
    steps = entry.history_length - 1
    sampled = {1 + steps * point // (points - 1) for point in range(points)}
    lines = entry.ledger.filter(nth__in=sampled).order_by("nth")
    rows = lines.values_list(
        "nth", "match", "match__finished_at", "version__number", "place", "void", "elo_after"
    )
    return [HistoryPoint._make(row) for row in rows]


def head_to_head(entry: Entry) -> QuerySet[HeadToHead]:
    """Its record against each bot that it has met, the most often met first."""
    records = entry.records.alias(met=F("wins") + F("ties") + F("losses")).filter(met__gt=0)
    return records.select_related("opponent__bot").order_by("-met", "opponent")


def version_fits(entry: Entry) -> QuerySet[VersionFit]:
    """The fit of each of the bot's versions that played in the season, the newest first."""
    fits = VersionFit.objects.filter(season=entry.season_id, version__bot=entry.bot_id)
    return fits.select_related("version").order_by("-version__number")
