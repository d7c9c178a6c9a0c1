"""A recurring tournament schedules its next edition when its own start comes."""

from datetime import UTC, datetime
from itertools import count

from django.forms import model_to_dict

from ladder import times
from ladder.competitions import names
from ladder.terms import TERMS
from ladder.tournaments.models import TIMES, Entry, Tournament

# What an organiser chooses, and each edition hands on.
SETTINGS = (
    *("title", "description", *TERMS),
    *("format", "table_size", "rounds", "advance", "deals_per_table"),
    *("time_zone", "recurrence", "entries_per_owner", "invitation_only", "expected_entrants"),
    *("kinds", "data_folders", "qualify_top"),
)
LONGEST_STEM = 70


def schedule_next(tournament: Tournament, now: datetime) -> None:
    """Starts that were missed while the site was down are skipped, not made up."""
    if not tournament.recurrence:
        return
    starts_at = times.next_occurrence(tournament.recurrence, now, tournament.zone)
    shift = starts_at.astimezone(UTC) - tournament.starts_at
    moments = model_to_dict(tournament, TIMES)
    following = Tournament(
        slug=_free_slug(tournament),
        competition=tournament.competition,
        previous=tournament,
        edition=tournament.edition + 1,
        source_ladder=tournament.source_ladder,
        source_tournament=tournament.source_tournament,
        **model_to_dict(tournament, SETTINGS),
        **{name: moment + shift for name, moment in moments.items() if moment},
    )
    following.save_new()
    Entry.objects.bulk_create(
        Entry(tournament=following, bot_id=entry.bot_id)
        for entry in tournament.entries.active().order_by("pk")
    )


def _free_slug(tournament: Tournament) -> str:
    own = names.own_part(tournament.slug)
    stem = (own.rpartition("-")[0] if tournament.previous_id else own)[:LONGEST_STEM]
    numbers = count(tournament.edition + 1)
    slugs = (names.joined(f"{stem}-{number}", tournament.competition) for number in numbers)
    return next(slug for slug in slugs if not Tournament.objects.called(slug).exists())
