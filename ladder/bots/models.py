from datetime import datetime
from typing import Any, Self

from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Coalesce, Lower
from django.urls import reverse
from django.utils import timezone

from ladder import access
from ladder.accounts.models import User, plain_name
from ladder.api.staleness import Watched
from ladder.competitions import names
from ladder.competitions.models import Competition, Team
from ladder.terms import known_game

LONGEST_NAME = 60
LONGEST_FULL_NAME = LONGEST_NAME + names.ROOM_FOR_COMPETITION
# For rows that have a `bot`.
HOLDER_KEY = Coalesce(-F("bot__team"), "bot__owner", output_field=models.BigIntegerField())
OWNER_NAME = Coalesce("bot__team__name", "bot__owner__username")
LONGEST_NOTE = 200


def holder_key(team_id: int | None, user_id: int | None = None) -> int | None:
    """One number for a team or, failing that, a user. `HOLDER_KEY` is the same in SQL."""
    return -team_id if team_id else user_id


class BotQuerySet(access.Listed["Bot"]):
    def called(self, name: str) -> Self:
        """By its name, or by one that it had."""
        # As `bot_name_in_any_case` has it, so that its index answers.
        now = Bot.objects.alias(lowered=Lower("name")).filter(lowered=name.lower())
        return self.filter(pk__in=now.values("pk").union(FormerName.held(name).values("bot")))

    def listed(self) -> Self:
        """Not the deleted, which only results lead to."""
        return self.filter(deleted_at=None)

    def owned_by(self, user: access.Actor) -> Self:
        """Their own, and their teams'."""
        teams = [place.team_id for place in access.places_of(user).values()]
        own = Q(owner=user) if isinstance(user, User) else Q()
        return self.filter(own | Q(team__in=teams))

    def beside(self, subject: Any) -> Self:
        """Those that can meet the subject: of its competition or of the arena, and the house's."""
        return self.filter(Q(competition=subject.competition_id) | Q(kind=Bot.Kind.HOUSE))


class Bot(Watched):
    class Kind(models.TextChoices):
        HOUSE = "house"
        HOSTED = "hosted"
        REMOTE = "remote"

    name = models.CharField(max_length=LONGEST_FULL_NAME, unique=True, validators=[names.full_name])
    # In the arena a user owns it, and in a competition a team. A house bot has neither.
    owner = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="bots")
    team = models.ForeignKey(Team, models.PROTECT, null=True, blank=True, related_name="bots")
    competition = models.ForeignKey(
        Competition, models.PROTECT, null=True, blank=True, related_name="bots"
    )
    # Of a reference bot: whether members may seat it in their challenges.
    open_to_challenges = models.BooleanField(default=False)
    # Of a hosted bot: whether others than its owner may take a seat against it.
    open_to_people = models.BooleanField(default=False)
    game = models.CharField(max_length=40, validators=[known_game])
    kind = models.CharField(max_length=10, choices=Kind)
    description = models.CharField(max_length=2000, blank=True)
    # SHA-256, in hex, of a remote bot's key: see `services.hash_key`.
    key_hash = models.CharField(max_length=64, blank=True, db_index=True)
    # The version that new matches pin. A hosted bot has none until an upload validates.
    active_version = models.OneToOneField(
        "BotVersion", models.PROTECT, null=True, blank=True, related_name="+"
    )
    # Why ladders do not pair it for now; empty while they do.
    benched = models.CharField(max_length=500, blank=True)
    # Whether an organiser benched it, which neither its owner nor a new version undoes.
    benched_by_ruling = models.BooleanField(default=False)
    # When it last came off the bench. Forfeits from before then are forgiven.
    unbenched_at = models.DateTimeField(null=True, blank=True)
    # When a remote bot last hung up. Its time to show up for a waiting match runs from then.
    left_at = models.DateTimeField(null=True, blank=True)
    # Rises with each aborted attempt that it sat in, and falls with each finished match.
    demerits = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    # A deleted bot keeps its row, which others' results rest on: see `ladder.removal`.
    deleted_at = models.DateTimeField(null=True, blank=True)
    # Whether its owner was erased, so that no replay may give the name that it played under.
    erased = models.BooleanField(default=False)
    # While that name leaves the stored replays, the id of the first match yet to be reached.
    rewrite_from = models.PositiveBigIntegerField(null=True, blank=True, db_index=True)

    objects = BotQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("name"),
                name="bot_name_in_any_case",
                violation_error_message="Another bot has that name.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("bot", args=[self.name])

    @property
    def holder(self) -> User | Team | None:
        """Whose quotas it counts against, and who is told about it."""
        return self.team or self.owner

    @property
    def holder_key(self) -> int | None:
        """The same for all of one holder's bots."""
        return holder_key(self.team_id, self.owner_id)

    @property
    def owner_name(self) -> str | None:
        return str(self.holder) if self.holder else None

    @property
    def is_reference(self) -> bool:
        return self.team is not None and self.team.of_hosts

    @property
    def key_fingerprint(self) -> str:
        return self.key_hash[:8]

    @property
    def in_a_match(self) -> bool:
        unfinished = {"match__applied": False, "match__status__in": ["queued", "running"]}
        return self.seats.filter(**unfinished).exists()

    @property
    def data_last_replaced(self) -> datetime | None:
        return self.data_folders.filter(contest=None).values_list("replaced_at", flat=True).first()

    @property
    def online(self) -> bool:
        """Whether it could sit down now. House and hosted bots always can."""
        if self.kind != Bot.Kind.REMOTE:
            return True
        presence = getattr(self, "presence", None)
        return presence is not None and presence.expires_at > timezone.now()


