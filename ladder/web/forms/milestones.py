"""What hosts and teams fill in for a milestone."""

import re
from datetime import datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils import timezone

from ladder.access import Actor
from ladder.api.errors import blaming
from ladder.bots import house_versions
from ladder.bots.models import Bot, BotVersion
from ladder.competitions import names
from ladder.milestones import scoring, services
from ladder.milestones.models import MOST_GAMES, Milestone
from ladder.rulings.models import LONGEST_REASON
from ladder.tournaments.forms import MomentField
from ladder.tournaments.services import STILL_NOW
from ladder.web.forms.base import Prose, Section, SiteForm, local_time, seat_ranges
from ladder.web.forms.with_terms import ContestedForm

NUMBER = r"\d{1,7}(?:[.,]\d{1,4})?"
TIER = re.compile(
    rf"(?:(?P<opponent>[\w@-]+)\s*:\s*)?(?P<rate>{NUMBER})\s*%\s*[=:]?\s*"
    rf"(?P<points>{NUMBER})\s*(?:points?|pts?)?",
    re.IGNORECASE,
)


class TiersField(Prose):
    """A line for each. It cleans to tiers whose opponents are still names."""

    def __init__(self) -> None:
        help_text = (
            "A line each, such as “50% = 1” and “70% = 2”; or “greedy: 60% = 3” for one opponent. "
            "A team gets the best that it reaches against each opponent. With none, its rate."
        )
        super().__init__(required=False, max_length=2000, help_text=help_text)

    def clean(self, value: Any) -> list[dict[str, Any]]:
        lines = re.split(r"[\n;]|,\s", super().clean(value))
        return [self._tier(line.strip()) for line in lines if line.strip()]

    @staticmethod
    def _tier(line: str) -> dict[str, Any]:
        parts = TIER.fullmatch(line)
        if not parts or (rate := float(parts["rate"].replace(",", "."))) > 100:
            raise ValidationError(f"“{line}” is no tier. Write one as “70% = 2”.")
        points = float(parts["points"].replace(",", "."))
        return {"rate": round(rate / 100, 6), "points": points, "opponent": parts["opponent"]}


class MilestoneForm(ContestedForm):
    slug_help = "Its name in addresses and in the marks, such as week-2."
    also_on = ["opponent_names", "status"]
    description = Prose(max_length=5000, required=False)
    opponents = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple,
        help_text="A team plays each in turn. Versions are pinned; a house bot's, by the rules.",
    )
    tiers = TiersField()
    layout = [
        Section("The milestone", ["title", "slug", "description"]),
        Section("When", ["due_at", "time_zone", "late_hours", "release_when_finished"]),
        Section("Games and points", ["opponents", "games", "practice_games", "tiers"]),
        Section(
            "Terms", ["table_size", "rules_version", "options", "clock", "memory_mb"], folded=True
        ),
    ]

    class Meta:
        model = Milestone
        fields = ["slug", *services.SETTINGS]
        labels = {"late_hours": "Late window, in hours"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields, milestone = self.fields, self.instance
        self.pinned = milestone.rivals if milestone.pk else []
        self.stored_due_at: datetime | None = milestone.due_at
        fields["due_at"] = MomentField(label="Deadline", widget=local_time())
        fields["table_size"].help_text = f"{fields['table_size'].help_text} {seat_ranges()}"
        self.offered = {str(version.pk): version for version in [*self.pinned, *self._active()]}
        choices: Any = fields["opponents"]
        choices.choices = [(pk, str(version)) for pk, version in self.offered.items()]
        self.initial = {
            **self.initial,
            "slug": milestone.own_slug,
            "opponents": [str(version.pk) for version in self.pinned],
            "tiers": "\n".join(map(self._written, scoring.read_tiers(milestone.tiers))),
            "due_at": milestone.due_at and timezone.make_naive(milestone.due_at, milestone.zone),
        }
        if milestone.status != Milestone.Status.OPEN:
            for name in (*services.TERMS, "opponents"):
                del fields[name]

    def _active(self) -> list[BotVersion]:
        theirs = Q(kind=Bot.Kind.HOUSE) | Q(kind=Bot.Kind.HOSTED, team__of_hosts=True)
        bots = Bot.objects.beside(self.instance).filter(theirs, game=self.instance.game)
        active = BotVersion.objects.filter(bot__in=bots, status=BotVersion.Status.ACTIVE)
        newest_first = active.select_related("bot").order_by("-pk")
        return house_versions.under(self.instance.game, self.instance.rules_version, newest_first)

    def _written(self, tier: scoring.Tier) -> str:
        whose = f"{self.pinned[tier.opponent - 1].bot}: " if tier.opponent else ""
        return f"{whose}{tier.rate * 100:g}% = {tier.points:.10g}"

    def clean(self) -> None:
        super().clean()
        typed, tiers = self.cleaned_data, self.cleaned_data.pop("tiers", None)
        ticked = typed.get("opponents")
        self.rivals = (
            [v for pk, v in self.offered.items() if pk in ticked] if ticked else self.pinned
        )
        if len({version.bot_id for version in self.rivals}) < len(self.rivals):
            self.add_error("opponents", "Tick one version of each bot.")
        if self._is_untouched(typed):
            typed["due_at"] = self.stored_due_at
        if tiers is not None:
            with blaming("tiers"):
                typed["tiers"] = [each | {"opponent": self._number(each)} for each in tiers]

    def _is_untouched(self, typed: dict[str, Any]) -> bool:
        """The input shows no seconds, nor which of two like hours is meant."""
        shown = self.initial["due_at"] and self.initial["due_at"].replace(second=0, microsecond=0)
        return bool(shown) and typed.get("due_at") == shown and "time_zone" not in self.changed_data

    def _number(self, tier: dict[str, Any]) -> int | None:
        if not (name := tier["opponent"]):
            return None
        for number, version in enumerate(self.rivals, 1):
            full = version.bot.name.lower()
            if name.lower() in (
                full,
                names.own_part(full),
                full.removeprefix(f"{version.bot.game}-"),
            ):
                return number
        raise ValidationError(f"{name} is not among the opponents.")

    def commit(self, user: Actor) -> Milestone:
        chosen = self.chosen()
        due_at = self.instance.due_at
        if due_at != self.stored_due_at and due_at < timezone.now() - STILL_NOW:
            raise ValidationError(
                {"due_at": "That time has passed: teams would be played at once."}
            )
        if self.instance.pk:
            return services.change(user, self.instance, self.rivals, **chosen)
        return services.create(user, self.instance.competition, self.rivals, **chosen)


class OddsForm(forms.Form):
    """The part of `MilestoneForm` that decides how much is left to luck."""

    games = forms.IntegerField(min_value=1, max_value=MOST_GAMES)
    tiers = TiersField()


class ExtensionForm(SiteForm, forms.Form):
    team = forms.CharField(max_length=100)
    due_at = MomentField(label="New deadline")
    reason = forms.CharField(max_length=LONGEST_REASON, required=False)


class OverrideForm(forms.Form):
    user = forms.CharField(max_length=40, required=False)
    points = forms.FloatField(required=False)
    reason = forms.CharField(max_length=LONGEST_REASON)
