"""Tournaments whose matches are reported as a worker would, with results of the test's choosing."""

from datetime import timedelta

from django.utils import timezone

from ladder.access import SITE
from ladder.tournaments import services
from ladder.tournaments.standings import standings
from tests.support.rows import GAME, finish, hosted_bot, make_user


def entrants(count, game=GAME):
    """Bots b1, b2 and so on, each with an owner of its own."""
    return [hosted_bot(make_user(f"u{n}"), f"b{n}", game) for n in range(1, count + 1)]


def later(**span):
    return timezone.now() + timedelta(**span)


def schedule(bots=(), **fields):
    usual = {"slug": "cup", "game": GAME, "format": "round-robin", "table_size": 2}
    return services.create_tournament(
        SITE, bots=bots, **usual | {"starts_at": later(hours=1)} | fields
    )


def tick(tournament):
    services.tick(max(timezone.now(), tournament.starts_at))
    tournament.refresh_from_db()


def started(bots, **fields):
    tournament = schedule(bots, **fields)
    tick(tournament)
    return tournament


def open_matches(tournament):
    return list(tournament.matches.open().with_seats().order_by("pk"))


def names(match):
    return [seat.bot.name for seat in match.seats.all()]


def by_name(match):
    """The first in the alphabet wins."""
    return [sorted(names(match)).index(name) + 1 for name in names(match)]


def by_name_reversed(match):
    return [len(names(match)) + 1 - place for place in by_name(match)]


def by_seat(match):
    """The first seat wins, so every set is tied."""
    return list(range(1, len(names(match)) + 1))


def play_open(tournament, places=by_name):
    for match in open_matches(tournament):
        finish(match, places(match))
    tick(tournament)


def play_out(tournament, places=by_name):
    for _ in range(30):
        if tournament.status != "finished":
            play_open(tournament, places)
    assert tournament.status == "finished"
    return standings(tournament)


def order(rows):
    return [row.bot for row in rows]
