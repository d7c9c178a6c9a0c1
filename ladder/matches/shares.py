"""Shares the workers' time among the competitions, and the arena, that have matches waiting.

The broker then hands out their tasks in order of arrival, so a party's part of the time is that of
the work which it has there: its places, times the length of its matches.
"""

from collections import defaultdict
from collections.abc import Collection
from statistics import fmean

from ladder.competitions.models import Competition
from ladder.matches.models import Match

# A competition's id, or None for the arena.
Party = int | None
ARENA_SHARE = 1
RECENT_MATCHES = 100
SHORTEST_SECONDS = 0.1


def places(parties: Collection[Party], window: int) -> dict[Party, int]:
    """How many tasks each may have at the broker. Each has at least one."""
    shares = dict(
        Competition.objects.filter(pk__in=filter(None, parties)).values_list("pk", "share")
    )
    lengths = _match_seconds()
    usual = fmean(lengths.values()) if lengths else 1.0
    rates = {
        party: (shares[party] if party else ARENA_SHARE) / lengths.get(party, usual)
        for party in parties
    }
    total = sum(rates.values())
    return {party: max(1, round(window * rate / total)) for party, rate in rates.items()}


def _match_seconds() -> dict[Party, float]:
    # As `match_has_replay` has them, so that its index answers.
    recent = Match.objects.exclude(replay="").order_by("-finished_at")[:RECENT_MATCHES]
    seconds = defaultdict(list)
    for party, began, ended in recent.values_list("competition", "started_at", "finished_at"):
        if began and ended:
            seconds[party].append((ended - began).total_seconds())
    return {party: max(fmean(lengths), SHORTEST_SECONDS) for party, lengths in seconds.items()}
