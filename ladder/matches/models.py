from typing import Self

from django.db import models
from django.db.models import Exists, F, OuterRef, Prefetch, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.text import Truncator

from engines.faults import Cause
from ladder import access
from ladder.accounts.models import User
from ladder.bots.models import Bot, BotVersion, WorkerKey
from ladder.competitions import names
from ladder.competitions.models import Competition, Team
from ladder.terms import Terms

OPEN = ["queued", "running"]
ENDED = ["finished", "failed", "cancelled"]


LONGEST_SEED = 64
LONGEST_SLUG = 80
LONGEST_FULL_SLUG = LONGEST_SLUG + names.ROOM_FOR_COMPETITION


class Contest(models.Model):
    """What a match is played for. Each ladder, tournament and milestone has one: see `contests`."""

    class Kind(models.TextChoices):
        LADDER = "ladder"
        TOURNAMENT = "tournament"
        MILESTONE = "milestone"

    kind = models.CharField(max_length=10, choices=Kind)
    slug = models.CharField(max_length=LONGEST_FULL_SLUG)
    competition = models.ForeignKey(
        Competition, models.PROTECT, null=True, blank=True, related_name="contests"
    )

    objects = access.BySlug["Contest"].as_manager()

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        if self.kind == Contest.Kind.MILESTONE:
            parts = names.competition_part(self.slug), names.own_part(self.slug)
            return reverse(self.kind, args=parts)
        return reverse(self.kind, args=[self.slug])


class Extension(models.Model):
    """A team's own deadline for a milestone or a tournament: see `extensions`."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="extensions")
    team = models.ForeignKey(Team, models.CASCADE, related_name="extensions")
    due_at = models.DateTimeField()
    reason = models.CharField(max_length=500, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("contest", "team", name="one_extension_a_team")]

    def __str__(self) -> str:
        return f"extension of {self.contest} for {self.team}"


class MatchQuerySet(access.Listed["Match"]):
    def open(self) -> "MatchQuerySet":
        """Waiting or being played."""
        return self.filter(applied=False, status__in=OPEN)

    def to_take_up(self) -> "MatchQuerySet":
        """Over, with or without a result, and not yet seen by whoever asked for the match."""
        return self.filter(applied=False, status__in=ENDED)

    def of_bot(self, bot: Bot) -> "MatchQuerySet":
        """Joined by the bot's first seat in each, so that a page is read off the bot's own index.

        Given `IN` or `DISTINCT`, PostgreSQL walks back through every other bot's matches too.
        """
        earlier = Seat.objects.filter(match=OuterRef("pk"), bot=bot, number__lt=OuterRef("seat"))
        return self.filter(seats__bot=bot).alias(seat=F("seats__number")).filter(~Exists(earlier))

    def with_seats(self) -> "MatchQuerySet":
        seats = Seat.objects.select_related("bot__owner", "bot__team", "bot__presence", "version")
        return self.prefetch_related(
            "contest", "competition", Prefetch("seats", seats.defer("version__log"))
        )


class Match(Terms):
    class Purpose(models.TextChoices):
        VALIDATION = "validation"
        TOURNAMENT = "tournament"
        CHALLENGE = "challenge"
        LADDER = "ladder"
        MILESTONE = "milestone"
        PRACTICE = "practice"
        COMPARISON = "comparison"

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        # Every attempt was lost to a fault of ours.
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Annulment(models.TextChoices):
        # Taken out of a ladder's ratings, or of a team's games in a milestone.
        VOID = "void"
        # Taken off a tournament's table, or out of a milestone, for another to take its place.
        STRUCK = "struck"

    class Data(models.TextChoices):
        READ = "read"
        WRITE = "write"

    purpose = models.CharField(max_length=10, choices=Purpose)
    contest = models.ForeignKey(
        Contest, models.PROTECT, null=True, blank=True, related_name="matches", db_index=False
    )
    competition = models.ForeignKey(
        Competition, models.PROTECT, null=True, blank=True, related_name="matches", db_index=False
    )
    # If set, only this team and the competition's staff know of it.
    private_to = models.ForeignKey(Team, models.PROTECT, null=True, blank=True, related_name="+")
    # While set, only the staff do: its result is part of a mark that is not released.
    unreleased = models.BooleanField(default=False)
    # The number of its season, on a ladder.
    season = models.PositiveIntegerField(null=True, blank=True)
    challenger = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    # The `holder_key` of whoever uploaded, challenged or practises, and its turn: see `askers`.
    asker = models.BigIntegerField(null=True, blank=True)
    turn = models.PositiveBigIntegerField(default=0)
    # Secret until the replay is out.
    seed = models.CharField(max_length=LONGEST_SEED)
    # A challenge's maker gave it, and so could know the deal.
    seed_was_chosen = models.BooleanField(default=False)
    # In a challenge of several games, or a ladder's set on one deal, the id of the first.
    series = models.BigIntegerField(null=True, blank=True)
    queue = models.CharField(max_length=10)
    # What its hosted bots may do with their data folders; empty if they get none.
    data = models.CharField(max_length=5, choices=Data, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    # Why it ended: the game's reason, or why it failed or was cancelled.
    reason = models.CharField(max_length=500, blank=True)
    replay = models.FileField(blank=True)
    # `points.Rows`. Null until they are worked out, and empty if they cannot be.
    points = models.JSONField(null=True, blank=True)
    # Why it does not count; empty if it does.
    annulled = models.CharField(max_length=10, choices=Annulment, blank=True)
    # While set, the replay, the logs and the live view stay private: others will play this deal.
    withheld = models.BooleanField(default=False)
    # While set, a queued match is not started: its tournament is paused.
    paused = models.BooleanField(default=False)
    # Whether whoever asked for the match has taken up its ending.
    applied = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    # From when its remote bots' time to show up is counted.
    queued_at = models.DateTimeField(default=timezone.now)
    # When its task last went to the broker.
    released_at = models.DateTimeField(null=True, blank=True)
    # The broker queue of the crew that it went to.
    crew = models.CharField(max_length=60, blank=True)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = MatchQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "matches"
        indexes = [
            models.Index(fields=["purpose", "-id"], name="match_by_purpose"),
            models.Index(fields=["contest", "-id"], name="match_of_contest"),
            models.Index(fields=["contest", "season", "-id"], name="match_of_season"),
            models.Index(fields=["competition", "-id"], name="match_of_competition"),
            models.Index(fields=["status", "-id"], name="match_by_status"),
            models.Index(fields=["game", "-id"], name="match_by_game"),
            models.Index(
                fields=["asker", "-id"], condition=Q(asker__isnull=False), name="match_of_asker"
            ),
            models.Index(fields=["series"], condition=Q(series__isnull=False), name="match_series"),
            models.Index(fields=["finished_at"], condition=~Q(replay=""), name="match_has_replay"),
            # The scheduler reads only these few rows, however many matches have been played.
            models.Index(fields=["status", "id"], condition=Q(applied=False), name="match_pending"),
        ]

    def __str__(self) -> str:
        return f"match {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("match", args=[self.pk])

    @property
    def its_series(self) -> list[int]:
        """The ids of its challenge's games or its ladder's set, or its own alone."""
        if self.series is None:
            return [self.pk]
        return list(
            Match.objects.filter(series=self.series).order_by("pk").values_list("pk", flat=True)
        )

    @property
    def counts(self) -> bool:
        return not self.annulled

    @property
    def owner_id(self) -> int | None:
        """For `access`: a challenge is its maker's."""
        return self.challenger_id


