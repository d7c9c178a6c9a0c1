"""Where django-allauth asks this site: who may join, who may try a password, how mail goes."""

from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.core import ratelimit
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest

from ladder.accounts import addresses, mail, services, sign_ups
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
            sign_ups.ask_for_approval(user)
        return user

    def is_reauthentication_required(self, **kwargs: Any) -> bool:
        """allauth would refuse outright someone who has no password to be asked for."""
        has_password = self.request.user.has_usable_password()
        return has_password and super().is_reauthentication_required(**kwargs)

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

    def clean_email(self, email: str) -> str:
        return addresses.clean(email)

    @transaction.atomic
    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        services.lock(email_address.user)
        return super().confirm_email(request, email_address)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        mail.send(template_prefix, email, context)

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        return _on_this_site(super().get_email_confirmation_url(request, emailconfirmation))

    def get_reset_password_from_key_url(self, key: str) -> str:
        return _on_this_site(super().get_reset_password_from_key_url(key))


def _on_this_site(link: str) -> str:
    """allauth links to whichever host the request named."""
    return settings.SITE_URL + urlsplit(link).path