class FormerName(models.Model):
    """It leads to its bot, and no other may take it, until the bot is deleted."""

    bot = models.ForeignKey(Bot, models.CASCADE, related_name="former_names")
    name = models.CharField(max_length=LONGEST_FULL_NAME)
    until = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(Lower("name"), name="former_name_in_any_case")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def held(cls, *names: str) -> models.QuerySet["FormerName"]:
        rows = cls.objects.alias(lowered=Lower("name")).order_by()
        return rows.filter(lowered__in=[name.lower() for name in names], bot__deleted_at=None)


class BotVersion(models.Model):
    """What a match pins. Its code never changes, but may be removed."""

    class Status(models.TextChoices):
        VALIDATING = "validating"
        ACTIVE = "active"
        REJECTED = "rejected"
        RETIRED = "retired"
        # Validated, but uploaded not to go live, and not chosen since.
        READY = "ready"
        # It takes no new match. Its file goes once those that it has are over.
        REMOVED = "removed"

    # Its validation had no result, which is no fault of the bot's.
    NOT_PLAYED = "not-played"

    bot = models.ForeignKey(Bot, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    status = models.CharField(max_length=10, choices=Status, db_index=True)
    # These four are empty for house and remote bots, whose code we do not hold.
    file = models.FileField(blank=True)
    sha256 = models.CharField(max_length=64, blank=True, db_index=True)
    language = models.CharField(max_length=20, blank=True)
    size = models.PositiveBigIntegerField(default=0)
    # What a worker needs for it besides its language: see `workers.hosting.recipes`.
    builder = models.CharField(max_length=20, blank=True)
    # The file that was taken as its entry, and how it is built. Unknown for those of 1.0.0.
    entry = models.TextField(blank=True)
    built = models.TextField(blank=True)
    # What its sender should know of it, though it was taken.
    warnings = models.JSONField(default=list, blank=True)
    # Why it was rejected: an `engines.faults.Cause` or NOT_PLAYED, and then in words and output.
    cause = models.CharField(max_length=20, blank=True)
    log = models.TextField(blank=True)
    # Its owner's, on what changed. It is as private as the source.
    note = models.CharField(max_length=LONGEST_NOTE, blank=True)
    # Unknown for the versions of 1.0.0.
    sent_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("bot", "number", name="version_number")]
        indexes = [
            models.Index(
                fields=["id"],
                condition=models.Q(status="removed") & ~models.Q(file=""),
                name="version_file_to_delete",
            )
        ]

    def __str__(self) -> str:
        return f"{self.bot} v{self.number}"

    @property
    def is_removed(self) -> bool:
        return self.status == BotVersion.Status.REMOVED


class Choice(models.Model):
    """An owner's word that this version should play: an upload, or a roll-back."""

    bot = models.ForeignKey(Bot, models.CASCADE, related_name="choices", db_index=False)
    version = models.ForeignKey(BotVersion, models.CASCADE, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["bot", "-id"], name="choice_by_bot")]

    def __str__(self) -> str:
        return f"choice of {self.version}"


class Presence(models.Model):
    """A remote bot's connection. Its gateway renews the row, so a dead gateway's rows expire."""

    bot = models.OneToOneField(Bot, models.CASCADE, primary_key=True, related_name="presence")
    connection = models.CharField(max_length=64)
    # Where workers reach the gateway that holds the connection.
    gateway = models.CharField(max_length=255)
    # How many matches it offers to play at once: 0 while it drains, and null until it says.
    capacity = models.PositiveIntegerField(null=True, blank=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.bot} at {self.gateway}"


class Gateway(models.Model):
    """A gateway, as it last described itself. A bot is absent only while one would let it in."""

    # Where workers reach it.
    address = models.CharField(max_length=255, primary_key=True)
    accepting_since = models.DateTimeField()
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.address


class WorkerKey(models.Model):
    """What one worker shows in place of the shared token. It stays on record once revoked."""

    name = models.CharField(max_length=LONGEST_NAME, unique=True, validators=[plain_name])
    key_hash = models.CharField(max_length=64, unique=True)
    # If set, it plays this competition's matches and no others.
    competition = models.ForeignKey(
        Competition, models.CASCADE, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True, blank=True)
    # Who has its matches played again, and why: each gets a ruling in that name.
    recalled_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    recall_reason = models.CharField(max_length=500, blank=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("worker", args=[self.name])


class Worker(models.Model):
    """A pool of match players, as it last described itself."""

    name = models.CharField(max_length=200)
    # None if it shows the shared token.
    key = models.ForeignKey(WorkerKey, models.CASCADE, null=True, blank=True, related_name="pools")
    # New at each start. It tells apart workers that share a name.
    instance = models.CharField(max_length=32, blank=True)
    queue = models.CharField(max_length=20)
    # Where its tasks come. Workers that can play the same matches share one: see `fleet.Crew`.
    broker_queue = models.CharField(max_length=60)
    slots = models.PositiveIntegerField()
    # For each game, the versions of its rules that both the worker and the site have.
    rules = models.JSONField(default=dict, blank=True)
    # Language ids, and Python packages, with their versions.
    languages = models.JSONField(default=dict, blank=True)
    packages = models.JSONField(default=dict, blank=True)
    builders = models.JSONField(default=list, blank=True)
    # Why it cannot run uploaded bots, and how to mend that; empty if it can.
    hosting_problem = models.TextField(blank=True)
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint("name", "instance", name="worker_instance")]

    def __str__(self) -> str:
        return self.name
