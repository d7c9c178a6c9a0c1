"""Whatever changes a ladder's seasons, entries or ledger first takes the ladder's lock."""

from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

from ladder.access import BySlug
from ladder.bots.models import Bot, BotVersion
from ladder.matches.contests import ContestTerms
from ladder.matches.contests import every_kind as every_kind  # The first migration looks here.
from ladder.matches.models import Contest, Match
from ladder.rating.elo import START
from ladder.terms import TERMS

# A new version plays this many matches ahead of the ladder's pace.
PLACEMENT_MATCHES = 30
SEASON_TERMS = (*TERMS, "table_size", "kinds")


def _between(least: int, most: int) -> list:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Ladder(ContestTerms):
    KIND = Contest.Kind.LADDER

    title = models.CharField(max_length=120, blank=True)
    description = models.CharField(max_length=2000, blank=True)
    table_size = models.PositiveSmallIntegerField()
    one_per_owner = models.BooleanField(
        default=True, help_text="Never seat two bots of one owner together."
    )
    shared_deals = models.BooleanField(
        default=False,
        help_text="Play each deal once from every seating, so that its luck counts for less. "
        "A table with a remote bot plays one match. Data folders are read, and not kept.",
    )
    paused = models.BooleanField(default=False, help_text="Pair nobody for now.")
    matches_per_hour = models.PositiveIntegerField(
        default=360,
        validators=_between(1, 1_000_000),
        help_text="The pace. A new version's placement matches come on top.",
    )
    idle_matches_per_hour = models.PositiveIntegerField(
        default=12,
        validators=_between(0, 1_000_000),
        help_text="The pace while only house bots can play. With 0, they never play alone.",
    )
    max_waiting = models.PositiveIntegerField(
        default=4,
        validators=_between(1, 1000),
        help_text="How many of its matches may wait for a worker.",
    )
    matches_per_bot = models.PositiveIntegerField(
        default=3,
        validators=_between(1, 1000),
        help_text="How many of its unfinished matches one bot may sit in.",
    )
    # The pace is counted from here.
    paced_at = models.DateTimeField(null=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    objects = BySlug["Ladder"].as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("slug"),
                name="ladder_slug_in_any_case",
                violation_error_message="Another ladder has that slug.",
            )
        ]

    @property
    def season(self) -> "Season":
        """The latest season, open or not. A ladder is created with its first."""
        return max(self.seasons.all(), key=lambda season: season.number)

    @property
    def keeps_data(self) -> bool:
        return not self.shared_deals

    @property
    def latest_season(self) -> str:
        return self.season.described

    def clean(self) -> None:
        super().clean()
        if isinstance(self.table_size, int):
            self.check_table_size(self.table_size)
        if self.pk:
            self._check_results_stay_comparable(Ladder.objects.get(pk=self.pk))

    def _check_results_stay_comparable(self, stored: "Ladder") -> None:
        changed = [
            name
            for name in ("slug", "game", "competition", "table_size", "rules_version", "options")
            if getattr(self, name) != getattr(stored, name)
        ]
        for name in changed:
            if name in ("slug", "game", "competition"):
                raise ValidationError({name: "This cannot change. Create another ladder."})
            if stored.season.tables and not stored.season.is_closed:
                raise ValidationError({name: "This cannot change mid-season. Close it first."})


class Season(models.Model):
    class Status(models.TextChoices):
        OPEN = "open"
        # Play goes on, but with no new bots or versions.
        FROZEN = "frozen"
        CLOSED = "closed"

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="seasons")
    number = models.PositiveIntegerField()
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    opened_at = models.DateTimeField(default=timezone.now)
    frozen_at = models.DateTimeField(null=True, blank=True)
    closed_at = models.DateTimeField(null=True, blank=True)
    # The ids of uploads that came before the freeze, but were still being validated.
    awaited_versions = models.JSONField(default=list, blank=True)
    # How many tables it has formed, and how many of their results stand.
    tables = models.PositiveIntegerField(default=0)
    rated_matches = models.PositiveIntegerField(default=0)
    # While a correction is under way, the id of the first ledger line that it has yet to reach;
    # and in a rebuild, of the first that is not in the totals.
    correct_from = models.PositiveBigIntegerField(null=True, blank=True)
    recount_from = models.PositiveBigIntegerField(null=True, blank=True)
    # The ladder's terms when the season closed.
    final_terms = models.JSONField(null=True, blank=True)
    # Whether a shared first place is a win, as its game last said. The game may go missing.
    ties_win = models.BooleanField(default=True)
    # Rises with each change to the ledger. The fit is stale while it is behind.
    revision = models.PositiveIntegerField(default=0)
    fitted_revision = models.PositiveIntegerField(default=0)
    fitted_at = models.DateTimeField(null=True, blank=True)
    fit_due_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("ladder", "number", name="season_number")]

    def __str__(self) -> str:
        return f"season {self.number} of {self.ladder}"

    def get_absolute_url(self) -> str:
        return reverse("season", args=[self.ladder.slug, self.number])

    @property
    def described(self) -> str:
        return f"season {self.number}, {self.status}"

    @property
    def is_closed(self) -> bool:
        return self.status == Season.Status.CLOSED

    @property
    def is_being_corrected(self) -> bool:
        return self.correct_from is not None

    @property
    def terms(self) -> dict[str, Any]:
        """What it is played on, or was at its end."""
        return self.final_terms or {name: getattr(self.ladder, name) for name in SEASON_TERMS}


