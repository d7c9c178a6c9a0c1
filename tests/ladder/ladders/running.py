"""Ladders, and results on them, made through the real services."""

import random
from datetime import timedelta

from django.utils import timezone

from ladder.access import SITE
from ladder.bots.services import ensure_house_bots
from ladder.ladders import services
from ladder.ladders.models import Entry, HeadToHead, LedgerLine
from ladder.matches.models import Match
from ladder.matches.services import create_match
from tests.support.rows import GAME, finish, hosted_bot, make_user

URL = "/api/v1/ladders/main/"


def new_ladder(size=2, **settings):
    """House bots are entered, but do not play alone unless a test asks for it."""
    ensure_house_bots()
    return services.create_ladder(
        SITE, "main", GAME, size, **{"idle_matches_per_hour": 0} | settings
    )


def entrants(ladder, names):
    """A hosted bot for each name, each of an owner of its own."""
    bots = [hosted_bot(make_user(f"{name}-owner"), name) for name in names]
    for bot in bots:
        services.enter(SITE, ladder, bot)
    return bots


def entry_of(bot):
    return Entry.objects.filter(bot=bot).latest("pk")


def tick(seconds_on=0):
    services.tick(timezone.now() + timedelta(seconds=seconds_on), random.Random(seconds_on))


def unfinished():
    return list(Match.objects.open().order_by("pk"))


def seated(match):
    return [seat.bot.name for seat in match.seats.all()]


def played(ladder, bots, places=None, **details):
    """A finished match that the ladder has not taken up yet. By default, seat 0 wins."""
    versions = [entry_of(bot).version for bot in bots]
    match = create_match(ladder, versions, Match.Purpose.LADDER, season=ladder.season.number)
    finish(match, places or range(1, len(bots) + 1), **details)
    return match


def random_results(ladder, bots, count, seed=0):
    chance, size = random.Random(seed), ladder.table_size
    return [
        played(ladder, chance.sample(bots, size), chance.choices(range(1, size + 1), k=size))
        for _ in range(count)
    ]


def totals():
    """All that follows from the ledger, but the ledger's own ratings."""
    entries = Entry.objects.values_list("bot__name", "elo", "games", "wins", "forfeits")
    records = HeadToHead.objects.exclude(wins=0, ties=0, losses=0).values_list(
        "entry__bot__name", "opponent__bot__name", "wins", "ties", "losses"
    )
    return sorted(entries), sorted(records)


def ledger_ratings():
    return list(LedgerLine.objects.order_by("pk").values_list("elo_before", "elo_after"))
