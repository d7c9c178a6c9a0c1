"""Where django-allauth asks this site: who may join, and who may try a password."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import ratelimit
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from ladder.accounts import services
from ladder.accounts.models import User


class Adapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": "The name or the password is wrong.",
        "too_many_login_attempts": (
            "Too many failed logins for this name. Try again in five minutes."
        ),
        "too_many_from_network": (
            "Too many failed logins from your network. Try again in half an hour."
        ),
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return settings.SIGNUP != "closed"

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        user.is_active = settings.SIGNUP == "open"
        super().save_user(request, user, form, commit)
        if not user.is_active:
            services.notify_organisers(
                f"{user} has signed up, and waits for approval.", reverse("organise")
            )
        return user

    # A network's count is kept apart from a name's. In one count, tries at a locked name would use
    # up the network's, and a password reset would wipe it.
    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        if not ratelimit.consume(request, action="login_failed_from_network", dry_run=True):
            raise self.validation_error("too_many_from_network")
        super().pre_authenticate(request, **credentials)

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        ratelimit.consume(request, action="login_failed_from_network")

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        """allauth's own key includes the Host header, which a guesser can vary."""
        return credentials.get("username", "").lower()
