from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from ladder.accounts.models import User
from ladder.api.admin import ReadOnly, SavedByServices, WithReason, ruling_action, service_action
from ladder.tournaments import rulings, services
from ladder.tournaments.estimates import estimate
from ladder.tournaments.forms import TournamentForm
from ladder.tournaments.models import Entry, Fixture, Table, TableSeat, Tournament


@admin.register(Tournament)
class Tournaments(SavedByServices):
    form = TournamentForm
    list_display = ["slug", "game", "format", "table_size", "starts_at", "status", "note"]
    list_filter = ["status", "game", "format"]
    actions = [
        service_action(services.pause, "Pause"),
        service_action(services.resume, "Resume, playing again the matches that have no result"),
        service_action(services.cancel, "Cancel"),
    ]

    @admin.display(description="Estimate")
    def estimated(self, tournament: Tournament) -> str:
        guess = estimate(tournament)
        return (
            f"{guess.matches} matches in {guess.rounds} rounds for {guess.entrants} entrants, "
            f"about {max(round(guess.seconds / 60), 1)} min"
        )

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        if obj is None:
            return []
        fixed = sorted(services.FIXED)
        if obj.started_at or obj.is_over:
            still_open = services.OPEN_TO_CHANGE_AFTER_THE_DRAW
            fixed = [name for name in TournamentForm.Meta.fields if name not in still_open]
        return ["status", "note", "estimated", *fixed]

    def save_model(self, request: HttpRequest, obj: Tournament, form: Any, change: bool) -> None:
        obj.pk = form.commit(request.user).pk


@admin.register(Entry)
class Entries(ReadOnly, admin.ModelAdmin):
    list_display = ["bot", "tournament", "status", "seeding", "version"]
    list_filter = ["status", "tournament__status"]
    list_select_related = ["bot", "tournament", "version__bot"]
    search_fields = ["bot__name", "bot__owner__username", "tournament__slug"]
    fields = ["tournament", "bot"]
    action_form = WithReason
    actions = [
        service_action(services.withdraw, "Withdraw the chosen bots"),
        ruling_action(rulings.disqualify, "Disqualify the chosen bots"),
    ]

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def get_form(self, request: Any, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        class EntryForm(forms.ModelForm):
            def clean(self) -> None:
                if not self.errors:
                    try:
                        services.check_entry(request.user, **self.cleaned_data)
                    except ValidationError as refusal:
                        self.add_error(None, refusal)

        return super().get_form(request, obj, change, form=EntryForm, **kwargs)

    def save_model(self, request: Any, obj: Entry, form: Any, change: bool) -> None:
        obj.pk = services.enter(request.user, obj.tournament, obj.bot).pk


class TableSeats(ReadOnly, admin.TabularInline):
    model = TableSeat


class TableFixtures(ReadOnly, admin.TabularInline):
    model = Fixture


@admin.register(Table)
class Tables(ReadOnly, admin.ModelAdmin):
    list_display = ["__str__", "status", "bracket", "walkover"]
    list_filter = ["status"]
    list_select_related = ["round__tournament"]
    search_fields = ["round__tournament__slug"]
    inlines = [TableSeats, TableFixtures]


def play_again(user: User, fixture: Fixture, reason: str) -> None:
    rulings.play_again(user, fixture.table.round.tournament, fixture.match_id, reason)


@admin.register(Fixture)
class Fixtures(ReadOnly, admin.ModelAdmin):
    list_display = ["match", "table", "match__status", "deal", "tie_break", "match__annulled"]
    list_filter = ["match__status", "match__annulled"]
    list_select_related = ["match", "table__round__tournament"]
    search_fields = ["table__round__tournament__slug", "match__id__exact"]
    search_help_text = "A tournament's slug, or a match's number."
    action_form = WithReason
    actions = [ruling_action(play_again, "Play the chosen matches again")]
