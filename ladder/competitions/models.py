"""Whatever changes a competition's people or teams first takes the competition's lock."""

import re
import secrets
from datetime import datetime
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

from ladder import access, times
from ladder.accounts.models import User, plain_name, printable
from ladder.api.errors import blaming
from ladder.api.staleness import Watched
from ladder.competitions.names import LONGEST_COMPETITION
from ladder.terms import TERMS, Terms
from workers.hosting.languages import LANGUAGES

MOST_MEMBERS = 5000
LARGEST_TEAM = 20
LONGEST_TEAM_NAME = 60
LONGEST_PAGE = 50_000
KINDS = ["hosted", "remote"]
# None of them can be misread as another. Twelve make 59 bits, which nobody guesses.
CODE_LETTERS, CODE_LENGTH = "ABCDEFGHJKMNPQRSTUVWXYZ23456789", 12


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


def both_kinds() -> list[str]:
    return list(KINDS)


def counted(default: int, least: int, most: int, help_text: str) -> Any:
    validators = [MinValueValidator(least), MaxValueValidator(most)]
    return models.PositiveIntegerField(default=default, validators=validators, help_text=help_text)


def _among(given: object, known: list[str]) -> list[str]:
    if not isinstance(given, list) or any(each not in known for each in given):
        raise ValidationError(f"Give a list of: {', '.join(known)}.")
    return [each for each in known if each in given]


class Competition(Terms, Watched):
    """Its terms are those of its validations and challenges, and its contests' defaults."""

    class Visibility(models.TextChoices):
        PRIVATE = "private", "Private: only its people know of it"
        PUBLIC = "public", "Public: anyone can read its results"

    class Joining(models.TextChoices):
        CODE = "code", "With its code"
        ROSTER = "roster", "From a roster, or added by a host"
        OPEN = "open", "Anyone who can see it"

    class Replays(models.TextChoices):
        EVERYONE = "everyone", "Everyone who can see the match"
        PLAYERS = "players", "The teams that played, and the staff"

    slug = models.CharField(max_length=LONGEST_COMPETITION, validators=[plain_name])
    title = models.CharField(max_length=120, blank=True, validators=[printable])
    description = models.CharField(
        "front page", max_length=LONGEST_PAGE, blank=True, help_text="In Markdown."
    )
    time_zone = models.CharField(
        max_length=60, default="UTC", help_text="Of its deadlines, such as Europe/Paris."
    )
    visibility = models.CharField(max_length=10, choices=Visibility, default=Visibility.PRIVATE)
    joining = models.CharField(max_length=10, choices=Joining, default=Joining.CODE)
    code = models.CharField(max_length=CODE_LENGTH, default=new_code, unique=True, editable=False)
    team_size = counted(1, 1, LARGEST_TEAM, "The most people in a team.")
    members_choose_teams = models.BooleanField(default=True, help_text="Or else only hosts do.")
    replays = models.CharField(max_length=10, choices=Replays, default=Replays.EVERYONE)
    team_names_only = models.BooleanField(
        default=False, help_text="Only the staff see who is in other teams."
    )
    languages = models.JSONField(
        default=list, blank=True, help_text="Of teams' uploads. With none, all that the site runs."
    )
    kinds = models.JSONField(default=both_kinds, help_text="Of teams' bots: hosted, remote.")
    uploads_per_day = counted(50, 1, 10_000, "For each team.")
    practice_per_day = counted(20, 0, 10_000, "Practice runs and challenges, for each team.")
    share = counted(1, 1, 100, "Of the workers' time, while others want it. The arena has 1.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    archived_at = models.DateTimeField(null=True, blank=True, editable=False)
    # Nobody sees it from then, and the scheduler deletes it.
    erased_at = models.DateTimeField(null=True, blank=True, editable=False)

    objects = access.BySlug["Competition"].as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("slug"),
                name="competition_slug_in_any_case",
                violation_error_message="That slug is taken.",
            )
        ]

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return reverse("competition", args=[self.slug])

    # So that it is a subject for `ladder.access`, like the rows that belong to it.
    @property
    def competition(self) -> Self:
        return self

    @property
    def competition_id(self) -> int:
        return self.pk

    @property
    def heading(self) -> str:
        return self.title or self.slug

    @property
    def shown_code(self) -> str:
        return "-".join(re.findall("....", self.code))

    @property
    def usual_terms(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in TERMS}

    @property
    def hosts_team(self) -> "Team":
        return self.teams.get(of_hosts=True)

    def clean(self) -> None:
        super().clean()
        with blaming("time_zone"):
            self.time_zone = times.find_zone(self.time_zone).key
        with blaming("languages"):
            self.languages = _among(self.languages, list(LANGUAGES))
        with blaming("kinds"):
            self.kinds = _among(self.kinds, KINDS)


