"""Turns matchmaking's choices into matches, at the ladder's pace."""

import random
from collections import defaultdict
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet

from engines.registry import why_missing
from ladder.bots import availability
from ladder.bots.availability import Play
from ladder.bots.models import HOLDER_KEY, Bot, BotVersion
from ladder.ladders.models import Entry, Ladder, Season
from ladder.matches.models import Match, Seat
from ladder.matches.services import create_match, open_matches_by_bot
from ladder.pairing.matchmaking import Candidate, NoTable, next_table, seat

HOUR = timedelta(hours=1)
# Unused pace is kept this long, which bridges the gap between two ticks.
CATCH_UP = timedelta(seconds=1)
MOST_TABLES_PER_TICK = 50
REMEMBERED = ("placements_left", "last_table", "recent_opponents", "seat_counts")


def fill(season: Season, now: datetime, chance: random.Random) -> None:
    """Form as many tables as are due. The caller holds the ladder's lock."""
    try:
        field = _Field(season, now)
        for _ in range(MOST_TABLES_PER_TICK):
            field.start(field.choose(chance))
    except NoTable:
        return


def is_due(season: Season, now: datetime) -> bool:
    """A cheap look at whether `fill` could have anything to do."""
    ladder = season.ladder
    if ladder.paused:
        return False
    wanting = Q(placements_left__gt=0)
    if _within(ladder.matches_per_hour, ladder, now):
        if _within(ladder.idle_matches_per_hour, ladder, now):
            return True
        wanting |= ~Q(bot__kind=Bot.Kind.HOUSE)
    return _able(season, now).filter(wanting).exists()


def why_not_pairing(ladder: Ladder, now: datetime) -> str:
    """What keeps the ladder from forming a table right now, in words; empty if nothing does."""
    try:
        _Field(ladder.season, now).choose(random.Random(0))
    except NoTable as obstacle:
        return str(obstacle)
    return ""


def why_left_out(entry: Entry) -> str:
    """Why this bot is not being paired, in words; empty if it is."""
    bot = entry.bot
    if entry.status != Entry.Status.ACTIVE:
        return f"It is {entry.status}."
    if entry.season.is_closed:
        return "The season is closed."
    if bot.kind not in entry.season.ladder.kinds:
        return f"The ladder no longer admits {bot.kind} bots."
    if entry.version_id is None:
        return "It has no validated version here yet."
    return availability.why_not(bot, Play.LADDER, "It")


def _able(season: Season, now: datetime) -> QuerySet[Entry]:
    """The entries of which `why_left_out` has nothing to say."""
    return season.entries.filter(
        availability.can(Play.LADDER, now),
        status=Entry.Status.ACTIVE,
        version__isnull=False,
        bot__kind__in=season.ladder.kinds,
    )


def _within(per_hour: int, ladder: Ladder, now: datetime) -> bool:
    """Whether one more match now would keep within this pace."""
    return ladder.paced_at is None or (now - ladder.paced_at) * per_hour >= HOUR


class _Field:
    """Who can play on a ladder at this moment. Nothing here reads a finished match."""

    def __init__(self, season: Season, now: datetime) -> None:
        self.season, self.ladder, self.now = season, season.ladder, now
        if season.is_closed:
            raise NoTable("The season is closed.")
        if missing := why_missing(self.ladder.game):
            raise NoTable(missing)
        if self.ladder.paused:
            raise NoTable("An organiser has paused the ladder.")
        unfinished = self.ladder.matches.open()
        statuses = list(unfinished.values_list("status", flat=True))
        self.unfinished, self.waiting = len(statuses), statuses.count(Match.Status.QUEUED)
        self._check_queue()
        self.versions: dict[int, int] = {}
        self.candidates: dict[int, Candidate] = {}
        self._load(unfinished)

    def choose(self, chance: random.Random) -> list[Candidate]:
        ladder = self.ladder
        self._check_queue()
        paced = _within(ladder.matches_per_hour, ladder, self.now)
        if not paced and not any(bot.placements_left for bot in self.candidates.values()):
            raise NoTable(f"It is keeping to its pace of {ladder.matches_per_hour} an hour.")
        table = next_table(
            list(self.candidates.values()),
            ladder.table_size,
            chance,
            one_per_owner=ladder.one_per_owner,
            placements_only=not paced,
        )
        if all(bot.is_house for bot in table):
            self._check_house_may_play(table)
        return table

    def start(self, table: list[Candidate]) -> None:
        ladder, season = self.ladder, self.season
        ids = [self.versions[bot.bot] for bot in table]
        versions = BotVersion.objects.select_related("bot").defer("log").in_bulk(ids)
        create_match(ladder, [versions[i] for i in ids], Match.Purpose.LADDER, season=season.number)
        self.waiting += 1
        self.unfinished += 1
        if _within(ladder.matches_per_hour, ladder, self.now):
            due = ladder.paced_at + HOUR / ladder.matches_per_hour if ladder.paced_at else self.now
            ladder.paced_at = max(due, self.now - CATCH_UP)
            ladder.save(update_fields=["paced_at"])
        season.tables += 1
        season.save(update_fields=["tables"])
        seat(table, season.tables)
        self._note_together(table)
        for bot in table:
            season.entries.filter(bot=bot.bot).update(**{n: getattr(bot, n) for n in REMEMBERED})

    def _check_queue(self) -> None:
        if self.waiting >= self.ladder.max_waiting:
            raise NoTable(f"It already has {self.waiting} waiting for a worker.")

    def _check_house_may_play(self, table: list[Candidate]) -> None:
        pace = self.ladder.idle_matches_per_hour
        if len({bot.bot for bot in table}) == 1:
            raise NoTable("The only bot that is free is a house bot, with nobody to play.")
        if not pace:
            raise NoTable("Only house bots are free, and they do not play alone here.")
        if self.unfinished:
            raise NoTable("Only house bots are free, and they wait for the matches under way.")
        placing = any(bot.placements_left for bot in table)
        if not placing and not _within(pace, self.ladder, self.now):
            raise NoTable(f"Only house bots are free, and alone they play {pace} an hour.")

    def _load(self, unfinished: QuerySet[Match]) -> None:
        rows = _able(self.season, self.now).order_by("bot")
        busy_anywhere = open_matches_by_bot()
        offered = {}
        for bot, owner, elo, version, capacity, *remembered in rows.values_list(
            "bot", HOLDER_KEY, "elo", "version", "bot__presence__capacity", *REMEMBERED
        ):
            self.versions[bot] = version
            self.candidates[bot] = Candidate(
                bot, owner, elo, self.ladder.matches_per_bot, *remembered
            )
            if capacity is not None:
                offered[bot] = capacity - busy_anywhere[bot]
        under_way = defaultdict(list)
        for match, bot in Seat.objects.filter(match__in=unfinished).values_list("match", "bot"):
            if bot in self.candidates:
                self.candidates[bot].room -= 1
                under_way[match].append(self.candidates[bot])
        for table in under_way.values():
            self._note_together(table)
        for bot, room in offered.items():
            self.candidates[bot].room = min(self.candidates[bot].room, room)

    @staticmethod
    def _note_together(table: list[Candidate]) -> None:
        players = [bot for bot in table if not bot.is_house]
        for bot in players:
            bot.playing_with.update(other.bot for other in players)
