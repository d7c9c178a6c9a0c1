"""Puts the admin's own delete button, action and confirmation in front of the services."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from ladder.accounts.admin import Users
from ladder.accounts.models import User
from ladder.api.admin import WithReason, service_action
from ladder.bots.admin import Versions
from ladder.bots.models import Bot, BotVersion
from ladder.removal import bots, people, versions
from ladder.rulings.admin import BenchedBots

admin.site.unregister([User, Bot, BotVersion])


class Removes(admin.ModelAdmin):
    # Follows a row's name on the page that asks for confirmation.
    what_goes: str

    def refusals(self, request: HttpRequest, rows: list[Any]) -> list[str]:
        raise NotImplementedError

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def get_deleted_objects(self, objs: Iterable[Any], request: HttpRequest) -> Any:
        rows = list(objs)
        refusals = [refusal for refusal in self.refusals(request, rows) if refusal]
        counts = {self.opts.verbose_name_plural: len(rows)}
        return [f"{row}, {self.what_goes}" for row in rows], counts, set(), refusals

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet) -> None:
        for row in queryset.order_by("pk"):
            self.delete_model(request, row)


@admin.register(User)
class ErasableUsers(Removes, Users):
    what_goes = "with their details, bots, sources and logs. Results stay, under other names."

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request) & User.objects.not_erased()

    def refusals(self, request: HttpRequest, rows: list[User]) -> list[str]:
        return [people.why_not_erase(rows)]

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        people.erase(request.user, obj)


class WithName(WithReason):
    new_name = forms.CharField(required=False, max_length=60, label="New name")


@admin.register(Bot)
class DeletableBots(Removes, BenchedBots):
    what_goes = "with its sources and logs. Its results stay, under another name."
    action_form = WithName
    actions = [*BenchedBots.actions, "rename"]

    def refusals(self, request: HttpRequest, rows: list[Bot]) -> list[str]:
        return [bots.why_not_delete(request.user, bot) for bot in rows]

    def delete_model(self, request: HttpRequest, obj: Bot) -> None:
        bots.delete(request.user, obj)

    @admin.action(description="Rename the chosen bot")
    def rename(self, request: HttpRequest, rows: QuerySet[Bot]) -> None:
        name = request.POST.get("new_name", "").strip()
        if not name or len(rows) != 1:
            messages.error(request, "Choose one bot, and give its name beside the action.")
            return
        service_action(lambda user, bot: bots.rename(user, bot, name), "")(self, request, rows)


@admin.register(BotVersion)
class RemovableVersions(Removes, Versions):
    what_goes = "that is, its source. Its number and its results stay."

    def refusals(self, request: HttpRequest, rows: list[BotVersion]) -> list[str]:
        return [versions.why_not_remove(version) for version in rows]

    def delete_model(self, request: HttpRequest, obj: BotVersion) -> None:
        versions.remove(request.user, obj)
