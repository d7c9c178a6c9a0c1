from datetime import datetime
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Case, OuterRef, Prefetch, Q, When
from django.db.models.functions import Lower
from django.utils import timezone

from ladder import times
from ladder.access import BySlug
from ladder.api.errors import blaming
from ladder.bots import choices, house_versions
from ladder.bots.models import Bot, BotVersion
from ladder.ladders.models import Ladder
from ladder.matches import extensions
from ladder.matches.contests import ContestTerms, HasDeadline
from ladder.matches.models import Contest, Match
from ladder.pairing import formats, knockout
from ladder.terms import fewest_players

MOST_ENTRANTS = 2000
MOST_IN_A_ROUND_ROBIN = 128
MOST_ROUNDS = 50
MOST_DEALS = 50
TIMES = ("registration_opens_at", "registration_closes_at", "submissions_close_at", "starts_at")


def _count(most: int, help_text: str, default: int | None = None) -> Any:
    """A number from 1 to `most`, which is optional unless it has a default."""
    return models.PositiveIntegerField(
        default=default,
        null=default is None,
        blank=default is None,
        validators=[MinValueValidator(1), MaxValueValidator(most)],
        help_text=help_text,
    )


class Tournament(ContestTerms, HasDeadline):
    KIND = Contest.Kind.TOURNAMENT
    UNDRAWN = "not drawn"

    class Format(models.TextChoices):
        ROUND_ROBIN = formats.ROUND_ROBIN
        SWISS = formats.SWISS
        KNOCKOUT = formats.KNOCKOUT
        DOUBLE_ELIMINATION = formats.DOUBLE_ELIMINATION

    class Status(models.TextChoices):
        SCHEDULED = "scheduled"
        RUNNING = "running"
        PAUSED = "paused"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    OVER = (Status.FINISHED, Status.CANCELLED)

    title = models.CharField(max_length=200, blank=True)
    description = models.CharField(max_length=5000, blank=True)
    format = models.CharField(max_length=20, choices=Format)
    table_size = models.PositiveSmallIntegerField()
    rounds = _count(MOST_ROUNDS, "For a Swiss or a round robin. Empty: as many as needed.")
    advance = _count(4, "How many of a knockout table go through. Empty: half.")
    deals_per_table = _count(MOST_DEALS, "A table plays each deal once per seat.", default=1)

    starts_at = models.DateTimeField()
    registration_opens_at = models.DateTimeField(null=True, blank=True, help_text="Empty: at once.")
    registration_closes_at = models.DateTimeField(
        null=True, blank=True, help_text="Empty: when submissions close."
    )
    submissions_close_at = models.DateTimeField(
        null=True,
        blank=True,
        help_text="Later uploads do not play. Empty: at the start.",
    )
    recurrence = models.CharField(
        max_length=100, blank=True, help_text="A cron expression for the starts of later editions."
    )

    entries_per_owner = _count(MOST_ENTRANTS, "House bots do not count.", default=1)
    invitation_only = models.BooleanField(default=False, help_text="Only organisers enter bots.")
    expected_entrants = _count(MOST_ENTRANTS, "For the estimate only.")
    source_ladder = models.ForeignKey(
        Ladder, models.PROTECT, null=True, blank=True, related_name="+"
    )
    source_tournament = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="+"
    )
    qualify_top = _count(MOST_ENTRANTS, "How many of that ladder or tournament are entered.")

    status = models.CharField(
        max_length=10, choices=Status, default=Status.SCHEDULED, db_index=True
    )
    # Why it is late in starting, or why it was cancelled.
    note = models.CharField(max_length=500, blank=True)
    previous = models.OneToOneField(
        "self", models.PROTECT, null=True, blank=True, related_name="next_edition"
    )
    edition = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(default=timezone.now)
    # When the draw was made, which fixes the entrants, their versions and their seeding.
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = BySlug["Tournament"].as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("slug"),
                name="tournament_slug_in_any_case",
                violation_error_message="Another tournament has that slug.",
            )
        ]

    @property
    def source(self) -> "Ladder | Tournament | None":
        """Where its seeding, and any qualifiers, come from."""
        return self.source_ladder or self.source_tournament

    @property
    def rules(self) -> formats.Rules:
        smallest = fewest_players(self.game)
        return formats.Rules(self.format, self.table_size, smallest, self.rounds, self.advance)

    @property
    def eliminates(self) -> bool:
        return self.format in (self.Format.KNOCKOUT, self.Format.DOUBLE_ELIMINATION)

    @property
    def most_entrants(self) -> int:
        return MOST_IN_A_ROUND_ROBIN if self.format == self.Format.ROUND_ROBIN else MOST_ENTRANTS

    @property
    def is_over(self) -> bool:
        return self.status in self.OVER

    @property
    def stage(self) -> str:
        return "over" if self.is_over else "under way" if self.started_at else self.UNDRAWN

    @property
    def registration(self) -> str:
        return "closed" if self.why_registration_is_closed(timezone.now()) else "open"

    @property
    def upload_deadline(self) -> datetime:
        # One that is created to start at once takes the versions that exist by then.
        return self.submissions_close_at or max(self.starts_at, self.created_at)

    @property
    def entry_deadline(self) -> datetime:
        return self.registration_closes_at or self.upload_deadline

    @property
    def is_being_corrected(self) -> bool:
        return Table.objects.filter(outdated=True, round__tournament=self).exists()

    def is_settled(self, played: "Round") -> bool:
        """Whether later rounds hang on who went through from this one."""
        return self.eliminates and self.paired_rounds.filter(number__gt=played.number).exists()

    def why_registration_is_closed(self, now: datetime, team_id: int | None = None) -> str:
        """Why owners, or this team, cannot enter their bots; empty while they can."""
        opens, shown = self.registration_opens_at, "%Y-%m-%d %H:%M %Z"
        if self.started_at or self.is_over:
            return f"{self} is {self.status}."
        if self.invitation_only or self.qualify_top:
            return f"Entry to {self} is by qualification or invitation."
        if opens and now < opens:
            return f"Registration opens at {opens.astimezone(self.zone):{shown}}."
        extension = team_id and extensions.in_force(self).filter(team=team_id, due_at__gte=now)
        if now > self.entry_deadline and not extension:
            return f"Registration closed at {self.entry_deadline.astimezone(self.zone):{shown}}."
        return ""

    def clean(self) -> None:
        super().clean()
        self._clean_format()
        self._clean_times()
        self._clean_source()

    def _clean_format(self) -> None:
        self.check_table_size(self.table_size)
        if self.format == self.Format.DOUBLE_ELIMINATION and self.table_size != 2:
            raise ValidationError(
                {"table_size": "Double elimination is for tables of 2. A knockout seats more."}
            )
        if self.eliminates:
            self.rounds = None
        if self.format != self.Format.KNOCKOUT:
            self.advance = None
        elif self.advance and self.table_size and self.advance >= self.table_size:
            raise ValidationError({"advance": "At least one of a table must go out."})

    def _clean_times(self) -> None:
        with blaming("time_zone"):
            self.time_zone = times.find_zone(self.time_zone).key
        given = [name for name in TIMES if isinstance(getattr(self, name), datetime)]
        for name in given:
            with blaming(name):
                setattr(self, name, times.in_zone(getattr(self, name), self.zone))
        if "starts_at" not in given:
            return
        for name in given:
            if getattr(self, name) > self.starts_at:
                raise ValidationError({name: "This cannot come after the start."})
        if self.registration_opens_at and self.registration_opens_at >= self.entry_deadline:
            raise ValidationError({"registration_opens_at": "It must open before it closes."})
        if self.recurrence:
            with blaming("recurrence"):
                times.next_occurrence(self.recurrence, self.starts_at, self.zone)

    def _clean_source(self) -> None:
        source = self.source
        if self.source_ladder and self.source_tournament:
            raise ValidationError("Seed from a ladder or from a tournament, not from both.")
        if self.qualify_top and source is None:
            raise ValidationError("Name the ladder or tournament that bots qualify from.")
        if source and source.competition_id != self.competition_id:
            raise ValidationError(f"{source} is not part of {self.competition or 'the arena'}.")
        if source and source.game != self.game:
            raise ValidationError(f"{source} is for {source.game}, not {self.game}.")
        if (self.qualify_top or 0) > self.most_entrants:
            raise ValidationError(f"This format takes at most {self.most_entrants} entrants.")
        earlier = self.source_tournament
        while earlier:
            if earlier.pk == self.pk:
                raise ValidationError(f"{self} would be waiting for its own result.")
            earlier = earlier.source_tournament


