from django.contrib import admin

from ladder.access import Actor
from ladder.api.admin import ReadOnly, service_action
from ladder.bots import services
from ladder.bots.models import Bot, BotVersion, Worker


def bench(user: Actor, bot: Bot) -> None:
    services.bench(bot, "An organiser benched it.")


@admin.register(Bot)
class Bots(ReadOnly, admin.ModelAdmin):
    list_display = ["name", "owner", "game", "kind", "benched"]
    list_filter = ["game", "kind"]
    list_select_related = ["owner"]
    search_fields = ["name", "owner__username"]
    exclude = ["key_hash"]
    actions = [
        service_action(bench, "Bench the chosen bots"),
        service_action(services.unbench, "Bring the chosen bots off the bench"),
    ]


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