def team_key(name: str) -> str:
    return " ".join(name.casefold().split())


class TeamQuerySet(models.QuerySet["Team"]):
    def competing(self) -> Self:
        return self.filter(of_hosts=False)

    def with_members(self) -> Self:
        people = Participant.objects.select_related("user")
        return self.prefetch_related(models.Prefetch("members", people))


class Team(Watched):
    """It owns bots as a user does in the arena. Every member is in one, if only a team of one."""

    HOSTS = "hosts"
    # The name of a team of one that nobody has named.
    SOLO = re.compile(r"solo-\d+")

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="teams")
    name = models.CharField(max_length=LONGEST_TEAM_NAME, validators=[printable])
    # Its name as it is compared: see `team_key`.
    key = models.TextField(editable=False)
    # The key that the last roster knew it by, which outlasts a change of name.
    roster_key = models.TextField(blank=True, editable=False)
    # The hosts' team owns the reference bots, and has no members.
    of_hosts = models.BooleanField(default=False)
    # Off while nobody is in it. It keeps its bots, which do not play meanwhile.
    is_active = models.BooleanField(default=True)
    invited: Any = models.ManyToManyField("Participant", related_name="invitations", blank=True)

    objects = TeamQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("competition", "key", name="team_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("team", args=[self.competition.slug, self.pk])

    @property
    def team_id(self) -> int:
        return self.pk

    @property
    def is_unnamed(self) -> bool:
        return bool(self.SOLO.fullmatch(self.key))

    @property
    def line_up(self) -> str:
        return ", ".join(sorted(member.user.username for member in self.members.all()))


class ParticipantQuerySet(models.QuerySet["Participant"]):
    def present(self) -> Self:
        return self.filter(left_at=None)

    def members(self) -> Self:
        return self.present().filter(role=Participant.Role.MEMBER)

    def staff(self) -> Self:
        return self.present().exclude(role=Participant.Role.MEMBER)

    def called(self, name: str) -> Self:
        return self.filter(user__username__iexact=name)


class Participant(models.Model):
    """A user's part in a competition. It outlasts their leaving, as their marks do."""

    class Role(models.TextChoices):
        MEMBER = "member"
        ASSISTANT = "assistant"
        HOST = "host"

    class Mail(models.TextChoices):
        DUE = "due"
        SENT = "sent"
        FAILED = "failed"

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="participants")
    user = models.ForeignKey(User, models.CASCADE, related_name="participations")
    role = models.CharField(max_length=10, choices=Role, default=Role.MEMBER)
    team = models.ForeignKey(Team, models.SET_NULL, null=True, blank=True, related_name="members")
    # As the roster has them. Only the staff see these.
    name = models.CharField(max_length=200, blank=True)
    email = models.EmailField(blank=True)
    student_id = models.CharField(max_length=60, blank=True)
    on_roster = models.BooleanField(default=False)
    # Whether this competition's roster made their account.
    is_newcomer = models.BooleanField(default=False)
    welcome_mail = models.CharField(max_length=10, choices=Mail, blank=True)
    joined_at = models.DateTimeField(default=timezone.now)
    left_at = models.DateTimeField(null=True, blank=True)
    # Whether a host took them out, which they cannot undo by joining again.
    was_removed = models.BooleanField(default=False)

    objects = ParticipantQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("competition", "user", name="one_part_each")]
        indexes = [models.Index(fields=["id"], condition=Q(welcome_mail="due"), name="mail_due")]

    def __str__(self) -> str:
        return self.user.username


def spans(moment: datetime | models.F | models.OuterRef) -> Q:
    """Of memberships."""
    return Q(since__lte=moment) & (Q(until=None) | Q(until__gt=moment))


class Membership(models.Model):
    """One spell in one team. Marks follow these."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="memberships")
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships")
    since = models.DateTimeField()
    until = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.participant} in {self.team}"


class Practice(models.Model):
    """One of a team's practice runs or challenges, kept for a day to be counted."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="practices")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"practice of {self.team}"


class LogLine(models.Model):
    """Something that one of the staff did."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="log")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.text
