"""What must hold of a site after any faults, if its bots were faultless.

Each condition yields what is wrong, in words.
"""

from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q

from engines.replay import ReplayError
from engines.verify import verify
from ladder.bots.models import Bot
from ladder.ladders import corrections
from ladder.ladders.models import HeadToHead, Season
from ladder.matches.models import OPEN, Attempt, Match, Seat, SeatLog
from ladder.tournaments.models import Tournament
from tests.drill.liar import LIAR

FINISHED = Match.objects.filter(status=Match.Status.FINISHED)
BY_A_LIAR = Q(key__name__startswith=LIAR)
LIED_ABOUT = Attempt.objects.filter(BY_A_LIAR, status=Attempt.Status.REPORTED)


def one_result_each():
    reports = Count("attempts", filter=Q(attempts__status=Attempt.Status.REPORTED))
    for match in Match.objects.annotate(reports=reports).exclude(reports=1, status="finished"):
        yield f"{match} is {match.status}, with {match.reports} results. {match.reason}"
    for seat in Seat.objects.filter(match__in=FINISHED, place=None):
        yield f"{seat} has no place."
    counted = {"lines": Count("ledger", distinct=True), "size": Count("seats", distinct=True)}
    for match in FINISHED.filter(purpose=Match.Purpose.LADDER).annotate(**counted):
        if match.lines != match.size:
            yield f"{match} has {match.size} seats, and {match.lines} in the ledger."


def none_stuck():
    for match in Match.objects.filter(Q(applied=False) | Q(status__in=OPEN)):
        yield f"{match} is {match.status}, and has not been taken up."
    for attempt in Attempt.objects.filter(status=Attempt.Status.RUNNING):
        yield f"{attempt} is still running."


def no_bot_blamed():
    for seat in Seat.objects.exclude(fault="").exclude(match__in=LIED_ABOUT.values("match")):
        detail = SeatLog.objects.filter(seat=seat).values_list("fault_detail", flat=True).first()
        yield f"{seat.bot} forfeited {seat.match}: {seat.fault}. {detail}"
    for bot in Bot.objects.exclude(benched=""):
        yield f"{bot} is benched: {bot.benched}"


def only_liars_blamed():
    for attempt in Attempt.objects.filter(status=Attempt.Status.REJECTED).exclude(BY_A_LIAR):
        yield f"{attempt.worker} is honest, and {attempt} was rejected. {attempt.detail}"


def no_lie_counts():
    for attempt in LIED_ABOUT.filter(match__annulled=""):
        yield f"{attempt.match} counts, and {attempt.worker} reported it."


def ratings_equal_a_rebuild():
    for season in Season.objects.all():
        with transaction.atomic():
            season.ladder.locked()
            kept = _ratings(season)
            corrections.rebuild(season)
            while season.is_being_corrected:
                corrections.carry_on(season)
            rebuilt = _ratings(season)
            transaction.set_rollback(True)
        for row in kept ^ rebuilt:
            yield f"Only the {'stored' if row in kept else 'rebuilt'} {season} has {row}."
        played = Seat.objects.filter(
            match=OuterRef("match"), number=OuterRef("seat"), place=OuterRef("place")
        )
        for line in season.ledger.exclude(Exists(played)):
            yield f"The ledger has another place for {line}."


def _ratings(season):
    # Voiding all of a pair's matches leaves an empty record, which nothing shows.
    records = HeadToHead.objects.filter(entry__season=season).exclude(wins=0, ties=0, losses=0)
    return {
        *season.entries.values_list("bot__name", "elo", "games", "wins", "forfeits"),
        *season.ledger.values_list("match", "seat", "elo_before", "elo_after"),
        *records.values_list("entry", "opponent", "wins", "ties", "losses"),
        *Season.objects.filter(pk=season.pk).values_list("rated_matches"),
    }


def replays_verify():
    files = set(Path(settings.MEDIA_ROOT, "replays").glob("*/*"))
    for match in FINISHED.prefetch_related("seats"):
        path = Path(match.replay.path)
        files.discard(path)
        try:
            replay = verify(path)
        except ReplayError as error:
            yield f"The replay of {match} does not verify: {error}."
            continue
        places = [seat.place for seat in match.seats.all()]
        if (replay.header.seed, replay.outcome.places) != (match.seed, places):
            yield f"The replay of {match} shows another game."
    for path in files:
        yield f"{path.name} belongs to no match."


def tournaments_finished():
    for tournament in Tournament.objects.exclude(status=Tournament.Status.FINISHED):
        yield f"{tournament} is {tournament.status}."


CONDITIONS = {
    "Every match has exactly one result": one_result_each,
    "No match is stuck": none_stuck,
    "No bot forfeited or was benched": no_bot_blamed,
    "No honest worker's report was rejected": only_liars_blamed,
    "No liar's result counts": no_lie_counts,
    "Ratings equal a rebuild": ratings_equal_a_rebuild,
    "Every replay verifies": replays_verify,
    "Every tournament finished": tournaments_finished,
}


def problems():
    return {title: list(condition()) for title, condition in CONDITIONS.items()}


def figures():
    lost = Attempt.objects.exclude(status=Attempt.Status.REPORTED)
    return {
        "matches": dict(FINISHED.values_list("purpose").annotate(Count("pk"))),
        "tournaments": Tournament.objects.count(),
        "attempts_lost": lost.count(),
        "attempts_excused": lost.filter(excused=True).count(),
        "reports_rejected": lost.filter(status=Attempt.Status.REJECTED).count(),
        "results_recalled": Attempt.objects.exclude(recall="").count(),
    }
