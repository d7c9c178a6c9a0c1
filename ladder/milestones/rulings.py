"""What the staff do to a milestone's marks: playing again, overriding and releasing."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts.models import User
from ladder.api.errors import Conflict
from ladder.competitions import log, notices, teams
from ladder.competitions.models import Competition, Participant, Team
from ladder.matches import services as matches
from ladder.matches.models import Match
from ladder.milestones import grading, runs, scoring, services
from ladder.milestones.models import Game, Milestone, Override, Run
from ladder.rulings.record import clean_reason

MOST_GAMES_AT_ONCE = 500


def _open(user: Actor, act: Act, milestone: Milestone) -> Milestone:
    access.require(user, act, milestone)
    return milestone.locked()


def why_not_play_again(game: Game) -> str:
    """Empty if it can be."""
    if not game.run.counts or game.match.annulled == runs.STRUCK:
        return f"{game.match} is part of no mark."
    if runs.is_sourceless(game.run):
        return f"{game.run.version} is removed, and plays no more."
    return ""


@transaction.atomic
def play_match_again(user: Actor, milestone: Milestone, match_id: int, reason: str) -> Match:
    """On the same deal, which a pinned version cannot have learnt."""
    milestone, reason = _open(user, Act.PLAY_AGAIN, milestone), clean_reason(reason)
    game = Game.objects.filter(run__milestone=milestone, match=match_id).first()
    if game is None:
        raise ValidationError({"match": f"Match {match_id} is not part of {milestone}."})
    if refusal := why_not_play_again(game):
        raise Conflict(refusal)
    (again,) = _replace(milestone, [game], reason)
    log.note(user, milestone, f"Had {game.match} of {milestone} played again as {again}: {reason}")
    return again


@transaction.atomic
def play_missing_again(user: Actor, milestone: Milestone, reason: str) -> int:
    """The matches that ended with no result. Returns how many."""
    milestone, reason = _open(user, Act.PLAY_AGAIN, milestone), clean_reason(reason)
    lost = Game.objects.filter(runs.NO_RESULT, run__milestone=milestone, run__counts=True)
    some = lost.select_related("match", "run__version", "run__team")[:MOST_GAMES_AT_ONCE]
    if not (games := [game for game in some if not why_not_play_again(game)]):
        raise Conflict(f"No match of {milestone} lacks a result.")
    _replace(milestone, games, reason)
    log.note(
        user, milestone, f"Had {len(games)} lost matches of {milestone} played again: {reason}"
    )
    return len(games)


def _replace(milestone: Milestone, games: list[Game], reason: str) -> list[Match]:
    runs.strike(Match.objects.filter(graded__in=games), "It is played again.")
    again = [runs.queue_game(milestone, game.run, game.opponent, game.number) for game in games]
    for run in {game.run for game in games}:
        runs.count(milestone, run, timezone.now())
        _tell(milestone, run.team, f"A match of yours in {milestone} is played again: {reason}")
    grading.reopen(milestone)
    return again


@transaction.atomic
def play_team_again(user: Actor, milestone: Milestone, team: Team, reason: str) -> None:
    """With the same version and deals."""
    milestone, reason = _open(user, Act.PLAY_AGAIN, milestone), clean_reason(reason)
    if not _run_again(milestone, milestone.runs.filter(team=team), reason, None):
        raise Conflict(f"{team} has no version that was played in {milestone}.")
    _tell(milestone, team, f"Your team is played again in {milestone}: {reason}")
    log.note(user, milestone, f"Had {team} played again in {milestone}: {reason}")


@transaction.atomic
def play_all_again(
    user: Actor,
    milestone: Milestone,
    reason: str,
    *,
    fresh_deals: bool = False,
    new_opponents: bool = False,
) -> int:
    """The teams that have been played, with the same versions. Returns how many."""
    milestone, reason = _open(user, Act.PLAY_AGAIN, milestone), clean_reason(reason)
    how = ""
    if new_opponents:
        access.require(user, Act.HOST, milestone)
        services.pin(milestone, [rival.bot.active_version or rival for rival in milestone.rivals])
        how += f" against {milestone.opponent_names}"
    if fresh_deals:
        milestone.secret, milestone.published_at = matches.new_seed(), None
        milestone.save(update_fields=["secret", "published_at"])
        how += " on fresh deals"
    secret = milestone.secret if fresh_deals else None
    if not (played := _run_again(milestone, milestone.runs.all(), reason, secret)):
        raise Conflict(f"No team has been played in {milestone}.")
    _tell(milestone, None, f"Every team is played again in {milestone}{how}: {reason}")
    log.note(user, milestone, f"Had every team played again in {milestone}{how}: {reason}")
    return played


def _run_again(milestone: Milestone, among: QuerySet[Run], reason: str, secret: str | None) -> int:
    counting = among.filter(counts=True).select_related("team", "version").defer("version__log")
    drafts = [
        Run(
            team=run.team,
            version=run.version,
            chosen_at=run.chosen_at,
            deadline=run.deadline,
            secret=secret or run.secret,
            reason=reason,
        )
        for run in counting.order_by("pk")
        if not runs.is_sourceless(run)
    ]
    grading.reopen(milestone)
    return len(runs.begin(milestone, drafts))


@transaction.atomic
def override(
    user: User, milestone: Milestone, whose: Team | Participant, points: float | None, reason: str
) -> Override:
    """It stands, whatever is played later, until None lifts it. A person's beats their team's."""
    milestone, reason = _open(user, Act.HOST, milestone), clean_reason(reason)
    if points is not None and not 0 <= points <= scoring.MOST_POINTS:
        raise ValidationError({"points": f"Give from 0 to {scoring.MOST_POINTS:,} points."})
    column = "team" if isinstance(whose, Team) else "person"
    made = milestone.overrides.create(points=points, reason=reason, made_by=user, **{column: whose})
    what = "follows from the games again" if points is None else f"is set to {points:g}"
    text = f"The mark of {whose} in {milestone} {what}: {reason}"
    _tell(milestone, whose, text)
    log.note(user, milestone, text)
    return made


def _tell(milestone: Milestone, whom: Team | Participant | None, text: str) -> None:
    """With None, every member. Before the release, they have nothing that this could change."""
    if not milestone.released_at:
        return
    members = milestone.competition.participants.members()
    if whom:
        members = members.filter(**{"team" if isinstance(whom, Team) else "pk": whom.pk})
    notices.tell_people(milestone, members, text, milestone.get_absolute_url())


@transaction.atomic
def release(user: Actor, milestone: Milestone, released: bool = True) -> None:
    """Show teams their marks, or hide them again. Replays still wait for the last team."""
    milestone = _open(user, Act.HOST, milestone)
    if released and milestone.status == Milestone.Status.OPEN:
        raise Conflict(f"No team has been played in {milestone} yet.")
    # From now on it is the host's to decide, whoever has it played again.
    milestone.release_when_finished = False
    milestone.save(update_fields=["release_when_finished"])
    if grading.set_released(milestone, timezone.now() if released else None):
        verb = "Released" if released else "Held back"
        log.note(user, milestone, f"{verb} the results of {milestone}.")


def whose_mark(competition: Competition, team: str | None, user: str | None) -> Team | Participant:
    """A person may have left since."""
    if bool(team) == bool(user):
        raise ValidationError("Name a team or a user, and not both.")
    if team:
        return teams.called(competition, team)
    ever_members = competition.participants.exclude(memberships=None)
    if person := ever_members.called(str(user)).first():
        return person
    raise ValidationError({"user": f"{user} has been no member of {competition}."})
