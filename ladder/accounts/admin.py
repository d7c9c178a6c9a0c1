from collections.abc import Iterable
from typing import Any

from allauth.account.admin import EmailAddress
from allauth.socialaccount.admin import SocialAccount, SocialApp, SocialToken
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group
from django.http import HttpRequest

from ladder.accounts import addresses, sign_ups
from ladder.accounts.forms import AdminPassword
from ladder.accounts.models import User

admin.site.site_header = admin.site.site_title = settings.SITE_NAME
# An address is set on its user's page, which keeps allauth's row in step.
admin.site.unregister([Group, EmailAddress])
# The provider comes from the settings, and only a sign-in connects an account to it.
admin.site.unregister([SocialAccount, SocialApp, SocialToken])


RIGHTS = ["is_active", "is_organiser", "is_convener"]


@admin.register(User)
class Users(UserAdmin):
    list_display = ["username", "email", *RIGHTS, "date_joined"]
    list_filter = [*RIGHTS]
    search_fields = ["username", "email"]
    filter_horizontal = []
    fieldsets = [(None, {"fields": ["username", "password", "email", *RIGHTS]})]
    actions = ["approve"]
    change_password_form = AdminPassword
    change_user_password_template = "accounts/admin_password.html"

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if "email" in form.changed_data:
            obj.email = form.initial["email"]
            addresses.set_email(request.user, obj, form.cleaned_data["email"])

    @admin.action(description="Approve the chosen sign-ups")
    def approve(self, request: HttpRequest, newcomers: Iterable[User]) -> None:
        for newcomer in newcomers:
            messages.success(request, sign_ups.approve(request.user, newcomer))
