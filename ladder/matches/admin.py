from django.contrib import admin
from django.http import HttpRequest

from ladder.api.admin import ReadOnly, service_action
from ladder.matches import services
from ladder.matches.models import Attempt, Match, Seat


class Seats(ReadOnly, admin.TabularInline):
    model = Seat


class Attempts(ReadOnly, admin.TabularInline):
    model = Attempt
    exclude = ["id", "live"]


@admin.register(Match)
class Matches(ReadOnly, admin.ModelAdmin):
    list_display = ["id", "game", "purpose", "contest", "status", "reason", "created_at"]
    list_filter = ["status", "purpose"]
    list_select_related = ["contest"]
    show_full_result_count = False
    # An organiser may have a bot at the table.
    exclude = ["seed", "replay", "points"]
    inlines = [Seats, Attempts]
    actions = [service_action(services.cancel, "Cancel the chosen matches")]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        # Otherwise `?seed__startswith=` would spell a seed out, a character at a time.
        return not lookup.startswith("seed") and super().lookup_allowed(lookup, value, request)
