"""The ladder or earlier tournament from which a tournament takes its seeds and its qualifiers."""

from django.core.exceptions import ValidationError

from ladder.access import Actor
from ladder.bots.models import Bot
from ladder.ladders import standings as ladder_standings
from ladder.ladders.models import Ladder
from ladder.tournaments.models import Entry, Tournament
from ladder.tournaments.standings import standings


def find(user: Actor, name: str | None) -> dict[str, Ladder | Tournament | None]:
    """The fields of a tournament that is seeded from `SLUG`, `ladder:SLUG` or `tournament:SLUG`."""
    kind, _, slug = (name or "").lower().rpartition(":")
    ladders = Ladder.objects.visible_to(user).called(slug)
    ladder = ladders.first() if kind in ("", "ladder") else None
    earlier = Tournament.objects.visible_to(user).called(slug)
    tournament = earlier.first() if kind in ("", "tournament") else None
    if ladder and tournament:
        raise ValidationError(f"Which {slug}? Give ladder:{slug} or tournament:{slug}.")
    if name and not (ladder or tournament):
        raise ValidationError(f"There is no ladder or tournament called {name}.")
    return {"source_ladder": ladder, "source_tournament": tournament}


def being_corrected(tournament: Tournament) -> Ladder | Tournament | None:
    """The source, while its standings are part of the way through a correction."""
    ladder, earlier = tournament.source_ladder, tournament.source_tournament
    if earlier and earlier.is_being_corrected:
        return earlier
    if ladder is None:
        return None
    season = ladder.season
    # A closed season is ranked by its fit.
    awaits_fit = season.is_closed and season.fitted_revision < season.revision
    return ladder if season.is_being_corrected or awaits_fit else None


def ranking(tournament: Tournament) -> list[Bot]:
    """The source's bots as they stand now, best first. A cancelled tournament ranks nobody."""
    ladder, earlier = tournament.source_ladder, tournament.source_tournament
    if ladder:
        names = [row.bot for row in ladder_standings.standings(ladder.season)]
    elif earlier and earlier.status == Tournament.Status.FINISHED:
        names = [row.bot for row in standings(earlier) if row.status == Entry.Status.ACTIVE]
    else:
        names = []
    bots = Bot.objects.select_related("team").in_bulk(names, field_name="name")
    return [bots[name] for name in names]
