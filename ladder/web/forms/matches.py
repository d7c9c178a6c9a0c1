from typing import Any

from django import forms

from ladder.matches.models import Contest, Match
from ladder.web.forms.base import BotField, SiteForm, game_choices


class MatchFilterForm(SiteForm, forms.Form):
    bot = BotField(required=False)
    game = forms.ChoiceField(choices=lambda: [("", "Any"), *game_choices()], required=False)
    status = forms.ChoiceField(choices=[("", "Any"), *Match.Status.choices], required=False)
    purpose = forms.ChoiceField(
        label="Kind", choices=[("", "Any"), *Match.Purpose.choices], required=False
    )
    ladder = forms.CharField(max_length=80, required=False)
    tournament = forms.CharField(max_length=80, required=False)
    forfeited = forms.BooleanField(label="Only the bot's forfeits", required=False)
    before = forms.IntegerField(min_value=1, max_value=2**63 - 1, required=False)

    def clean(self) -> None:
        given = self.cleaned_data
        kinds = {name for name in ("ladder", "tournament") if given.get(name)}
        if len(kinds | {given.get("purpose")} - {"", None}) > 1:
            raise forms.ValidationError("A match is of one kind. Clear one of these filters.")
        if given.get("forfeited") and not given.get("bot") and "bot" not in self.errors:
            self.add_error("bot", "Name the bot whose forfeits you want.")

    def filters(self) -> dict[str, Any]:
        """As `match_page` takes them."""
        given = {name: value for name, value in self.cleaned_data.items() if value}
        for kind in Contest.Kind:
            if slug := given.pop(kind, None):
                found = Contest.objects.visible_to(self.user).filter(kind=kind).called(slug)
                given["contest"] = found.values_list("pk", flat=True).first() or 0
        return given
