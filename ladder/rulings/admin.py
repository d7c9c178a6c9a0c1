from django.contrib import admin

from ladder.api.admin import ReadOnly, WithReason, ruling_action
from ladder.bots.admin import Bots
from ladder.bots.models import Bot
from ladder.rulings import benching
from ladder.rulings.models import Ruling


@admin.register(Bot)
class BenchedBots(Bots):
    action_form = WithReason
    actions = [
        ruling_action(benching.bench, "Bench the chosen bots"),
        ruling_action(benching.unbench, "Bring the chosen bots off the bench"),
    ]


@admin.register(Ruling)
class Rulings(ReadOnly, admin.ModelAdmin):
    list_display = ["kind", "contest", "match", "bot", "reason", "organiser", "reversed_at"]
    list_filter = ["kind"]
    list_select_related = ["contest", "match", "bot", "organiser"]
