"""Keeps each season's fit up to date, without holding up a request or the scheduler."""

import threading
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import groupby
from operator import itemgetter

from django.db import connection, transaction
from django.db.models import F, Q

from ladder.bots.models import BotVersion
from ladder.isolation import isolated
from ladder.ladders.models import Season, VersionFit
from ladder.rating.fit import Result, fit_results

# A season of up to this many matches is fitted at once, as that takes milliseconds.
SMALL_SEASON = 200
# Memory grows with the square of this. Past it, the oldest retired versions are left out.
MOST_VERSIONS = 4000
# After a fit its season rests this many times as long, so fitting takes a twentieth of a core.
REST_FACTOR = 20
LEAST_REST = timedelta(seconds=2)
# If a scheduler dies while fitting, another takes over after this long.
LEASE = timedelta(minutes=5)

_fitting = threading.Lock()


def refresh_due(now: datetime) -> None:
    due = Season.objects.filter(
        Q(fit_due_at=None) | Q(fit_due_at__lte=now),
        fitted_revision__lt=F("revision"),
        correct_from=None,
    )
    for season in due.order_by(F("fit_due_at").asc(nulls_first=True)):
        small = season.rated_matches <= SMALL_SEASON
        if not small and _fitting.locked():
            continue
        # Of two schedulers, only one changes the row.
        if not due.filter(pk=season.pk).update(fit_due_at=now + LEASE):
            continue
        if small:
            _refresh_alone(season, now)
        else:
            _fitting.acquire()
            threading.Thread(target=_refresh_aside, args=(season, now), daemon=True).start()


def refresh(season: Season, now: datetime) -> None:
    """Fit the whole ledger. No lock is held while reading it, so play goes on."""
    started = time.monotonic()
    revision = Season.objects.values_list("revision", flat=True).get(pk=season.pk)
    estimates = fit_results(_results(season)).estimates
    took = timedelta(seconds=time.monotonic() - started)
    with transaction.atomic():
        # A slow fit must not replace a later one.
        if Season.objects.filter(pk=season.pk, fitted_revision__lte=revision).update(
            fitted_revision=revision,
            fitted_at=now,
            fit_due_at=now + max(LEAST_REST, REST_FACTOR * took),
        ):
            season.fits.all().delete()
            VersionFit.objects.bulk_create(
                VersionFit(
                    season=season,
                    version_id=version,
                    games=estimate.matches,
                    fit=estimate.rating,
                    low=estimate.low,
                    high=estimate.high,
                    group=estimate.group,
                )
                for version, estimate in estimates.items()
            )


def _refresh_alone(season: Season, now: datetime) -> None:
    with isolated(f"The fit of season {season.pk}"):
        refresh(season, now)


def _refresh_aside(season: Season, now: datetime) -> None:
    try:
        _refresh_alone(season, now)
    finally:
        connection.close()
        _fitting.release()


def _results(season: Season) -> Iterator[Result]:
    kept = _versions_to_fit(season)
    lines = season.ledger.filter(void=False).order_by("pk")
    rows = lines.values_list("match", "match__series", "version", "place", "seat")
    for (match, series), seats in groupby(rows.iterator(chunk_size=10_000), key=itemgetter(0, 1)):
        finish = {seat: (version, place) for *_, version, place, seat in seats if version in kept}
        if len(finish) > 1:
            yield Result(list(finish.values()), list(finish), deal=series or match)


def _versions_to_fit(season: Season) -> set[int]:
    playing = season.entries.exclude(version=None).order_by("-last_table")
    newest = BotVersion.objects.filter(bot__ladder_entries__season=season).order_by("-pk")
    ranked = dict.fromkeys(
        [*playing.values_list("version", flat=True), *newest.values_list("pk", flat=True)]
    )
    return set(list(ranked)[:MOST_VERSIONS])