class EntryQuerySet(models.QuerySet["Entry"]):
    def active(self) -> Self:
        return self.filter(status=Entry.Status.ACTIVE)

    def listed(self) -> Self:
        """Not those withdrawn before the draw, which are kept so that a repeat is recognised."""
        return self.exclude(status=Entry.Status.WITHDRAWN, seeding=None)

    def with_choice(self, tournament: Tournament) -> Self:
        """With the number of the version that the draw would pin, as `choice`."""
        timed = self.annotate(deadline=extensions.deadline_of_each(tournament, "bot__team"))
        house = house_versions.by_bot(tournament.game, tournament.rules_version)
        of_the_house = [When(bot=bot, then=version.number) for bot, version in house.items()]
        chosen = choices.last_of_each("number", OuterRef("deadline"))
        return timed.annotate(
            choice=Case(*of_the_house, default=chosen, output_field=models.IntegerField())
        )


class Entry(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active"
        WITHDRAWN = "withdrawn"
        # Left out of the draw: it had no validated version, or was disqualified at the time.
        EXCLUDED = "excluded"
        DISQUALIFIED = "disqualified"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entries")
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="tournament_entries")
    status = models.CharField(max_length=12, choices=Status, default=Status.ACTIVE)
    qualified = models.BooleanField(default=False)
    # The draw sets these two.
    version = models.ForeignKey(BotVersion, models.PROTECT, null=True, blank=True, related_name="+")
    seeding = models.PositiveIntegerField(null=True, blank=True)
    # Its rank in a competition's finished tournament, kept so that marks are read row by row.
    final_place = models.PositiveIntegerField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = EntryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint("tournament", "bot", name="tournament_entry")]

    def __str__(self) -> str:
        return f"{self.bot} in {self.tournament}"

    @property
    def has_lost_its_version(self) -> bool:
        """It may be removed once the tournament is over, which a ruling can open again."""
        return self.version is not None and self.version.is_removed


