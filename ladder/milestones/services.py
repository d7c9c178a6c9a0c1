"""Setting a milestone, and what teams do for it. `rulings` has what the staff do to its marks."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts.models import Notice
from ladder.api.errors import Conflict, QuotaExceeded, blaming
from ladder.bots import choices, house_versions
from ladder.bots.models import Bot, BotVersion
from ladder.competitions import limits, log, names, notices, teams
from ladder.competitions import services as competitions
from ladder.competitions.models import Competition, Team
from ladder.matches import extensions
from ladder.matches import services as matches
from ladder.matches.models import Extension
from ladder.milestones import grading, selection
from ladder.milestones.models import MOST_MILESTONES, MOST_OPPONENTS, Milestone, Opponent, Run
from ladder.terms import fewest_players

# What every team must meet alike, and so cannot change once one has been played.
TERMS = (
    *("due_at", "late_hours", "table_size", "games"),
    *("rules_version", "options", "clock", "memory_mb"),
)
# What a host chooses, and a copy starts with.
SETTINGS = (
    *("title", "description", "time_zone", *TERMS),
    *("practice_games", "tiers", "release_when_finished"),
)


def find(user: Actor, competition: Competition, slug: str, to: Act = Act.READ) -> Milestone:
    own = competition.milestones.select_related("competition")
    return own.find(user, slug if names.SIGN in slug else names.joined(slug, competition), to)


def opponent_called(competition: Competition, name: str) -> BotVersion:
    """The active version of a reference bot or a house bot, by its full or its short name."""
    able = Bot.objects.beside(competition).filter(game=competition.game).listed()
    spellings = (names.joined(name, competition), name, f"{competition.game}-{name}")
    found = (able.called(spelling).first() for spelling in spellings)
    bot = next((bot for bot in found if bot and (bot.is_reference or not bot.team_id)), None)
    if bot is None or bot.kind == Bot.Kind.REMOTE:
        raise ValidationError(f"{name} is no house bot, and no hosted reference bot here.")
    if bot.active_version is None:
        raise ValidationError(f"{bot} has no validated version yet.")
    return bot.active_version


def opponents_called(competition: Competition, typed: Sequence[str]) -> list[BotVersion]:
    with blaming("opponents"):
        if not 0 < len(typed) <= MOST_OPPONENTS:
            raise ValidationError(f"Name from 1 to {MOST_OPPONENTS} opponents.")
        versions = [opponent_called(competition, name) for name in typed]
        if len(set(versions)) < len(versions):
            raise ValidationError("An opponent is named more than once.")
    return versions


@transaction.atomic
def create(
    user: Actor, competition: Competition, opponents: Sequence[BotVersion], **fields: Any
) -> Milestone:
    competition = competitions.lock(user, Act.HOST, competition)
    if competition.milestones.count() >= MOST_MILESTONES:
        raise QuotaExceeded(f"A competition has at most {MOST_MILESTONES} milestones.")
    fields.setdefault("table_size", fewest_players(competition.game))
    milestone = Milestone.draft(competition=competition, **fields)
    milestone.full_clean(validate_unique=False, validate_constraints=False)
    milestone.save_new()
    pin(milestone, opponents)
    log.note(user, milestone, f"Set the milestone {milestone}: {milestone.opponent_names}.")
    return milestone


def pin(milestone: Milestone, opponents: Sequence[BotVersion]) -> None:
    milestone.check_tiers_fit(len(opponents))
    opponents = house_versions.under(milestone.game, milestone.rules_version, opponents)
    milestone.opponents.all().delete()
    Opponent.objects.bulk_create(
        Opponent(milestone=milestone, number=number, version=version)
        for number, version in enumerate(opponents, 1)
    )
    milestone.rivals = list(opponents)


@transaction.atomic
def change(
    user: Actor, milestone: Milestone, opponents: Sequence[BotVersion] | None = None, **fields: Any
) -> Milestone:
    """Practice runs against other opponents, or with another table size or rules, are dropped."""
    access.require(user, Act.HOST, milestone)
    milestone = milestone.locked()
    before = {name: getattr(milestone, name) for name in (*SETTINGS, "opponent_names")}
    rivals = list(milestone.rivals if opponents is None else opponents)
    if fields.pop("slug", milestone.slug) not in (milestone.slug, milestone.own_slug):
        raise ValidationError({"slug": "This cannot change."})
    for name, value in fields.items():
        setattr(milestone, name, value)
    milestone.full_clean()
    pin(milestone, rivals)
    changes = log.differences(milestone, before)
    if milestone.status != Milestone.Status.OPEN and changes.keys() & {*TERMS, "opponent_names"}:
        raise Conflict(
            f"Teams have been played in {milestone}, so its deadline, opponents and terms stand. "
            "An extension moves one team's deadline."
        )
    if changes.keys() & {"opponent_names", "table_size", "rules_version"}:
        _drop_practice(milestone)
    milestone.save()
    log.note_changes(user, milestone, changes)
    return milestone


def _drop_practice(milestone: Milestone) -> None:
    matches.discard(milestone.matches, "Its milestone was changed.")
    milestone.runs.all().delete()


@transaction.atomic
def delete(user: Actor, milestone: Milestone) -> None:
    """Its practice matches stay, as matches of the competition."""
    access.require(user, Act.HOST, milestone)
    milestone = milestone.locked()
    if milestone.runs.filter(counts=True).exists():
        raise Conflict(f"Teams have been played in {milestone}, so it stays on record.")
    _drop_practice(milestone)
    matches.detach(milestone.matches)
    log.note(user, milestone, f"Deleted the milestone {milestone}.")
    Notice.objects.filter(link=milestone.get_absolute_url()).delete()
    milestone.delete()
    milestone.contest.delete()


@transaction.atomic
def extend(
    user: Actor, milestone: Milestone, team: str, due_at: datetime, reason: str = ""
) -> Extension:
    """A team that has been played is played again, with its choice by the new deadline."""
    access.require(user, Act.HOST, milestone)
    milestone = milestone.locked()
    named = teams.called(milestone.competition, team)
    granted = extensions.grant(user, milestone, named, due_at, reason)
    if milestone.status == Milestone.Status.FINISHED:
        grading.reopen(milestone)
    return granted


@transaction.atomic
def hand_in(user: Actor, milestone: Milestone, team: Team, version: BotVersion | None) -> None:
    """Have this version played, whatever is uploaded later. None takes that back."""
    access.require(user, Act.HAND_IN, team)
    milestone = milestone.locked()
    chosen = selection.of_team(milestone, team)
    if timezone.now() >= chosen.cutoff:
        raise Conflict(f"The time to hand in for {milestone} is over. A host can extend it.")
    if version:
        _check_own(team, version, choices.VALIDATED_OR_WAITING)
    if version == (chosen.version if chosen.by_name else None):
        return
    # After the deadline, naming the version that is played anyway must not make it late.
    is_the_same = version == chosen.version and timezone.now() > chosen.deadline
    if not is_the_same:
        milestone.hand_ins.create(team=team, version=version)
        text = f"{user} has handed in {version or 'the latest version'} for {milestone}."
        notices.tell(team, text, milestone.get_absolute_url())


def _check_own(team: Team, version: BotVersion, among: list[BotVersion.Status]) -> None:
    bot = version.bot.locked()
    version.refresh_from_db(fields=["status"])
    if bot.team_id != team.pk or bot.kind != Bot.Kind.HOSTED:
        raise ValidationError({"bot": f"{bot} is not one of the hosted bots of {team}."})
    if version.status not in among:
        raise Conflict(f"{version} is {version.status}.")


@transaction.atomic
def practise(
    user: Actor, milestone: Milestone, team: Team, version: BotVersion | None = None
) -> Run:
    """On deals of its own. By default, with the version that would be graded."""
    access.require(user, Act.HAND_IN, team)
    milestone = milestone.locked()
    if not milestone.practice_games:
        raise Conflict(f"The hosts allow no practice for {milestone}.")
    chosen = selection.of_team(milestone, team)
    if (version := version or chosen.version) is None:
        raise Conflict(f"{team} has no version to practise with. Upload one, or name one.")
    # The team and then the bot, as an upload locks them.
    limits.spend_practice(team)
    _check_own(team, version, choices.VALIDATED)
    return milestone.runs.create(
        team=team,
        is_practice=True,
        version=version,
        deadline=chosen.deadline,
        secret=matches.new_seed(),
        games_each=milestone.practice_games,
        opponent_versions=milestone.opponent_versions,
    )


def why_needed(version: BotVersion) -> str:
    """What a milestone needs it for; empty if nothing."""
    bot = version.bot
    if bot.team is None:
        return ""
    if pinned := Opponent.objects.filter(version=version).first():
        return f"{version} is an opponent in {pinned.milestone}."
    if run := version.runs.exclude(is_practice=True, finished_at__isnull=False).first():
        return (
            f"{version} is {'practising for' if run.is_practice else 'graded in'} {run.milestone}."
        )
    coming = bot.team.competition.milestones.exclude(status=Milestone.Status.FINISHED)
    for milestone in [] if bot.is_reference else coming:
        # Among the validated, since a later upload may yet be rejected.
        chosen = selection.of_team(milestone, bot.team, choices.VALIDATED)
        if chosen.version == version and (chosen.by_name or chosen.deadline < timezone.now()):
            return f"{version} is handed in for {milestone}."
    return ""
