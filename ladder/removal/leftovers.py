"""The scheduler's part: what was too long, or too early, to do at the removal."""

import time
from datetime import datetime

from django.db import transaction
from django.db.models import Q

from ladder.access import SITE
from ladder.bots.models import Bot, BotVersion
from ladder.isolation import isolated
from ladder.ladders.models import Entry as LadderEntry
from ladder.ladders.models import Season
from ladder.matches import replays
from ladder.matches import services as matches
from ladder.matches.models import Match, Seat
from ladder.removal import bots, competitions, versions
from ladder.tournaments.models import Entry as TournamentEntry
from ladder.tournaments.models import Tournament

# A tick rewrites no more than this, so that a long record never holds up the scheduler.
REPLAYS_AT_ONCE = 50
REWRITE_SECONDS = 0.25


def tick(now: datetime) -> None:
    _undo_late_arrivals()
    versions.delete_files()
    competitions.carry_on()
    deadline = time.monotonic() + REWRITE_SECONDS
    for bot in Bot.objects.filter(rewrite_from__isnull=False).order_by("pk"):
        with isolated(f"Rewriting the replays of {bot}"):
            _rewrite_some(bot, deadline)
            if time.monotonic() > deadline:
                return


def _undo_late_arrivals() -> None:
    """An entry or a pairing that was under way during a removal may have committed after it."""
    on_ladders = LadderEntry.objects.filter(
        status=LadderEntry.Status.ACTIVE,
        season__in=Season.objects.exclude(status=Season.Status.CLOSED),
    )
    in_cups = TournamentEntry.objects.active().exclude(tournament__status__in=Tournament.OVER)
    for entered in (Q(pk__in=on_ladders.values("bot")), Q(pk__in=in_cups.values("bot"))):
        for bot in Bot.objects.filter(entered, deleted_at__isnull=False):
            with isolated(f"Withdrawing {bot}"), transaction.atomic():
                bots.withdraw_everywhere(SITE, bot)
    sourceless = Seat.objects.filter(
        match__in=Match.objects.open(),
        bot__kind=Bot.Kind.HOSTED,
        version__status=BotVersion.Status.REMOVED,
        version__file="",
    )
    if ids := list(sourceless.values_list("match", flat=True)):
        matches.call_off(Match.objects.filter(pk__in=ids), "One of its versions was removed.")


def _rewrite_some(bot: Bot, deadline: float) -> None:
    """Matches that end later need no visit: their replays are rewritten as they arrive."""
    remaining = Match.objects.of_bot(bot).filter(pk__gte=bot.rewrite_from).exclude(replay="")
    its_row = Bot.objects.filter(pk=bot.pk)
    some = list(remaining.with_seats().order_by("pk")[:REPLAYS_AT_ONCE])
    for match in some:
        replays.drop_erased_names(match)
        its_row.update(rewrite_from=match.pk + 1)
        if time.monotonic() > deadline:
            return
    if len(some) < REPLAYS_AT_ONCE:
        its_row.update(rewrite_from=None)
