from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from ladder.accounts.models import User
from ladder.api.admin import ReadOnly, SavedByServices, WithReason, ruling_action, service_action
from ladder.api.staleness import WatchedForm
from ladder.ladders import rulings, services
from ladder.ladders.models import Entry, Ladder, LedgerLine, Season


def _season_step(step: Callable[[User, Ladder], Season], description: str) -> Any:
    """It is refused unless the chosen season is its ladder's latest."""

    @wraps(step)
    def on_season(user: User, season: Season) -> None:
        season.ladder.seen = {"latest_season": season.described}
        step(user, season.ladder)

    return service_action(on_season, description)


def void_match(user: User, line: LedgerLine, reason: str) -> None:
    rulings.void_match(user, line.season.ladder, line.match, reason)


@admin.register(Ladder)
class Ladders(SavedByServices):
    form = WatchedForm
    list_display = ["slug", "game", "table_size", "season", "paused", "matches_per_hour"]
    list_filter = ["game"]

    def save_model(self, request: HttpRequest, obj: Ladder, form: Any, change: bool) -> None:
        if change:
            services.change_ladder(request.user, obj, **form.chosen())
        else:
            obj.pk = services.create_ladder(request.user, **form.chosen()).pk


@admin.register(Season)
class Seasons(ReadOnly, admin.ModelAdmin):
    list_display = ["ladder", "number", "status", "rated_matches", "opened_at", "closed_at"]
    list_filter = ["status", "ladder"]
    actions = [
        _season_step(services.freeze_season, "Freeze submissions"),
        _season_step(services.close_season, "Close the season"),
        _season_step(services.open_season, "Open the season after this one"),
        service_action(rulings.rebuild, "Rebuild the ratings from the ledger"),
    ]


@admin.register(Entry)
class Entries(ReadOnly, admin.ModelAdmin):
    list_display = ["bot", "season", "status", "elo", "games", "forfeits"]
    list_filter = ["status", "season__ladder", "season__status"]
    list_select_related = ["bot", "season__ladder"]
    search_fields = ["bot__name", "bot__owner__username"]
    action_form = WithReason
    actions = [
        service_action(services.withdraw, "Withdraw the chosen bots"),
        ruling_action(rulings.disqualify, "Disqualify the chosen bots"),
    ]


@admin.register(LedgerLine)
class Ledger(ReadOnly, admin.ModelAdmin):
    list_display = ["match", "seat", "version", "place", "elo_before", "elo_after", "void"]
    list_filter = ["season__ladder"]
    list_select_related = ["match", "version__bot"]
    search_fields = ["match__id__exact"]
    search_help_text = "A match's number."
    show_full_result_count = False
    action_form = WithReason
    actions = [ruling_action(void_match, "Void the matches of the chosen lines")]
