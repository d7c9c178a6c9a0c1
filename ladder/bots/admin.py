from django.contrib import admin

from ladder.api.admin import ReadOnly, service_action
from ladder.bots import services
from ladder.bots.models import BotVersion, Worker


class Bots(ReadOnly, admin.ModelAdmin):
    """`ladder.rulings` adds the actions, and registers it."""

    list_display = ["name", "owner", "game", "kind", "benched"]
    list_filter = ["game", "kind"]
    list_select_related = ["owner"]
    search_fields = ["name", "owner__username"]
    exclude = ["key_hash"]


@admin.register(BotVersion)
class Versions(ReadOnly, admin.ModelAdmin):
    list_display = ["bot", "number", "status", "language", "size", "created_at"]
    list_filter = ["status", "language"]
    search_fields = ["bot__name"]
    exclude = ["file"]
    actions = [service_action(services.roll_back, "Roll back to the chosen versions")]


@admin.register(Worker)
class Workers(ReadOnly, admin.ModelAdmin):
    list_display = ["name", "queue", "slots", "seen_at", "hosting_problem"]
