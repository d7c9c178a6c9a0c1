"""A run's life: begun, queued a batch at a time, and counted. Callers hold the milestone's lock."""

from datetime import datetime
from hashlib import sha256

from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils import timezone

from engines.registry import ties_win
from ladder.bots.models import holder_key
from ladder.competitions import notices
from ladder.matches import services as matches
from ladder.matches.models import Match, MatchQuerySet
from ladder.milestones import scoring
from ladder.milestones.models import Game, Milestone, Run

# Of one milestone's matches, graded and in practice each. The scheduler reads all that wait.
MOST_OPEN = 200
AT_ONCE = 100
STRUCK, VOID = Match.Annulment.STRUCK, Match.Annulment.VOID
NO_RESULT = Q(
    match__applied=True,
    match__annulled="",
    match__status__in=[Match.Status.FAILED, Match.Status.CANCELLED],
)


def begin(milestone: Milestone, drafts: list[Run]) -> list[Run]:
    """Each takes the place of its team's run before."""
    earlier = milestone.runs.filter(counts=True, team__in=[run.team_id for run in drafts])
    strike(Match.objects.filter(graded__run__in=earlier), "Its team is played again.")
    earlier.filter(finished_at=None).update(finished_at=timezone.now())
    earlier.update(counts=False)
    for run in drafts:
        run.milestone, run.counts, run.games_each = milestone, True, milestone.games
        run.opponent_versions = milestone.opponent_versions
        run.finished_at = None if run.version_id else timezone.now()
    return Run.objects.bulk_create(drafts)


def strike(among: MatchQuerySet, reason: str) -> None:
    matches.discard(among, reason)
    matches.annul(among, STRUCK)


def to_queue(milestone: Milestone) -> QuerySet[Run]:
    whole = F("games_each") * len(milestone.rivals)
    return milestone.runs.filter(finished_at=None, queued__lt=whole)


def queue_some(milestone: Milestone) -> None:
    for purpose in (Match.Purpose.MILESTONE, Match.Purpose.PRACTICE):
        waiting = to_queue(milestone).filter(is_practice=purpose == Match.Purpose.PRACTICE)
        room = min(MOST_OPEN - milestone.matches.open().filter(purpose=purpose).count(), AT_ONCE)
        for run in waiting.select_related("team", "version__bot").order_by("pk")[: max(room, 0)]:
            room -= _queue_part(milestone, run, room)
            if not room:
                break


def _queue_part(milestone: Milestone, run: Run, most: int) -> int:
    if is_sourceless(run):
        run.finished_at = timezone.now()
        run.save(update_fields=["finished_at"])
        return 0
    part = range(run.queued, run.games_each * len(milestone.rivals))[:most]
    for index in part:
        opponent, number = divmod(index, run.games_each)
        queue_game(milestone, run, opponent + 1, number)
    run.queued = part.stop
    run.save(update_fields=["queued"])
    return len(part)


def is_sourceless(run: Run) -> bool:
    """It had no version, or the version's only author has been erased."""
    return run.version is None or run.version.is_removed


def queue_game(milestone: Milestone, run: Run, opponent: int, number: int) -> Match:
    """Each deal is played from every seat in turn."""
    assert run.version is not None
    deal, seat = divmod(number, milestone.table_size)
    seated = [milestone.rivals[opponent - 1]] * milestone.table_size
    seated[seat] = run.version
    match = matches.create_match(
        milestone,
        seated,
        Match.Purpose.PRACTICE if run.is_practice else Match.Purpose.MILESTONE,
        seed=sha256(f"{run.secret} {opponent} {deal}".encode()).hexdigest(),
        withheld=not run.is_practice,
        private_to=run.team,
        unreleased=not (run.is_practice or milestone.released_at),
        asker=holder_key(run.team_id) if run.is_practice else None,
    )
    run.games.create(match=match, opponent=opponent, number=number)
    return match


def take_up(milestone: Milestone, now: datetime) -> None:
    batch = matches.take_up(milestone.matches.with_seats(), AT_ONCE)
    ended = {match.pk: match for match in batch}
    games = list(Game.objects.filter(match__in=ended))
    void, shared_wins = [], ties_win(milestone.game, milestone.rules_version)
    for game in games:
        seats = list(ended[game.match_id].seats.all())
        own = seats.pop(game.number % len(seats))
        if own.place is None:
            continue
        if any(seat.fault for seat in seats):
            void.append(game.match_id)
        else:
            theirs = [seat.place or 0 for seat in seats]
            game.score = 0.0 if own.fault else scoring.score(own.place, theirs, shared_wins)
    Game.objects.bulk_update(games, ["score"])
    matches.annul(Match.objects.filter(pk__in=void), VOID)
    for run in milestone.runs.filter(pk__in={game.run_id for game in games}).order_by("pk"):
        count(milestone, run, now)


def count(milestone: Milestone, run: Run, now: datetime) -> None:
    rows = (
        run.games.exclude(match__annulled=STRUCK)
        .values_list("opponent")
        .annotate(
            won=Sum("score", default=0),
            played=Count("score"),
            void=Count("pk", filter=Q(match__annulled=VOID)),
            missing=Count("pk", filter=NO_RESULT),
        )
    )
    counted = {opponent: counts for opponent, *counts in rows}
    numbers = range(1, len(milestone.rivals) + 1)
    run.tallies = [scoring.Tally(*counted.get(number, ())[:3]) for number in numbers]
    was_whole = not run.missing
    run.missing = sum(counts[3] for counts in counted.values())
    unsettled = run.games_each * len(numbers) - sum(t.played + t.void for t in run.tallies)
    # A mark waits for a lost game to be played again, if it can be.
    awaited = unsettled - (run.missing if run.is_practice or is_sourceless(run) else 0)
    run.finished_at = None if awaited else now
    is_first_loss = was_whole and run.missing and awaited == unsettled
    if is_first_loss and not milestone.runs.filter(counts=True, missing__gt=0).exists():
        text = f"A match of {milestone} has no result. It cannot finish until that is played again."
        notices.tell_staff(milestone, text, milestone.get_absolute_url())
    run.save(update_fields=["tallies", "missing", "finished_at"])
