"""What hosts fill in about a competition and its people."""

import re
from typing import Any

from django import forms
from django.contrib.auth.forms import SetPasswordForm

from ladder import access
from ladder.access import Act, Actor
from ladder.api.limits import ROSTER_MB
from ladder.competitions import services
from ladder.competitions.models import (
    KINDS,
    LARGEST_TEAM,
    LONGEST_PAGE,
    LONGEST_TEAM_NAME,
    Competition,
    Participant,
)
from ladder.competitions.names import LONGEST_COMPETITION
from ladder.hosts.lifecycle import MOST_DAYS
from ladder.web.forms.base import Prose, Section, SiteForm, game_choices
from ladder.web.forms.with_terms import TermsForm
from workers.hosting.languages import LANGUAGES


class CompetitionForm(TermsForm):
    slug_help = "Its name in addresses and commands, such as ai-2030."
    description = Prose(
        label="Front page",
        max_length=LONGEST_PAGE,
        required=False,
        help_text="In Markdown.",
        widget=forms.Textarea({"rows": 8}),
    )
    languages = forms.MultipleChoiceField(
        choices=[(name, language.title) for name, language in LANGUAGES.items()],
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked, all that the site runs.",
    )
    kinds = forms.MultipleChoiceField(
        label="Kinds of bot",
        choices=[(kind, kind.capitalize()) for kind in KINDS],
        widget=forms.CheckboxSelectMultiple,
        help_text="Milestones play only hosted bots.",
    )
    layout = [
        Section("The competition", ["title", "slug", "time_zone", "description"]),
        Section("The game", ["game", "rules_version", "options"]),
        Section("People", ["visibility", "joining", "team_size", "members_choose_teams"]),
        Section("Privacy", ["replays", "team_names_only"]),
        Section(
            "Limits",
            [
                *("languages", "kinds", "clock", "memory_mb"),
                *("uploads_per_day", "practice_per_day", "share"),
            ],
            folded=True,
        ),
    ]

    class Meta:
        model = Competition
        fields = ["slug", *services.SETTINGS, "share"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields, exists = self.fields, self.instance.pk is not None
        fields["game"] = forms.ChoiceField(choices=game_choices, disabled=exists)
        if not (exists or self.is_bound):
            fields["time_zone"].widget.attrs["data-own-zone"] = True
        if not access.may(self.user, Act.SHARE_WORKERS):
            del fields["share"]

    def commit(self, user: Actor) -> Competition:
        if self.instance.pk:
            return services.change(user, self.instance, **self.chosen())
        return services.create(user, **self.chosen())


class CodeForm(SiteForm, forms.Form):
    code = forms.CharField(max_length=100, help_text="As your host gave it.")


class PersonForm(forms.Form):
    user = forms.CharField(max_length=40)
    role = forms.ChoiceField(choices=Participant.Role.choices)


class TeamForm(SiteForm, forms.Form):
    name = forms.CharField(max_length=LONGEST_TEAM_NAME)
    members = forms.CharField(
        max_length=42 * LARGEST_TEAM,
        required=False,
        help_text="Their names on this site, with commas between them.",
    )

    def clean_members(self) -> list[str]:
        return re.findall(r"[^\s,;]+", self.cleaned_data["members"])


class RosterForm(SiteForm, forms.Form):
    file = forms.FileField(
        label="Roster",
        allow_empty_file=True,
        widget=forms.FileInput({"data-most-mb": ROSTER_MB}),
        help_text="A CSV with name, email, student id and team. Other columns are ignored.",
    )
    keep_others = forms.BooleanField(
        required=False, label="Keep those whom an earlier roster had, and this one lacks"
    )


class WelcomeForm(SiteForm, SetPasswordForm):
    def __init__(self, person: Any, *args: Any) -> None:
        super().__init__(person, *args, user=person)


class CopyForm(SiteForm, forms.Form):
    slug = forms.CharField(max_length=LONGEST_COMPETITION)
    title = forms.CharField(max_length=120, required=False)
    days_later = forms.IntegerField(
        min_value=0,
        max_value=MOST_DAYS,
        initial=364,
        help_text="How far every deadline moves. 364 keeps the days of the week.",
    )
