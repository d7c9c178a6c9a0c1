from typing import Self

from django.db import models
from django.utils import timezone

from ladder import access
from ladder.accounts.models import User
from ladder.bots.models import Bot
from ladder.matches.models import Contest, Match

LONGEST_REASON = 500


class RulingQuerySet(access.Listed["Ruling"]):
    def in_force(self) -> Self:
        return self.filter(reversed_at=None)

    def to_show(self) -> Self:
        """The latest first, with all that their texts name."""
        return self.select_related("contest", "bot", "organiser", "reversed_by").order_by("-pk")


class Ruling(models.Model):
    """Never deleted: one that is reversed says by whom, and why."""

    class Kind(models.TextChoices):
        VOID = "void"
        DISQUALIFICATION = "disqualification"
        PLAY_AGAIN = "play-again"
        BENCH = "bench"

    kind = models.CharField(max_length=20, choices=Kind)
    # A bench is of no one contest.
    contest = models.ForeignKey(Contest, models.PROTECT, null=True, blank=True, related_name="+")
    season = models.PositiveIntegerField(null=True, blank=True)
    match = models.ForeignKey(Match, models.PROTECT, null=True, blank=True, related_name="rulings")
    # The match that was played in its place.
    replacement = models.ForeignKey(Match, models.PROTECT, null=True, blank=True, related_name="+")
    bot = models.ForeignKey(Bot, models.PROTECT, null=True, blank=True, related_name="rulings")
    # What a reversal makes of a disqualified bot's entry.
    status_before = models.CharField(max_length=12, blank=True)

    reason = models.CharField(max_length=LONGEST_REASON)
    organiser = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    reversal_reason = models.CharField(max_length=LONGEST_REASON, blank=True)
    reversed_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    reversed_at = models.DateTimeField(null=True, blank=True)

    objects = RulingQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.summary}: {self.reason}"

    def get_absolute_url(self) -> str:
        return (self.match or self.subject).get_absolute_url()

    @property
    def subject(self) -> Contest | Bot:
        """What it takes a right over, to make or reverse it."""
        subject = self.contest or self.bot
        assert subject is not None
        return subject

    @property
    def verb(self) -> str:
        return {
            self.Kind.VOID: "was voided",
            self.Kind.DISQUALIFICATION: "was disqualified",
            self.Kind.PLAY_AGAIN: "was struck, to be played again",
            self.Kind.BENCH: "was benched by an organiser",
        }[self.Kind(self.kind)]

    @property
    def summary(self) -> str:
        where = f"season {self.season} of {self.contest}" if self.season else self.contest
        what = f"{self.bot or f'Match {self.match_id}'} {self.verb}"
        return f"{what} in {where}" if where else what