class RoundQuerySet(models.QuerySet["Round"]):
    def with_tables(self) -> "RoundQuerySet":
        """With all that it takes to draw a crosstable or a bracket, in five queries."""
        fixtures = Fixture.objects.select_related("match")
        return self.prefetch_related(
            Prefetch("byes", Entry.objects.select_related("bot").order_by("seeding")),
            Prefetch("tables__seats", TableSeat.objects.select_related("entry__bot")),
            Prefetch("tables__fixtures", fixtures),
        )


class Round(models.Model):
    # Not `rounds`, which is the number asked for.
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="paired_rounds")
    number = models.PositiveIntegerField()
    byes = models.ManyToManyField(Entry, blank=True, related_name="byes")

    objects = RoundQuerySet.as_manager()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("tournament", "number", name="round_number")]

    def __str__(self) -> str:
        return f"round {self.number} of {self.tournament}"


class Table(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting"
        PLAYING = "playing"
        # One of its matches ended with no result, and an organiser must replay it.
        PAUSED = "paused"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    class Bracket(models.TextChoices):
        UPPER = knockout.UPPER
        LOWER = knockout.LOWER
        FINAL = knockout.FINAL

    class Decider(models.TextChoices):
        TIE_BREAK = "tie-break", "Tied, and settled by further sets"
        SEEDING = "seeding", "Tied, so the better seed went through"
        DEPARTURE = "departure", "A bot that is out gave up its place"

    round = models.ForeignKey(Round, models.CASCADE, related_name="tables")
    number = models.PositiveIntegerField()
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING, db_index=True)
    # In the knockout formats: its side of the draw, and how many go through.
    bracket = models.CharField(max_length=10, choices=Bracket, blank=True)
    advance = models.PositiveSmallIntegerField(default=0)
    # Decided without play, as all but one had withdrawn.
    walkover = models.BooleanField(default=False)
    # What decided who goes through, if the points did not.
    decided_by = models.CharField(max_length=10, choices=Decider, blank=True)
    # One of its entrants has left or come back, and it has yet to be brought into line.
    outdated = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("round", "number", name="table_number")]
        indexes = [models.Index(fields=["id"], condition=Q(outdated=True), name="table_outdated")]

    def __str__(self) -> str:
        return f"table {self.number} in {self.round}"


class TableSeat(models.Model):
    table = models.ForeignKey(Table, models.CASCADE, related_name="seats")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="seats")
    # It was out before the table began, and ranks last.
    absent = models.BooleanField(default=False)
    # Set when the table ends. Places are never shared: equal points show a tie.
    place = models.PositiveSmallIntegerField(null=True, blank=True)
    points = models.FloatField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.entry.bot} at {self.table}"


class Fixture(models.Model):
    """A match's part in a table."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="fixtures")
    match = models.OneToOneField(Match, models.PROTECT, related_name="fixture")
    # 0 in the table's own set; then 1, 2 in the sets that settle a tie.
    tie_break = models.PositiveSmallIntegerField(default=0)
    deal = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.match} at {self.table}"

    @property
    def replaced(self) -> bool:
        return self.match.annulled == Match.Annulment.STRUCK
