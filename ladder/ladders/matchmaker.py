"""Turns matchmaking's choices into matches, at the ladder's pace."""

import json
import random
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from django.db.models import FilteredRelation, Q, QuerySet, TextField
from django.db.models.functions import Cast, Coalesce

from engines.registry import why_missing
from ladder import bulk
from ladder.bots import availability
from ladder.bots.availability import Play
from ladder.bots.models import HOLDER_KEY, Bot, BotVersion
from ladder.ladders import sets
from ladder.ladders.models import Entry, Ladder, Season
from ladder.ladders.sets import Seatings
from ladder.matches import data_folders
from ladder.matches import services as matches
from ladder.matches.models import Match, Seat
from ladder.pairing.matchmaking import GAMES_TO_PAIR_BY_FIT, Candidate, NoTable, Turns
from ladder.pairing.points import rotations

HOUR = timedelta(hours=1)
# Unused pace is kept this long, which bridges the scheduler's longest rest.
CATCH_UP = timedelta(seconds=5)
MOST_TABLES_PER_TICK = 200
REMEMBERED = ("placements_left", "last_table", "recent_opponents", "seat_counts")


def fill(season: Season, now: datetime, chance: random.Random) -> None:
    """Form as many tables as are due. The caller holds the ladder's lock."""
    # Ahead of its pace, a large field is worth loading only for a bot that is being placed.
    if not (_within(season.ladder.matches_per_hour, season.ladder, now) or is_due(season, now)):
        return
    try:
        field = _Field(season, now, chance)
    except NoTable:
        return
    tables: list[Seatings] = []
    last_table = season.tables + MOST_TABLES_PER_TICK
    with suppress(NoTable):
        while season.tables < last_table:
            tables.append(field.seatings(field.choose()))
            field.seat(tables[-1])
    if tables:
        field.save(tables)


def is_due(season: Season, now: datetime) -> bool:
    """A cheap look at whether `fill` could have anything to do."""
    ladder = season.ladder
    if ladder.paused:
        return False
    wanting, is_owned = Q(placements_left__gt=0), ~Q(bot__kind=Bot.Kind.HOUSE)
    idle_pace = ladder.idle_matches_per_hour
    if _within(ladder.matches_per_hour, ladder, now):
        if idle_pace and _within(idle_pace, ladder, now):
            return True
        wanting |= is_owned
    if not idle_pace:
        wanting &= is_owned
    return _able(season, now).filter(wanting).exists()


def why_not_pairing(ladder: Ladder, now: datetime) -> str:
    """What keeps the ladder from forming a table right now, in words; empty if nothing does."""
    try:
        _Field(ladder.season, now, random.Random(0)).choose()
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


class _Entrant(Candidate):
    """Few of a large field get a seat in one tick, so its lists are made when first read."""

    COLUMNS: tuple[Any, ...] = (
        *("pk", "version", "bot__presence__capacity", "bot", HOLDER_KEY),
        Coalesce("settled__fit", "elo"),
        *("bot__kind", "placements_left", "last_table"),
        *(Cast(name, TextField()) for name in ("recent_opponents", "seat_counts")),
    )

    def __init__(self, row: tuple[Any, ...], room: int) -> None:
        self.entry, self.version, self.capacity, self.bot, self.owner, self.rating = row[:6]
        self.kind, self.placements_left, self.last_table = row[6:9]
        self._opponents, self._seat_counts = row[9:]
        self.room = room

    @cached_property
    def recent_opponents(self) -> list[int]:  # type: ignore[override]
        return json.loads(self._opponents)

    @cached_property
    def seat_counts(self) -> list[int]:  # type: ignore[override]
        return json.loads(self._seat_counts)

    @cached_property
    def playing_with(self) -> set[int]:  # type: ignore[override]
        return set()


