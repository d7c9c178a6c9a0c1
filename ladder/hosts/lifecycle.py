"""Archiving a finished competition, and copying one for the next term."""

from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.forms.models import model_to_dict
from django.utils import timezone

from ladder import access
from ladder.access import SITE, Act
from ladder.accounts.models import User
from ladder.api.errors import Conflict
from ladder.bots import services as bots
from ladder.bots import uploads
from ladder.bots.models import Bot, BotVersion
from ladder.competitions import log, names, people
from ladder.competitions import services as competitions
from ladder.competitions.models import Competition
from ladder.ladders import services as ladders
from ladder.ladders.models import Ladder
from ladder.matches import services as matches
from ladder.matches.contests import HasDeadline
from ladder.matches.models import Match
from ladder.milestones import services as milestones
from ladder.milestones.models import Milestone, Run
from ladder.tournaments import editions
from ladder.tournaments import services as tournaments
from ladder.tournaments.models import TIMES, Tournament

MOST_DAYS = 3660


def why_unfinished(competition: Competition) -> str:
    """Empty if it has finished."""
    if milestone := competition.milestones.exclude(status=Milestone.Status.FINISHED).first():
        return f"The milestone {milestone} is {milestone.status}. Let it finish, or delete it."
    held = Tournament.objects.filter(competition=competition)
    if tournament := held.exclude(status__in=Tournament.OVER).first():
        return f"The tournament {tournament} is {tournament.status}. Let it finish, or cancel it."
    return ""


@transaction.atomic
def archive(user: access.Actor, competition: Competition) -> Competition:
    """All can still be read, and nothing changed. Safe to repeat."""
    competition = competitions.lock(user, Act.PUT_AWAY, competition)
    if competition.archived_at:
        return competition
    if refusal := why_unfinished(competition):
        raise Conflict(refusal)
    for ladder in Ladder.objects.filter(competition=competition).order_by("pk"):
        if not ladder.season.is_closed:
            ladders.close_season(SITE, ladder)
    its_matches = Match.objects.filter(competition=competition)
    reason = "Its competition was archived."
    matches.discard(its_matches.filter(purpose=Match.Purpose.PRACTICE), reason)
    matches.call_off(its_matches, reason)
    unfinished = Run.objects.filter(milestone__competition=competition, finished_at=None)
    unfinished.update(finished_at=timezone.now())
    return _set_archived(user, competition, timezone.now())


@transaction.atomic
def reopen(user: access.Actor, competition: Competition) -> Competition:
    """For an appeal, say. Its ladders' seasons stay closed."""
    competition = competitions.lock(user, Act.PUT_AWAY, competition)
    return _set_archived(user, competition, None) if competition.archived_at else competition


def _set_archived(user: access.Actor, competition: Competition, at: datetime | None) -> Competition:
    competition.archived_at = at
    competition.save(update_fields=["archived_at"])
    log.note(user, competition, f"{'Archived' if at else 'Reopened'} {competition}.")
    return competition


def copy(user: User, old: Competition, slug: str, days_later: int, title: str = "") -> Competition:
    """Its settings, staff, reference bots and contests, with no members, results or deals."""
    with uploads.keeping() as keep, transaction.atomic():
        old = competitions.lock(user, Act.PUT_AWAY, old)
        settings = model_to_dict(old, competitions.SETTINGS) | {"title": title or old.title}
        new = competitions.create(user, slug=slug, **settings)
        copier = _Copier(old, new, timedelta(days=days_later), keep)
        copier.check_times()
        for person in old.participants.staff().exclude(user=user).filter(user__is_active=True):
            people.add(SITE, new, person.user, person.role)
        copier.copy_all()
        log.note(user, old, f"Copied {old} as {new}.")
    return new


class _Copier:
    def __init__(
        self, old: Competition, new: Competition, shift: timedelta, keep: uploads.Keep
    ) -> None:
        self.old, self.new, self.shift, self.keep = old, new, shift, keep
        self.milestones = list(old.milestones.order_by("pk"))
        # A series starts again from its first edition.
        first_editions = Tournament.objects.filter(competition=old, previous=None)
        self.tournaments = list(first_editions.exclude(status="cancelled").order_by("pk"))
        self.copies: dict[Any, Any] = {}

    def _later(self, contest: HasDeadline, moment: datetime | None) -> datetime | None:
        """At the same time on the zone's clocks, whatever the season."""
        return moment and moment.astimezone(contest.zone) + self.shift

    def check_times(self) -> None:
        for contest in [*self.milestones, *self.tournaments]:
            if contest.upload_deadline + self.shift <= timezone.now():
                refusal = f"With that, the deadline of {contest} has passed already."
                raise ValidationError({"days_later": refusal})

    def copy_all(self) -> None:
        for ladder in Ladder.objects.filter(competition=self.old).order_by("pk"):
            settings = model_to_dict(ladder, exclude=["id", "slug"]) | self._home(ladder)
            self.copies[ladder] = ladders.create_ladder(SITE, **settings)
        for tournament in self.tournaments:
            self._tournament(tournament)
        for bot in self.old.hosts_team.bots.listed().filter(kind=Bot.Kind.HOSTED).order_by("pk"):
            self._reference(bot)
        for milestone in self.milestones:
            settings = model_to_dict(milestone, milestones.SETTINGS) | self._home(milestone)
            settings["due_at"] = self._later(milestone, milestone.due_at)
            rivals = [self.copies.get(version, version) for version in milestone.rivals]
            milestones.create(SITE, opponents=rivals, **settings)

    def _home(self, contest: Any) -> dict[str, Any]:
        return {"slug": names.own_part(contest.slug), "competition": self.new}

    def _tournament(self, old: Tournament) -> None:
        settings = model_to_dict(old, editions.SETTINGS) | self._home(old)
        settings |= {name: self._later(old, getattr(old, name)) for name in TIMES}
        if source := self.copies.get(old.source):
            settings[f"source_{source.KIND}"] = source
        else:
            settings["qualify_top"] = None
        self.copies[old] = tournaments.create_tournament(SITE, **settings)

    def _reference(self, old: Bot) -> None:
        """With its active version and those that are pinned, which need no validation again."""
        bot = Bot(team=self.new.hosts_team, competition=self.new, game=old.game, kind=old.kind)
        bot.description, bot.open_to_challenges = old.description, old.open_to_challenges
        bot.open_to_people = old.open_to_people
        bots.save_named(bot, names.own_part(old.name))
        pinned = {version for milestone in self.milestones for version in milestone.rivals}
        retired = old.versions.filter(status=BotVersion.Status.RETIRED).order_by("number")
        wanted = [version for version in retired if version in pinned]
        for version in [*wanted, *filter(None, [old.active_version])]:
            self.copies[version] = self._version(bot, version)

    def _version(self, bot: Bot, old: BotVersion) -> BotVersion:
        facts = ("sha256", "language", "size", "builder", "entry", "built", "sent_by")
        same = {name: getattr(old, name) for name in facts}
        with old.file.open() as archive:
            version = bots.add_version(bot, file=self.keep(old.sha256, archive), **same)
        bots.activate(version)
        return version
