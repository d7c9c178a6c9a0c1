"""What ladders, tournaments and milestones have in common."""

from datetime import datetime
from typing import Any, ClassVar, Self
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.db import IntegrityError, models

from ladder import access
from ladder.access import Act, Actor
from ladder.api.errors import blaming
from ladder.api.staleness import Watched
from ladder.bots.models import Bot
from ladder.competitions import names
from ladder.competitions.models import Competition
from ladder.matches.models import LONGEST_FULL_SLUG, LONGEST_SLUG, Contest, Match, MatchQuerySet
from ladder.terms import Terms


def every_kind() -> list[str]:
    return list(Bot.Kind.values)


class Contested(Terms, Watched):
    """A ladder, a tournament or a milestone."""

    KIND: ClassVar[Contest.Kind]

    contest = models.OneToOneField(Contest, models.PROTECT, editable=False, related_name="+")
    competition = models.ForeignKey(
        Competition, models.PROTECT, null=True, blank=True, editable=False, related_name="+"
    )
    slug = models.CharField(max_length=LONGEST_FULL_SLUG, unique=True, validators=[names.full_name])

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return Contest(kind=self.KIND, slug=self.slug).get_absolute_url()

    @classmethod
    def draft(cls, slug: str = "", competition: Competition | None = None, **fields: Any) -> Self:
        """A new one, unsaved. In a competition, it has that one's terms where it gives none."""
        if competition:
            clock = competition.clock | (fields.get("clock") or {})
            fields = competition.usual_terms | fields | {"clock": clock}
        with blaming("slug"):
            slug = slug and names.qualified(slug, competition, LONGEST_SLUG)
        return cls(slug=slug, competition=competition, **fields)

    @property
    def data(self) -> str:
        """The `data` of its matches."""
        return ""

    @property
    def matches(self) -> MatchQuerySet:
        return Match.objects.filter(contest=self.contest_id)

    def clean(self) -> None:
        super().clean()
        if self.competition and self.game != self.competition.game:
            raise ValidationError({"game": f"{self.competition} is for {self.competition.game}."})

    def save_new(self) -> None:
        """Call it in a transaction."""
        self.contest = Contest.objects.create(
            kind=self.KIND, slug=self.slug, competition=self.competition
        )
        try:
            self.save()
        except IntegrityError:
            raise ValidationError({"slug": f"Another {self.KIND} has that slug."}) from None


class HasDeadline(Contested):
    """One that plays the versions which were chosen by a certain time."""

    time_zone = models.CharField(
        max_length=60, default="UTC", help_text="For its times that have no offset."
    )

    class Meta:
        abstract = True

    @classmethod
    def draft(cls, slug: str = "", competition: Competition | None = None, **fields: Any) -> Self:
        zone = {"time_zone": competition.time_zone} if competition else {}
        return super().draft(slug, competition, **zone | fields)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def upload_deadline(self) -> datetime:
        raise NotImplementedError


class ContestTerms(Contested):
    """One that bots enter: a ladder or a tournament."""

    kinds = models.JSONField(
        default=every_kind, help_text="The kinds of bot it admits: house, hosted, remote."
    )
    data_folders = models.BooleanField(
        default=False,
        help_text="Hosted bots get their data folders, and are told whom they play. "
        "A ladder keeps what they write there, and a tournament does not.",
    )

    class Meta:
        abstract = True

    def clean(self) -> None:
        super().clean()
        if not isinstance(self.kinds, list) or any(k not in Bot.Kind.values for k in self.kinds):
            raise ValidationError({"kinds": f"Give a list of: {', '.join(Bot.Kind.values)}."})
        self.kinds = [kind for kind in Bot.Kind.values if kind in self.kinds]

    @property
    def keeps_data(self) -> bool:
        """Not where matches share deals, which a bot must not carry from one to the next."""
        return False

    @property
    def data(self) -> str:
        allowed = Match.Data.WRITE if self.keeps_data else Match.Data.READ
        return allowed if self.data_folders else ""

    def why_not_admitted(self, bot: Bot) -> str:
        """Empty if a bot of its game and kind may take part."""
        if bot.deleted_at:
            return f"{bot} is deleted."
        if bot.kind != Bot.Kind.HOUSE and bot.competition_id != self.competition_id:
            homes = [each.competition or "the arena" for each in (bot, self)]
            return f"{bot} belongs to {homes[0]}, and {self} to {homes[1]}."
        if bot.game != self.game:
            return f"{bot} plays {bot.game}, and {self} is for {self.game}."
        if bot.kind not in self.kinds:
            return f"{self} does not admit {bot.kind} bots, such as {bot}."
        return ""

    def require_say_over(self, user: Actor, bot: Bot) -> None:
        """To enter it here, or withdraw it. A host has that over the house's bots too."""
        if not access.may(user, Act.RUN_CONTESTS, self):
            access.require(user, Act.ENTER, bot)
        access.require(user, Act.JOIN, self)
