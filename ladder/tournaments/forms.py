from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.dateparse import parse_datetime

from ladder import times
from ladder.access import Actor
from ladder.api.errors import blaming
from ladder.api.staleness import WatchedForm
from ladder.bots.models import Bot
from ladder.tournaments import draw, editions, services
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


FIELDS = ["slug", *editions.SETTINGS, "source_ladder", "source_tournament", *TIMES]


class TournamentForm(WatchedForm):
    """Creates or changes a tournament through the services, with times in its own zone."""

    also_on = ["stage"]

    kinds = forms.MultipleChoiceField(
        label="Admits",
        choices=Bot.Kind.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked, all. No deadline binds a remote bot's code.",
    )

    class Meta:
        model = Tournament
        fields = FIELDS

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._stored = {name: getattr(self.instance, name) for name in (*TIMES, "time_zone")}
        for name in set(TIMES).intersection(self.fields):
            field = self.fields[name]
            self.fields[name] = MomentField(required=field.required, help_text=field.help_text)
            if moment := getattr(self.instance, name):
                self.initial[name] = timezone.make_naive(moment, self.instance.zone)

    def clean_kinds(self) -> list[str]:
        return self.cleaned_data["kinds"] or Bot.Kind.values

    def clean(self) -> None:
        super().clean()
        typed, stored = self.cleaned_data, self._stored
        if not self.instance.pk or "time_zone" not in typed:
            return
        with blaming("time_zone"):
            zone, old_zone = times.find_zone(typed["time_zone"]), ZoneInfo(stored["time_zone"])
        for name in TIMES:
            shown = stored[name] and timezone.make_naive(stored[name], old_zone)
            if not shown or typed.get(name) not in (shown, shown.replace(second=0, microsecond=0)):
                continue
            if zone == old_zone:
                # The input shows no seconds, nor which of two like hours is meant.
                typed[name] = stored[name]
            elif typed[name].replace(tzinfo=zone) < timezone.now() < stored[name]:
                same = stored[name].astimezone(zone)
                self.add_error(
                    name,
                    f"With the zone changed from {old_zone} to {zone}, {shown:%H:%M} on that day "
                    f"has passed. The same moment there is {same:%d %b, %H:%M}.",
                )

    def full_clean(self) -> None:
        super().full_clean()
        if self.is_bound and not self.errors:
            try:
                if self.instance.pk:
                    services.check_entrants_still_fit(self.instance)
                    if self.instance.starts_at != self._stored["starts_at"]:
                        services.check_start(self.instance, draw.entered_bots(self.instance))
                else:
                    services.check_new(self.instance, bots=[])
            except ValidationError as refusal:
                self.add_error(None, refusal)

    def commit(self, user: Actor) -> Tournament:
        """Use this in place of `save`."""
        chosen = self.chosen()
        if self.instance.pk:
            if any(name in self.data for name in set(FIELDS) - services.FIXED - chosen.keys()):
                # Only a page from before the draw has those fields.
                self.instance.seen = {**self.instance.seen, "stage": Tournament.UNDRAWN}
            return services.change_tournament(user, self.instance, **chosen)
        return services.create_tournament(user, competition=self.instance.competition, **chosen)