class Entry(models.Model):
    """A bot's part in one season. A closed season's entries are its final table."""

    class Status(models.TextChoices):
        ACTIVE = "active"
        WITHDRAWN = "withdrawn"
        DISQUALIFIED = "disqualified"

    season = models.ForeignKey(Season, models.CASCADE, related_name="entries", db_index=False)
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="ladder_entries")
    # The version that plays here. It follows the bot's active one until the season freezes.
    version = models.ForeignKey(BotVersion, models.PROTECT, null=True, blank=True, related_name="+")
    status = models.CharField(max_length=12, choices=Status, default=Status.ACTIVE)
    entered_at = models.DateTimeField(default=timezone.now)
    # These four follow from the ledger.
    elo = models.FloatField(default=START)
    games = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    forfeits = models.PositiveIntegerField(default=0)
    # How many matches it has in the ledger, void ones included.
    history_length = models.PositiveIntegerField(default=0)
    forfeits_in_a_row = models.PositiveIntegerField(default=0)
    # What matchmaking remembers: see `ladder.pairing.matchmaking.Candidate`.
    placements_left = models.PositiveIntegerField(default=PLACEMENT_MATCHES)
    last_table = models.PositiveIntegerField(default=0)
    recent_opponents = models.JSONField(default=list, blank=True)
    seat_counts = models.JSONField(default=list, blank=True)

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint("season", "bot", name="one_entry_a_season")]

    def __str__(self) -> str:
        return f"{self.bot} in {self.season}"


class LedgerLine(models.Model):
    """One seat of one rated match. Elo is these lines applied in the order of their ids."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="ledger", db_index=False)
    match = models.ForeignKey(Match, models.PROTECT, related_name="ledger", db_index=False)
    seat = models.PositiveSmallIntegerField()
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="ledger", db_index=False)
    version = models.ForeignKey(BotVersion, models.PROTECT, related_name="+", db_index=False)
    # Which of the entry's matches this is, from 1. Null for a house bot's further seats.
    nth = models.PositiveIntegerField(null=True, blank=True)
    place = models.PositiveSmallIntegerField()
    forfeit = models.BooleanField()
    void = models.BooleanField(default=False)
    # The bot's Elo either side of the match, with all of its seats counted.
    elo_before = models.FloatField()
    elo_after = models.FloatField()

    class Meta:
        constraints = [
            models.UniqueConstraint("match", "seat", name="seat_rated_once"),
            models.UniqueConstraint("entry", "nth", name="history_order"),
        ]
        indexes = [models.Index(fields=["season", "id"], name="ledger_order")]

    def __str__(self) -> str:
        return f"seat {self.seat} of match {self.match_id}"


class HeadToHead(models.Model):
    """How often one bot finished ahead of, level with and behind another. Kept both ways round."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="records", db_index=False)
    opponent = models.ForeignKey(Entry, models.CASCADE, related_name="+", db_index=False)
    wins = models.PositiveIntegerField(default=0)
    ties = models.PositiveIntegerField(default=0)
    losses = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("entry", "opponent", name="one_record_a_pair")]

    def __str__(self) -> str:
        return f"{self.entry.bot} against {self.opponent.bot}"


class VersionFit(models.Model):
    """A version's strength by the season's latest fit: see `ladder.rating.fit.Estimate`."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="fits", db_index=False)
    version = models.ForeignKey(BotVersion, models.PROTECT, related_name="fits")
    games = models.PositiveIntegerField()
    fit = models.FloatField()
    low = models.FloatField()
    high = models.FloatField()
    group = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint("season", "version", name="one_fit_a_version")]

    def __str__(self) -> str:
        return f"fit of {self.version}"
