from collections.abc import Callable, Iterable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ActionForm
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import redirect


class ReadOnly:
    """For rows that only services may write. Actions, which call services, still work."""

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class SavedByServices(admin.ModelAdmin):
    """For rows whose `save_model` calls a service, which may still refuse."""

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except ValidationError as refusal:
            messages.error(request, " ".join(refusal.messages))
            return redirect(request.path)


def service_action(service: Callable[[Any, Any], object], description: str) -> Any:
    """An admin action that calls a service, as the user, on each chosen row."""

    @admin.action(description=description)
    def action(model_admin: admin.ModelAdmin, request: HttpRequest, rows: Iterable[Any]) -> None:
        for row in rows:
            try:
                service(request.user, row)
            except ValidationError as refusal:
                messages.error(request, f"{row}: {' '.join(refusal.messages)}")
            else:
                messages.success(request, f"{row}: done.")

    action.__name__ = service.__name__
    return action


class WithReason(ActionForm):
    reason = forms.CharField(required=False, label="Reason, for a ruling")


def ruling_action(rule: Any, description: str) -> Any:
    """A service action that also passes on the reason typed beside it."""

    @admin.action(description=description)
    def action(model_admin: admin.ModelAdmin, request: HttpRequest, rows: QuerySet) -> None:
        reason = request.POST.get("reason", "")
        if not reason.strip():
            messages.error(request, "Give a reason, in the box beside the action.")
            return
        on_each = service_action(lambda user, row: rule(user, row, reason), description)
        on_each(model_admin, request, rows)

    action.__name__ = rule.__name__
    return action
