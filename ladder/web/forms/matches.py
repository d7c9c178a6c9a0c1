from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.html import format_html_join
from django.utils.http import urlencode
from django.utils.safestring import SafeString

from ladder.access import Actor
from ladder.ladders.models import Ladder
from ladder.matches.filters import (
    MOST_REPEATS,
    ChoiceFilter,
    FiltersFromAMatch,
    MatchFilters,
    NumberFilter,
)
from ladder.matches.models import Contest
from ladder.tournaments.models import Tournament
from ladder.web.forms.base import game_choices

CONTESTS: dict[str, type[Ladder | Tournament]] = {"ladder": Ladder, "tournament": Tournament}
# The datalist that offers names to each of these fields.
NAMES = {"opponent": "bots"} | {
    name: f"{name}s" for name in ("bot", "ladder", "tournament", "competition")
}


# These show only when a link has set them. Result offers forfeits too.
SET_BY_LINKS = {"forfeited", "milestone"}


class Repeated(forms.Widget):
    """A control for each value, so that sending the form again drops none of them."""

    def __init__(self, control: forms.Widget) -> None:
        super().__init__()
        self.control = control

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return data.getlist(name)

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        first, *others = value[:MOST_REPEATS] or [""]
        controls = [self.control.render(name, first, attrs, renderer)]
        for number, other in enumerate(others, 2):
            own = {"id": f"{attrs['id']}_{number}", "aria-label": f"{name} {number}"}
            controls.append(self.control.render(name, other, attrs | own, renderer))
        return format_html_join("", "{}", zip(controls))


class MatchFilterForm(FiltersFromAMatch):
    def __init__(self, query: QueryDict, user: Actor) -> None:
        super().__init__(query, user)
        self.fields["purpose"].label = "Kind"
        for name in MatchFilters.base_fields:
            self.fields[name].widget = Repeated(self._control(name))
            self.fields[name].help_text = ""

    def _control(self, name: str) -> forms.Widget:
        field = self.fields[name]
        if name in NAMES:
            return forms.TextInput({"list": NAMES[name], "autocomplete": "off"})
        if name == "game":
            return forms.Select(choices=[("", "Any"), *game_choices()])
        if isinstance(field, ChoiceFilter):
            choices = [(choice, choice.capitalize()) for choice in field.choices]
            return forms.Select(choices=[("", "Any"), *choices])
        return forms.TextInput({"inputmode": "numeric"} if isinstance(field, NumberFilter) else {})

    def shown(self) -> list[forms.BoundField]:
        filters = (self[name] for name in MatchFilters.base_fields)
        return [field for field in filters if field.name not in SET_BY_LINKS or field.value()]

    def for_the_api(self) -> str:
        """The same query, with slugs where it has titles."""
        given = self.given()
        for kind in CONTESTS.keys() & given.keys():
            given[kind] = [str(self.contest_called(kind, name) or name) for name in given[kind]]
        if before := self.cleaned_data["before"]:
            given["before"] = [before]
        return urlencode(given, doseq=True)

    def contest_called(self, kind: str, name: str) -> Contest | None:
        """By its slug, or else by the title that pages show."""
        if (contest := super().contest_called(kind, name)) or kind not in CONTESTS:
            return contest
        # Compared here, as SQLite knows the cases of ASCII letters only.
        titles = CONTESTS[kind].objects.visible_to(self.user).values_list("slug", "title")
        slugs = sorted(slug for slug, title in titles if title.casefold() == name.casefold())
        if len(slugs) > 1:
            choices = ", ".join(slugs)
            raise ValidationError({kind: f"Several are called {name}. Give one of: {choices}."})
        return super().contest_called(kind, slugs[0]) if slugs else None
