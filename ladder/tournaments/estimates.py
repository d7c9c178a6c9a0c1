"""How many matches a tournament will take, and how long."""

from dataclasses import dataclass
from math import ceil
from statistics import fmean

from django.db.models import Sum
from django.utils import timezone

from ladder.bots import fleet
from ladder.matches.models import Match
from ladder.pairing.formats import expected_matches
from ladder.tournaments.models import Tournament
from workers.tickets import Queue

# Stand in for what is not known yet: the field, and the pace of a game nobody has played here.
ASSUMED_ENTRANTS = 8
ASSUMED_MATCH_SECONDS = 30.0
RECENT_MATCHES = 500
# A result takes about two of the scheduler's ticks to lead to the next match.
TURNAROUND_SECONDS = 1.0


@dataclass(frozen=True)
class Estimate:
    entrants: int
    rounds: int
    matches: int
    seconds: int


def estimate(tournament: Tournament) -> Estimate:
    """For the whole tournament, on today's workers, with no tie-breaks and no replays."""
    entrants = _entrants(tournament)
    rounds = expected_matches(tournament.rules, entrants, tournament.deals_per_table)
    workers = fleet.live_workers(timezone.now()).filter(
        fleet.serving(tournament.competition_id), queue=Queue.CORE
    )
    slots = workers.aggregate(slots=Sum("slots"))["slots"] or 1
    # Only a round robin goes on without waiting for the last table of each round.
    stages = [sum(rounds)] if tournament.format == Tournament.Format.ROUND_ROBIN else rounds
    turns = sum(ceil(matches / slots) for matches in stages)
    seconds = turns * _match_seconds(tournament.game) + len(stages) * TURNAROUND_SECONDS
    return Estimate(entrants, len(rounds), sum(rounds), ceil(seconds))


def _entrants(tournament: Tournament) -> int:
    if tournament.started_at:
        return tournament.entries.exclude(seeding=None).count()
    entered = tournament.entries.active().count() if tournament.pk else 0
    known = entered + (tournament.qualify_top or 0)
    entrants = min(max(known, tournament.expected_entrants or 0), tournament.most_entrants)
    return entrants if entrants >= tournament.rules.smallest else ASSUMED_ENTRANTS


def _match_seconds(game: str) -> float:
    recent = Match.objects.filter(status=Match.Status.FINISHED).order_by("-pk")[:RECENT_MATCHES]
    seconds = [
        (ended - began).total_seconds()
        for played, began, ended in recent.values_list("game", "started_at", "finished_at")
        if played == game and began and ended
    ]
    return fmean(seconds) if seconds else ASSUMED_MATCH_SECONDS
