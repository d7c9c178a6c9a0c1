from datetime import datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.dateparse import parse_datetime

from ladder.access import Actor
from ladder.bots.models import Bot
from ladder.tournaments import editions, services
from ladder.tournaments.models import TIMES, Tournament


class MomentField(forms.DateTimeField):
    """Leaves a time with no offset as it is, for the model to read in the tournament's zone."""

    def to_python(self, value: Any) -> datetime | None:
        if value in self.empty_values or isinstance(value, datetime):
            return value or None
        try:
            if moment := parse_datetime(value.strip()):
                return moment
        except ValueError:
            pass
        raise ValidationError("Give a date and a time, such as 2030-05-17 19:00.")


class TournamentForm(forms.ModelForm):
    """Creates or changes a tournament through the services, with times in its own zone."""

    kinds = forms.MultipleChoiceField(
        label="Admits",
        choices=Bot.Kind.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked, all. No deadline binds a remote bot's code.",
    )

    class Meta:
        model = Tournament
        fields = ["slug", *editions.SETTINGS, "source_ladder", "source_tournament", *TIMES]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in set(TIMES).intersection(self.fields):
            field = self.fields[name]
            self.fields[name] = MomentField(required=field.required, help_text=field.help_text)
            if moment := getattr(self.instance, name):
                self.initial[name] = timezone.make_naive(moment, self.instance.zone)

    def clean_kinds(self) -> list[str]:
        return self.cleaned_data["kinds"] or Bot.Kind.values

    def full_clean(self) -> None:
        super().full_clean()
        if self.is_bound and not self.errors:
            try:
                if self.instance.pk:
                    services.check_entrants_still_fit(self.instance)
                else:
                    services.check_new(self.instance, bots=[])
            except ValidationError as refusal:
                self.add_error(None, refusal)

    def commit(self, user: Actor) -> Tournament:
        """Use this in place of `save`."""
        chosen = {name: getattr(self.instance, name) for name in self.fields}
        if self.instance.pk:
            return services.change_tournament(user, self.instance, **chosen)
        return services.create_tournament(user, **chosen)
