"""What ladders and tournaments have in common."""

from typing import ClassVar

from django.core.exceptions import ValidationError
from django.db import IntegrityError, models

from ladder.accounts.models import plain_name
from ladder.api.staleness import Watched
from ladder.bots.models import Bot
from ladder.matches.models import Contest, Match, MatchQuerySet
from ladder.terms import Terms


def every_kind() -> list[str]:
    return list(Bot.Kind.values)


class ContestTerms(Terms, Watched):
    KIND: ClassVar[Contest.Kind]

    contest = models.OneToOneField(Contest, models.PROTECT, editable=False, related_name="+")
    slug = models.CharField(max_length=80, unique=True, validators=[plain_name])
    kinds = models.JSONField(
        default=every_kind, help_text="The kinds of bot it admits: house, hosted, remote."
    )

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return Contest(kind=self.KIND, slug=self.slug).get_absolute_url()

    @property
    def matches(self) -> MatchQuerySet:
        return Match.objects.filter(contest=self.contest_id)

    def clean(self) -> None:
        super().clean()
        if not isinstance(self.kinds, list) or any(k not in Bot.Kind.values for k in self.kinds):
            raise ValidationError({"kinds": f"Give a list of: {', '.join(Bot.Kind.values)}."})
        self.kinds = [kind for kind in Bot.Kind.values if kind in self.kinds]

    def why_not_admitted(self, bot: Bot) -> str:
        """Empty if a bot of its game and kind may take part."""
        if bot.deleted_at:
            return f"{bot} is deleted."
        if bot.game != self.game:
            return f"{bot} plays {bot.game}, and {self} is for {self.game}."
        if bot.kind not in self.kinds:
            return f"{self} does not admit {bot.kind} bots, such as {bot}."
        return ""

    def save_new(self) -> None:
        """Call it in a transaction."""
        self.contest = Contest.objects.create(kind=self.KIND, slug=self.slug)
        try:
            self.save()
        except IntegrityError:
            raise ValidationError({"slug": f"Another {self.KIND} has that slug."}) from None
