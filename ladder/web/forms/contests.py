"""What organisers fill in: ladders, tournaments and rulings."""

from typing import Any

from django import forms

from ladder.access import Actor
from ladder.bots.models import Bot
from ladder.competitions.models import Competition
from ladder.ladders import services as ladders
from ladder.ladders.models import Ladder
from ladder.terms import TERMS
from ladder.tournaments import services as tournaments
from ladder.tournaments.forms import TournamentForm
from ladder.tournaments.models import TIMES, Tournament
from ladder.web.forms.base import (
    BotField,
    Prose,
    Section,
    SiteForm,
    game_choices,
    local_time,
    seat_ranges,
)
from ladder.web.forms.with_terms import ContestedForm

LABELS = {
    "one_per_owner": "One bot per owner at a table",
    "shared_deals": "Play sets on shared deals",
    "max_waiting": "Most matches waiting",
    "advance": "Going through",
    "starts_at": "Start",
    "registration_opens_at": "Registration opens",
    "registration_closes_at": "Registration closes",
    "submissions_close_at": "Submissions close",
    "source_ladder": "Seed from a ladder",
    "source_tournament": "Or from a tournament",
    "qualify_top": "Qualifiers",
}


def _offer_sources_of(competition: Competition | None, fields: dict[str, Any]) -> None:
    for name in fields.keys() & {"source_ladder", "source_tournament"}:
        fields[name].queryset = fields[name].queryset.filter(competition=competition)


class ContestForm(ContestedForm):
    """What the forms of a ladder and of a tournament have in common."""

    slug_help = "Its name in addresses and commands, such as spring-open."

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields, exists = self.fields, self.instance.pk is not None
        longest = self.instance._meta.get_field("description").max_length
        fields["description"] = Prose(max_length=longest, required=False)
        competition = self.instance.competition
        games = [each for each in game_choices() if not competition or each[0] == competition.game]
        fields["game"] = forms.ChoiceField(choices=games, disabled=exists)
        fields["table_size"].help_text = seat_ranges()
        self.initial["table_size"] = self.instance.table_size or 2
        for name in LABELS.keys() & fields.keys():
            fields[name].label = LABELS[name]
        _offer_sources_of(competition, fields)


class LadderForm(ContestForm):
    kinds = forms.MultipleChoiceField(
        label="Admits",
        choices=Bot.Kind.choices,
        initial=Bot.Kind.values,
        widget=forms.CheckboxSelectMultiple,
    )

    layout = [
        Section("The ladder", ["title", "slug", "description"]),
        Section("The game", ["game", "rules_version", "table_size", "options", "shared_deals"]),
        Section("Who plays", ["kinds", "one_per_owner", "paused"]),
        Section("Clock and memory", ["clock", "memory_mb", "data_folders"], folded=True),
        Section(
            "Pace",
            ["matches_per_hour", "idle_matches_per_hour", "max_waiting", "matches_per_bot"],
            folded=True,
        ),
    ]

    def commit(self, user: Actor) -> Ladder:
        if self.instance.pk:
            return ladders.change_ladder(user, self.instance, **self.chosen())
        return ladders.create_ladder(user, competition=self.instance.competition, **self.chosen())

    class Meta:
        model = Ladder
        fields = [
            *("title", "slug", "description", *TERMS, "table_size", "shared_deals"),
            *("kinds", "data_folders", "one_per_owner", "paused", "matches_per_hour"),
            *("idle_matches_per_hour", "max_waiting", "matches_per_bot"),
        ]


class ScheduleForm(ContestForm, TournamentForm):
    layout = [
        Section("The tournament", ["title", "slug", "description"]),
        Section("The game", ["game", "rules_version", "table_size", "options"]),
        Section("Format", ["format", "deals_per_table", "rounds", "advance", "expected_entrants"]),
        Section("When", ["starts_at", "time_zone"]),
        Section("Deadlines and repeats", [*TIMES[:-1], "recurrence"], folded=True),
        Section(
            "Entry and seeding",
            [
                *("kinds", "entries_per_owner", "invitation_only"),
                *("source_ladder", "source_tournament", "qualify_top"),
            ],
            folded=True,
        ),
        Section("Clock and memory", ["clock", "memory_mb", "data_folders"], folded=True),
    ]

    class Meta(TournamentForm.Meta):
        pass

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["format"] = forms.ChoiceField(choices=Tournament.Format.choices)
        self.fields["time_zone"].help_text = "Of the times on this form, such as Europe/Paris."
        for name in TIMES:
            self.fields[name].widget = local_time()
        if not (self.is_bound or self.instance.pk or self.instance.competition):
            self.fields["time_zone"].widget.attrs["data-own-zone"] = True
        if self.instance.started_at or self.instance.is_over:
            for name in self.fields.keys() - {"seen", *tournaments.OPEN_TO_CHANGE_AFTER_THE_DRAW}:
                del self.fields[name]


class EstimateForm(SiteForm, forms.ModelForm):
    """The part of `ScheduleForm` that decides how long a tournament takes."""

    class Meta:
        model = Tournament
        fields = [
            *("game", "format", "table_size", "rounds", "advance", "deals_per_table"),
            *("expected_entrants", "qualify_top", "source_ladder", "source_tournament"),
        ]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _offer_sources_of(self.instance.competition, self.fields)


class ReasonForm(SiteForm, forms.Form):
    reason = forms.CharField(max_length=500)


class DisqualifyForm(ReasonForm):
    bot = BotField()