class _Field:
    """Who can play on a ladder at this moment. Nothing here reads a finished match."""

    def __init__(self, season: Season, now: datetime, chance: random.Random) -> None:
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
        self.candidates: dict[int, _Entrant] = {}
        self._load(unfinished)
        self.folders_to_copy, between_folders = sets.folders_to_copy(season)
        for bot in between_folders & self.candidates.keys():
            self.candidates[bot].room = 0
        self.turns = Turns(self.candidates.values(), chance)

    def choose(self) -> list[Candidate]:
        ladder = self.ladder
        self._check_queue()
        paced = _within(ladder.matches_per_hour, ladder, self.now)
        if not paced and not any(bot.placements_left for bot in self.candidates.values()):
            raise NoTable(f"It is keeping to its pace of {ladder.matches_per_hour} an hour.")
        table = self.turns.next_table(
            ladder.table_size, one_per_owner=ladder.one_per_owner, placements_only=not paced
        )
        if all(bot.is_house for bot in table):
            self._check_house_may_play(table)
        return table

    def seatings(self, table: list[Candidate]) -> Seatings:
        bots = tuple(bot.bot for bot in table)
        kinds = {self.candidates[bot].kind for bot in bots}
        # A remote bot could remember the cards, and house bots alone keep to their idle pace.
        if self.ladder.shared_deals and kinds - {Bot.Kind.HOUSE} == {Bot.Kind.HOSTED}:
            return rotations(bots)
        return [bots]

    def seat(self, seatings: Seatings) -> None:
        """Count them as formed, so that the next choice allows for it. They are not saved yet."""
        ladder = self.ladder
        self.waiting += len(seatings)
        self.unfinished += len(seatings)
        if _within(ladder.matches_per_hour, ladder, self.now):
            gap = HOUR / ladder.matches_per_hour
            due = ladder.paced_at + gap if ladder.paced_at else self.now
            ladder.paced_at = max(due, self.now - CATCH_UP) + gap * (len(seatings) - 1)
        for seating in seatings:
            table: list[Candidate] = [self.candidates[bot] for bot in seating]
            self.season.tables += 1
            self.turns.seat(table, self.season.tables)
            self._note_together(table)

    def save(self, tables: list[Seatings]) -> None:
        ladder, season = self.ladder, self.season
        bots = {bot for seatings in tables for bot in seatings[0]}
        seated = [self.candidates[bot] for bot in bots]
        pinned = BotVersion.objects.filter(pk__in=[bot.version for bot in seated])
        versions = {each.bot_id: each for each in pinned.select_related("bot").only("bot__kind")}
        if to_copy := self.folders_to_copy & bots:
            data_folders.copy_again(ladder, to_copy)
        sets.queue(season, tables, versions)
        bulk.save_each(Entry, REMEMBERED, {bot.entry: bot for bot in seated})
        ladder.save(update_fields=["paced_at"])
        season.save(update_fields=["tables"])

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
        settled = Q(
            version__fits__season=self.season.pk,
            version__fits__group=0,
            version__fits__games__gte=GAMES_TO_PAIR_BY_FIT,
        )
        able = _able(self.season, self.now).annotate(
            settled=FilteredRelation("version__fits", condition=settled)
        )
        for row in able.order_by("bot").values_list(*_Entrant.COLUMNS):
            entrant = _Entrant(row, room=self.ladder.matches_per_bot)
            self.candidates[entrant.bot] = entrant
        under_way: dict[int, list[Candidate]] = defaultdict(list)
        for match, bot in Seat.objects.filter(match__in=unfinished).values_list("match", "bot"):
            if bot in self.candidates:
                self.candidates[bot].room -= 1
                under_way[match].append(self.candidates[bot])
        for table in under_way.values():
            self._note_together(table)
        offering = {bot: each for bot, each in self.candidates.items() if each.capacity is not None}
        busy_anywhere = matches.open_matches_by_bot() if offering else Counter()
        for bot, entrant in offering.items():
            entrant.room = min(entrant.room, entrant.capacity - busy_anywhere[bot])

    @staticmethod
    def _note_together(table: list[Candidate]) -> None:
        players = [bot for bot in table if not bot.is_house]
        for bot in players:
            bot.playing_with.update(other.bot for other in players)