class Seat(models.Model):
    USAGE = ("time_ms", "cpu_ms", "wall_ms", "peak_memory_mb")

    match = models.ForeignKey(Match, models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField()
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="seats", db_index=False)
    version = models.ForeignKey(BotVersion, models.PROTECT, related_name="seats")
    place = models.PositiveSmallIntegerField(null=True, blank=True)
    score = models.IntegerField(null=True, blank=True)
    # Why it forfeited; empty if it did not.
    fault = models.CharField(
        max_length=20, blank=True, choices=[(cause.value, cause.value) for cause in Cause]
    )
    decisions = models.PositiveIntegerField(default=0)
    # What its clock was charged.
    time_ms = models.PositiveIntegerField(default=0)
    # `workers.tickets.Usage`. Null where the worker could not tell.
    cpu_ms = models.PositiveIntegerField(null=True, blank=True)
    wall_ms = models.PositiveIntegerField(null=True, blank=True)
    peak_memory_mb = models.PositiveIntegerField(null=True, blank=True)
    # A remote bot's, until a gateway has seen to it that the bot knows how the match ended.
    untold = models.BooleanField(default=False)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("match", "number", name="seat_number")]
        indexes = [
            models.Index(fields=["bot", "-match"], name="seat_by_bot"),
            models.Index(fields=["bot", "-match"], condition=~Q(fault=""), name="seat_forfeited"),
            models.Index(fields=["bot"], condition=Q(untold=True), name="seat_untold"),
        ]

    def __str__(self) -> str:
        return f"seat {self.number} of match {self.match_id}"


