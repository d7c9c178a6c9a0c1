"""What the forms of competitions, ladders, tournaments and milestones have in common."""

from typing import Any, ClassVar

from ladder.api.staleness import WatchedForm
from ladder.competitions import names
from ladder.matches.models import LONGEST_SLUG
from ladder.web.forms.base import SiteForm
from ladder.web.forms.terms import ClockField, OptionsField, RulesField


class TermsForm(SiteForm, WatchedForm):
    """Of a row that has a slug, which cannot change, and the terms of its matches."""

    slug_help: ClassVar[str]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields, game = self.fields, self.instance.game or None
        fields["slug"].disabled = self.instance.pk is not None
        fields["slug"].help_text = self.slug_help
        fields["rules_version"] = RulesField(game)
        fields["options"] = OptionsField(game)
        fields["clock"] = ClockField()
        fields["memory_mb"].label = "Memory in MB"


class ContestedForm(TermsForm):
    """Of one that may be in a competition, whose slug then ends its own."""

    def clean_slug(self) -> str:
        return names.qualified(self.cleaned_data["slug"], self.instance.competition, LONGEST_SLUG)
