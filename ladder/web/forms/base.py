from collections.abc import Iterator
from typing import Any, NamedTuple

from django import forms
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError

from engines import game_ids, get_game
from ladder.access import Actor
from ladder.bots.models import Bot


class Section(NamedTuple):
    title: str
    fields: list[Any]
    # Its defaults suit most people, so it starts folded away.
    folded: bool = False


class SiteForm(forms.BaseForm):
    """Shows a service's refusal even when that names a field which this form does not have."""

    layout: list[Section] = []

    def __init__(self, *args: Any, user: Actor | None = None, **kwargs: Any) -> None:
        """Names are looked up among what `user` may see."""
        super().__init__(*args, **kwargs)
        self.user = user or AnonymousUser()

    def full_clean(self) -> None:
        for field in self.fields.values():
            if isinstance(field, BotField):
                field.among = Bot.objects.visible_to(self.user)
        super().full_clean()

    def add_error(self, field: str | None, error: Any) -> None:
        if isinstance(error, ValidationError) and hasattr(error, "error_dict"):
            for name, errors in error.error_dict.items():
                super().add_error(name if name in self.fields else NON_FIELD_ERRORS, errors)
        else:
            super().add_error(field, error)

    def sections(self) -> Iterator[Section]:
        for title, names, folded in self.layout or [Section("", list(self.fields))]:
            if fields := [self[name] for name in names if name in self.fields]:
                yield Section(title, fields, folded and not any(f.errors for f in fields))


def game_choices() -> list[tuple[str, str]]:
    return [(game_id, get_game(game_id).title) for game_id in game_ids()]


def seat_ranges() -> str:
    games = map(get_game, game_ids())
    ranges = (f"{g.title} {g.player_counts[0]} to {g.player_counts[-1]}" for g in games)
    return f"Bots in each match: {', '.join(ranges)}."


class BotField(forms.CharField):
    """A bot, by its name in any case."""

    among = Bot.objects.none()

    def clean(self, value: Any) -> Bot | None:
        name = super().clean(value)
        if not name:
            return None
        bot = self.among.select_related("owner", "team", "active_version").called(name).first()
        if bot is None:
            raise ValidationError(f"There is no bot called {name}.")
        return bot


class Prose(forms.CharField):
    """Browsers send two characters for a line's end, and count one against `maxlength`."""

    widget = forms.Textarea({"rows": 3})

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


def local_time() -> forms.Widget:
    return forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
