from datetime import timedelta

from django.db import models
from django.db.models import Prefetch
from django.urls import reverse
from django.utils import timezone

from engines.replay import SeatInfo
from ladder.accounts.models import User
from ladder.bots.models import BotVersion
from ladder.competitions.models import Competition
from ladder.matches.models import LONGEST_SEED
from ladder.terms import Terms

# After its end.
KEPT = timedelta(days=30)


class FriendlyQuerySet(models.QuerySet["Friendly"]):
    def open(self) -> "FriendlyQuerySet":
        return self.filter(ended_at=None)

    def with_chairs(self) -> "FriendlyQuerySet":
        chairs = Chair.objects.select_related("user", "version__bot").defer("version__log")
        return self.prefetch_related(Prefetch("chairs", chairs))


class Friendly(Terms):
    """All else, the replay included, follows from its terms, its seed and its steps."""

    opener = models.ForeignKey(User, models.CASCADE, related_name="+")
    # That of its bots.
    competition = models.ForeignKey(
        Competition, models.CASCADE, null=True, blank=True, related_name="+"
    )
    seed = models.CharField(max_length=LONGEST_SEED)
    # Then its opener can look up every hand.
    from_replay = models.BooleanField(default=False)
    # `workers.tickets.Step`s.
    steps = models.JSONField(default=list, blank=True)
    # These three are as the steps leave them, so that a poll or a tick need not play them again.
    at = models.PositiveIntegerField(default=0)
    to_act = models.PositiveSmallIntegerField(null=True, blank=True)
    waits_for_bot = models.BooleanField(default=False)
    # When a worker was last sent for, or last answered.
    summoned_at = models.DateTimeField(null=True, blank=True)
    # Workers' failures since the last step.
    failures = models.PositiveSmallIntegerField(default=0)
    # Why it ended with no result; empty unless it did.
    stopped = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    moved_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True, db_index=True)

    objects = FriendlyQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "friendlies"

    def __str__(self) -> str:
        return f"friendly {self.pk}"

    @property
    def has_result(self) -> bool:
        return self.ended_at is not None and not self.stopped

    @property
    def acting(self) -> "Chair":
        assert self.to_act is not None
        return self.chairs.all()[self.to_act]


class Chair(models.Model):
    """A seat in a friendly: a bot's, or else a person's."""

    friendly = models.ForeignKey(Friendly, models.CASCADE, related_name="chairs", db_index=False)
    number = models.PositiveSmallIntegerField()
    version = models.ForeignKey(BotVersion, models.CASCADE, null=True, blank=True, related_name="+")
    # None for a bot, and for a guest who is not logged in.
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="chairs")
    # In the address of its page. It is made as the seat is taken, so the inviter never has it.
    secret = models.CharField(max_length=32, blank=True, db_index=True)
    # In the address at which a friend takes it.
    invitation = models.CharField(max_length=32, blank=True, db_index=True)
    resigned = models.BooleanField(default=False)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("friendly", "number", name="chair_number")]

    def __str__(self) -> str:
        return self.info.bot

    def get_absolute_url(self) -> str:
        return reverse("seat", args=[self.secret])

    @property
    def is_vacant(self) -> bool:
        return bool(self.invitation) and not self.secret

    @property
    def info(self) -> SeatInfo:
        if version := self.version:
            return SeatInfo(version.bot.name, version.number, version.bot.kind)  # type: ignore[arg-type]
        return SeatInfo(self.user.username if self.user else f"Guest {self.number}", None, "human")