class SeatLog(models.Model):
    """For the bot's owner and the organisers only. A quiet, faultless seat has none."""

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="log")
    fault_detail = models.TextField(blank=True)
    # The detail without its quotation of `text`; empty if it has none.
    fault_summary = models.TextField(blank=True)
    text = models.TextField(blank=True)
    # `workers.tickets.LogLines`.
    lines = models.JSONField(default=dict, blank=True)

    def __str__(self) -> str:
        return f"log of {self.seat}"

    @property
    def reason(self) -> str:
        """Why the seat forfeited, in a line."""
        return Truncator(" ".join((self.fault_summary or self.fault_detail).split())).chars(300)


class DataFolder(models.Model):
    """What a hosted bot keeps between matches: see `data_folders`.

    It is in the database so that it changes with a result or not at all, and a backup has both.
    """

    bot = models.ForeignKey(Bot, models.CASCADE, related_name="data_folders")
    # If set, this is the copy that the contest's matches on shared deals read.
    contest = models.ForeignKey(Contest, models.CASCADE, null=True, blank=True, related_name="+")
    archive = models.BinaryField(default=b"")
    files = models.PositiveIntegerField(default=0)
    # In bytes, unpacked.
    size = models.PositiveIntegerField(default=0)
    changed_at = models.DateTimeField(null=True, blank=True)
    # By its owner.
    replaced_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("bot", condition=Q(contest=None), name="one_data_folder"),
            models.UniqueConstraint("contest", "bot", name="one_copy_of_data"),
        ]

    def __str__(self) -> str:
        return f"data of {self.bot}"


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def held(self) -> Self:
        """A worker that was only late carries on, unless another attempt has begun."""
        later = Attempt.objects.filter(match=OuterRef("match"), number__gt=OuterRef("number"))
        only_late = Q(status=Attempt.Status.LAPSED) & ~Exists(later)
        return self.filter(
            Q(status=Attempt.Status.RUNNING) | only_late, match__in=Match.objects.open()
        )


class Attempt(models.Model):
    """One worker's go at a match, held by a lease that its heartbeats renew."""

    class Status(models.TextChoices):
        RUNNING = "running"
        REPORTED = "reported"
        # The worker gave up, and said why.
        ABORTED = "aborted"
        # The worker went silent.
        LAPSED = "lapsed"
        # What the worker reported did not verify.
        REJECTED = "rejected"

    LOST = (Status.ABORTED, Status.LAPSED, Status.REJECTED)

    class Recall(models.TextChoices):
        """What became of its result, once its worker's matches were to be played again."""

        DUE = "due"
        PLAYED_AGAIN = "played-again"
        VOID = "void"
        STANDS = "stands"

    # Chosen by the worker, so that it can repeat a claim whose answer it never got.
    id = models.UUIDField(primary_key=True)
    match = models.ForeignKey(Match, models.CASCADE, related_name="attempts", db_index=False)
    number = models.PositiveIntegerField()
    worker = models.CharField(max_length=200)
    # None if the worker showed the shared token.
    key = models.ForeignKey(
        WorkerKey, models.PROTECT, null=True, blank=True, related_name="attempts"
    )
    # While it is held, a hash of the names on its ticket. A bot may be renamed meanwhile.
    seats_digest = models.CharField(max_length=64, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING)
    started_at = models.DateTimeField(default=timezone.now)
    lease_expires_at = models.DateTimeField()
    # Lost while the service itself was down, so not counted against the match or its bots.
    excused = models.BooleanField(default=False)
    detail = models.TextField(blank=True)
    # `workers.tickets.Live`, from the latest heartbeat.
    live = models.JSONField(null=True, blank=True)
    recall = models.CharField(max_length=12, choices=Recall, blank=True)

    objects = AttemptQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("match", "number", name="attempt_number")]
        indexes = [
            models.Index(
                fields=["lease_expires_at"], condition=Q(status="running"), name="attempt_running"
            ),
            models.Index(
                fields=["lease_expires_at"], condition=Q(status="lapsed"), name="attempt_lapsed"
            ),
            models.Index(
                fields=["worker"], condition=Q(status="rejected"), name="attempt_rejected"
            ),
            models.Index(fields=["match"], condition=Q(recall="due"), name="attempt_recalled"),
        ]

    def __str__(self) -> str:
        return f"attempt {self.number} at match {self.match_id}"

    @property
    def name(self) -> str:
        """What its bots and its replay call the match."""
        return f"{self.match_id}-{self.number}"
