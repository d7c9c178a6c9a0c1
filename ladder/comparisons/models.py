from functools import cached_property

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from ladder.bots.models import Bot, BotVersion
from ladder.matches.models import Match
from ladder.rating import sprt
from ladder.terms import Terms

USUAL_GAMES = 1000
MOST_GAMES = 20_000


class Comparison(Terms):
    """The test of `ladder compare`. Its matches are deleted as their set is counted."""

    bot = models.ForeignKey(Bot, models.CASCADE, related_name="comparisons")
    new = models.ForeignKey(BotVersion, models.CASCADE, related_name="+")
    old = models.ForeignKey(BotVersion, models.CASCADE, related_name="+")
    players = models.PositiveSmallIntegerField()
    elo1 = models.PositiveSmallIntegerField(
        default=sprt.Sprt.elo1,
        validators=[MinValueValidator(1), MaxValueValidator(sprt.MAX_ELO)],
        help_text="The gain in Elo that should pass. A larger one is decided sooner.",
    )
    max_games = models.PositiveIntegerField(validators=[MaxValueValidator(MOST_GAMES)])
    seed = models.CharField(max_length=32)
    # How many sets had each score: see `ladder.rating.sprt`.
    counts = models.JSONField()
    new_forfeits = models.PositiveIntegerField(default=0)
    old_forfeits = models.PositiveIntegerField(default=0)
    # Why it ended before a verdict or its last game; empty if it did not.
    stopped_because = models.CharField(max_length=600, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True, db_index=True)

    def __str__(self) -> str:
        return f"comparison of {self.new} with v{self.old.number}"

    def get_absolute_url(self) -> str:
        return reverse("bot", args=[self.bot.name]) + "#comparisons"

    @property
    def sets(self) -> int:
        return sum(self.counts)

    @property
    def games(self) -> int:
        return self.sets * self.players

    @property
    def test(self) -> sprt.Sprt:
        return sprt.Sprt(elo1=self.elo1)

    @property
    def verdict(self) -> sprt.Verdict:
        if not self.sets:
            return sprt.Verdict.UNDECIDED
        return self.test.verdict(float(self.test.llr(self.counts)))

    @property
    def in_words(self) -> str:
        new, old = (f"v{version.number}" for version in (self.new, self.old))
        if self.finished_at is None:
            return f"Comparing {new} with {old}."
        return f"{self.test.in_words(self.verdict, new, old)} {self.stopped_because}".strip()

    @cached_property
    def estimate(self) -> sprt.Estimate:
        return self.test.estimate(self.counts)

    @property
    def forfeited_matches(self) -> list[int]:
        """Those that were kept, for their logs."""
        return [game.match_id for game in self.fixtures.all() if game.set < self.sets]


class Fixture(models.Model):
    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="fixtures")
    match = models.OneToOneField(Match, models.CASCADE, related_name="+")
    # Counted from 0. A set is one deal, with the new version in each seat in turn.
    set = models.PositiveIntegerField()
    new_seat = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return f"match {self.match_id} of comparison {self.comparison_id}"
