"""Erasing a competition: out of sight at once, and out of storage a batch at a time."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from ladder import files
from ladder.access import Actor
from ladder.accounts.models import Notice, User
from ladder.bots import uploads
from ladder.bots.models import BotVersion
from ladder.competitions import newcomers
from ladder.competitions.models import Competition
from ladder.hosts import lifecycle
from ladder.isolation import isolated
from ladder.ladders.models import Ladder, LedgerLine
from ladder.matches.models import Match
from ladder.milestones.models import Game
from ladder.rulings.models import Ruling
from ladder.tournaments.models import Fixture, Tournament

MATCHES_AT_ONCE = 100
FILES_AT_ONCE = 100


@transaction.atomic
def erase(user: Actor, competition: Competition, typed_slug: str) -> None:
    """Accounts stay, but for those that its roster made and nobody has used."""
    if typed_slug.strip().lower() != competition.slug.lower():
        raise ValidationError({"slug": f"Type {competition.slug} to erase it."})
    competition = lifecycle.archive(user, competition)
    competition.erased_at, competition.visibility = timezone.now(), Competition.Visibility.PRIVATE
    competition.save(update_fields=["erased_at", "visibility"])
    unused = newcomers.unused().filter(competition=competition).values_list("user", flat=True)
    User.objects.filter(pk__in=list(unused)).delete()
    competition.participants.all().delete()
    Notice.objects.filter(competition=competition).delete()


def carry_on() -> None:
    for competition in Competition.objects.exclude(erased_at=None):
        with isolated(f"Erasing {competition}"), transaction.atomic():
            rows = Competition.objects.filter(pk=competition.pk).select_for_update(no_key=True)
            if rows and not (_delete_matches(competition) or _delete_sources(competition)):
                _delete_the_rest(competition)


def _delete_matches(competition: Competition) -> bool:
    """Files go before their rows: if we die between the two, the next tick finishes the job."""
    batch, some = competition.matches.only("replay").order_by("-pk")[:MATCHES_AT_ONCE], []
    for match in files.for_a_moment(batch):
        match.replay.delete(save=False)
        some.append(match)
    Ruling.objects.filter(contest__competition=competition).delete()
    for model in (LedgerLine, Fixture, Game):
        model.objects.filter(match__in=some).delete()
    Match.objects.filter(pk__in=[match.pk for match in some]).delete()
    return bool(some)


def _delete_sources(competition: Competition) -> bool:
    stored = BotVersion.objects.filter(bot__competition=competition).exclude(file="")
    some = list(stored[:FILES_AT_ONCE])
    for version in files.for_a_moment(some):
        uploads.delete_archive(version)
        BotVersion.objects.filter(pk=version.pk).update(status=BotVersion.Status.REMOVED)
    return bool(some)


def _delete_the_rest(competition: Competition) -> None:
    Ruling.objects.filter(bot__competition=competition).delete()
    tournaments = Tournament.objects.filter(competition=competition)
    tournaments.update(previous=None, source_tournament=None)
    tournaments.delete()
    Ladder.objects.filter(competition=competition).delete()
    competition.milestones.all().delete()
    competition.contests.all().delete()
    competition.bots.update(active_version=None)
    BotVersion.objects.filter(bot__competition=competition).delete()
    competition.bots.all().delete()
    competition.delete()
