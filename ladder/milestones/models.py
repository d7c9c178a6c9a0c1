"""Whatever changes a milestone's runs, games or marks first takes the milestone's lock."""

from datetime import datetime, timedelta
from functools import cached_property

import msgspec
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils import timezone

from ladder import times
from ladder.access import BySlug
from ladder.accounts.models import User, printable
from ladder.api.errors import blaming
from ladder.bots.models import BotVersion
from ladder.competitions import names
from ladder.competitions.models import Competition, Participant, Team, counted
from ladder.matches.contests import HasDeadline
from ladder.matches.models import Contest, Match
from ladder.matches.services import new_seed
from ladder.milestones import scoring

MOST_OPPONENTS = 10
MOST_GAMES = 1000
MOST_MILESTONES = 50


class Milestone(HasDeadline):
    KIND = Contest.Kind.MILESTONE

    class Status(models.TextChoices):
        OPEN = "open"
        # A team has been played, and another is being played or has an extension.
        RUNNING = "running"
        FINISHED = "finished"

    competition = models.ForeignKey(
        Competition, models.PROTECT, editable=False, related_name="milestones"
    )
    title = models.CharField(max_length=120, blank=True, validators=[printable])
    description = models.CharField(max_length=5000, blank=True)
    due_at = models.DateTimeField()
    late_hours = counted(0, 0, 24 * 60, "How long after its deadline a team may hand in, late.")
    table_size = models.PositiveSmallIntegerField(
        help_text="The team's bot, and an opponent in every other seat."
    )
    games = counted(60, 1, MOST_GAMES, "Against each opponent.")
    practice_games = counted(10, 0, 100, "Against each opponent, in a practice run. 0 allows none.")
    tiers = models.JSONField(default=list, blank=True)
    release_when_finished = models.BooleanField(
        default=False, help_text="Or else teams see their results when a host releases them."
    )
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN, editable=False)
    # Every team's deals follow from it.
    secret = models.CharField(max_length=64, default=new_seed, editable=False)
    # When those deals came out, with the replays.
    published_at = models.DateTimeField(null=True, blank=True, editable=False)
    released_at = models.DateTimeField(null=True, blank=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    objects = BySlug["Milestone"].as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("slug"),
                name="milestone_slug_in_any_case",
                violation_error_message="Another milestone has that slug.",
            )
        ]

    @property
    def own_slug(self) -> str:
        """What its addresses take, as they name the competition too."""
        return names.own_part(self.slug)

    @property
    def heading(self) -> str:
        return self.title or self.own_slug

    @property
    def upload_deadline(self) -> datetime:
        return self.due_at

    @property
    def late_window(self) -> timedelta:
        return timedelta(hours=self.late_hours)

    @cached_property
    def scale(self) -> list[scoring.Tier]:
        return scoring.read_tiers(self.tiers)

    @cached_property
    def rivals(self) -> list[BotVersion]:
        """The opponents' pinned versions, in order."""
        pinned = self.opponents.select_related("version__bot").defer("version__log")
        return [opponent.version for opponent in pinned.order_by("number")]

    @property
    def opponent_names(self) -> str:
        return ", ".join(map(str, self.rivals))

    @property
    def opponent_versions(self) -> list[int]:
        return [rival.number for rival in self.rivals]

    @property
    def odds(self) -> list[scoring.Odds]:
        return scoring.odds(self.games, [tier.rate for tier in self.scale])

    def clean(self) -> None:
        super().clean()
        if isinstance(self.table_size, int):
            self.check_table_size(self.table_size)
        with blaming("tiers"):
            self.tiers = msgspec.to_builtins(scoring.read_tiers(self.tiers))
        with blaming("time_zone"):
            self.time_zone = times.find_zone(self.time_zone).key
        if isinstance(self.due_at, datetime):
            with blaming("due_at"):
                self.due_at = times.in_zone(self.due_at, self.zone)

    def check_tiers_fit(self, opponents: int) -> None:
        if any((tier.opponent or 0) > opponents for tier in scoring.read_tiers(self.tiers)):
            raise ValidationError({"tiers": f"The opponents are numbered from 1 to {opponents}."})


class Opponent(models.Model):
    milestone = models.ForeignKey(Milestone, models.CASCADE, related_name="opponents")
    number = models.PositiveSmallIntegerField()
    version = models.ForeignKey(BotVersion, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return str(self.version)


class HandIn(models.Model):
    """A team's word that this version should be played, whatever it uploads."""

    milestone = models.ForeignKey(Milestone, models.CASCADE, related_name="hand_ins")
    team = models.ForeignKey(Team, models.CASCADE, related_name="hand_ins")
    # With none, the team's last choice in time is played again.
    version = models.ForeignKey(BotVersion, models.PROTECT, null=True, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.version} for {self.milestone}"


class Run(models.Model):
    """One team's games against every opponent. A later run takes its place, and it stays."""

    milestone = models.ForeignKey(Milestone, models.CASCADE, related_name="runs")
    team = models.ForeignKey(Team, models.CASCADE, related_name="runs")
    is_practice = models.BooleanField(default=False)
    # Whether the team's mark follows from it: it is their newest that is no practice.
    counts = models.BooleanField(default=False)
    # With none, the team had nothing to play.
    version = models.ForeignKey(BotVersion, models.PROTECT, null=True, related_name="runs")
    chosen_at = models.DateTimeField(null=True)
    deadline = models.DateTimeField()
    secret = models.CharField(max_length=64)
    # Why it took another's place.
    reason = models.CharField(max_length=500, blank=True)
    # The number of each opponent's version.
    opponent_versions = models.JSONField()
    games_each = models.PositiveIntegerField()
    # How many of its games have been queued.
    queued = models.PositiveIntegerField(default=0)
    # A `scoring.Tally` for each opponent; and how many games ended with no result.
    tallies = models.JSONField(default=list)
    missing = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    # When it had every result, or was given up.
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "milestone", "team", condition=Q(counts=True), name="one_run_counts"
            )
        ]
        indexes = [
            models.Index(fields=["milestone"], condition=Q(finished_at=None), name="run_unfinished")
        ]

    def __str__(self) -> str:
        return f"run {self.pk}"


class Game(models.Model):
    """A match's part in a run."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="games")
    match = models.OneToOneField(Match, models.PROTECT, related_name="graded")
    # The opponent's number; and which game against it this is, from 0.
    opponent = models.PositiveSmallIntegerField()
    number = models.PositiveIntegerField()
    # 1, a half or 0. None until it has a result, and if that is void.
    score = models.FloatField(null=True)

    def __str__(self) -> str:
        return f"{self.match} of {self.run}"


class Override(models.Model):
    """A host's own mark, for a team or a person. The newest stands, and none is deleted."""

    milestone = models.ForeignKey(Milestone, models.CASCADE, related_name="overrides")
    team = models.ForeignKey(Team, models.CASCADE, null=True, related_name="overrides")
    person = models.ForeignKey(Participant, models.CASCADE, null=True, related_name="overrides")
    # With none, it lifts the one before.
    points = models.FloatField(null=True)
    reason = models.CharField(max_length=500)
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"override for {self.person or self.team}"
