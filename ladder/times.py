"""Time zones, and the cron expressions by which a tournament recurs."""

from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError
from django.core.exceptions import ValidationError
from django.utils import timezone

YEARS = range(2000, 2200)


@cache
def _zone_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


def find_zone(name: str) -> ZoneInfo:
    if name.lower() not in _zone_names():
        raise ValidationError(f"{name!r} is no time zone. Give one such as UTC or Europe/Paris.")
    return ZoneInfo(_zone_names()[name.lower()])


def in_zone(moment: datetime, zone: ZoneInfo) -> datetime:
    """A time that has no offset is read on the clocks of `zone`."""
    if moment.year not in YEARS:
        raise ValidationError(f"Give a year from {YEARS[0]} to {YEARS[-1]}.")
    if timezone.is_aware(moment):
        # PostgreSQL takes no offset beyond 16 hours.
        return moment.astimezone(UTC)
    local = moment.replace(tzinfo=zone)
    if local.utcoffset() != local.replace(fold=1).utcoffset():
        raise ValidationError(
            f"The clocks change in {zone}, so {moment} comes twice or never. "
            "Give another time, or add an offset such as +01:00."
        )
    return local


def shown(moment: datetime, zone: ZoneInfo) -> str:
    local = moment.astimezone(zone)
    return f"{local.day} {local:%b %Y, %H:%M} {zone.key}"


def next_occurrence(expression: str, after: datetime, zone: ZoneInfo) -> datetime:
    hint = "Give minute, hour, day, month and weekday: `0 19 * * FRI` is Fridays at 19:00."
    if len(expression.split()) != 5:
        raise ValidationError(f"A cron expression has five fields. {hint}")
    try:
        return next(CronSim(expression, after.astimezone(zone)))
    except CronSimError as error:
        raise ValidationError(f"{error}. {hint}") from None
    except StopIteration:
        raise ValidationError(f"That time never comes. {hint}") from None
