"""What ladders and tournaments have in common."""

from typing import ClassVar, Self

from django.core.exceptions import ValidationError
from django.db import IntegrityError, models

from ladder.accounts.models import plain_name
from ladder.matches.models import Contest, Match, MatchQuerySet
from ladder.matches.terms import Terms


class ContestTerms(Terms):
    KIND: ClassVar[Contest.Kind]

    contest = models.OneToOneField(Contest, models.PROTECT, editable=False, related_name="+")
    slug = models.CharField(max_length=80, unique=True, validators=[plain_name])

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return Contest(kind=self.KIND, slug=self.slug).get_absolute_url()

    @property
    def matches(self) -> MatchQuerySet:
        return Match.objects.filter(contest=self.contest_id)

    def locked(self) -> Self:
        """A fresh copy, which no other transaction can lock until this one ends."""
        return type(self)._base_manager.select_for_update(no_key=True).get(pk=self.pk)

    def save_new(self) -> None:
        """Call it in a transaction."""
        self.contest = Contest.objects.create(kind=self.KIND, slug=self.slug)
        try:
            self.save()
        except IntegrityError:
            raise ValidationError({"slug": f"Another {self.KIND} has that slug."}) from None
