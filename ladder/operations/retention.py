"""Deletes old friendlies, and replays and logs if the site limits their age. Results stay."""

from datetime import datetime, timedelta

from django.conf import settings

from ladder import files
from ladder.friendlies.models import KEPT, Friendly
from ladder.matches.models import Match, SeatLog

# A tick deletes no more than this, so that a large backlog never holds up the scheduler.
BATCH = 100


def tick(now: datetime) -> None:
    old = Friendly.objects.filter(ended_at__lt=now - KEPT).values_list("pk", flat=True)
    if ids := list(old[:BATCH]):
        Friendly.objects.filter(pk__in=ids).delete()
    if settings.KEEP_REPLAYS_DAYS:
        _delete_replays(now - timedelta(days=settings.KEEP_REPLAYS_DAYS))
    if settings.KEEP_LOGS_DAYS:
        _delete_logs(now - timedelta(days=settings.KEEP_LOGS_DAYS))


def _delete_replays(cutoff: datetime) -> None:
    old = Match.objects.exclude(replay="").filter(finished_at__lt=cutoff, withheld=False)
    for match in files.for_a_moment(old.order_by("finished_at").only("replay")[:BATCH]):
        # The file first: if we die between the two, the next tick finishes the job.
        match.replay.delete(save=False)
        Match.objects.filter(pk=match.pk).update(replay="")


def _delete_logs(cutoff: datetime) -> None:
    # Only the oldest few are looked at, so a tick with nothing to delete reads next to nothing.
    oldest = list(SeatLog.objects.order_by("pk").values_list("pk", flat=True)[:BATCH])
    SeatLog.objects.filter(pk__in=oldest, seat__match__finished_at__lt=cutoff).delete()
