"""The password forms of allauth and the admin, on this site's services."""

from typing import Any

from allauth.account import forms as allauth
from allauth.core import context
from django import forms
from django.contrib import messages
from django.contrib.auth.forms import AdminPasswordChangeForm

from ladder.access import Actor
from ladder.accounts import addresses, passwords
from ladder.accounts.models import User


class AskForReset(allauth.ResetPasswordForm):
    def clean_email(self) -> str:
        """allauth would also take an address that waits to be confirmed."""
        address = addresses.clean(self.cleaned_data["email"])
        self.users = addresses.to_reset(address)
        return address


class OffersToRevoke(forms.Form):
    user: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.user and (count := self.user.auth_token_set.count()):
            tokens = "API token" if count == 1 else f"{count} API tokens"
            self.fields["revoke_tokens"] = forms.BooleanField(
                required=False,
                label=f"Also revoke the account's {tokens}",
                help_text="Tokens outlive a password. Revoke them if someone else may have had it.",
            )

    def set_password(self, user: Actor, password: str | None) -> None:
        revoke = self.cleaned_data.get("revoke_tokens", False)
        if said := passwords.set_password(user, self.user, password, revoke_tokens=revoke):
            messages.info(context.request, said)


class OwnPassword(OffersToRevoke):
    def save(self) -> None:
        self.set_password(self.user, self.cleaned_data["password1"])


class ChangePassword(OwnPassword, allauth.ChangePasswordForm):
    pass


class SetPassword(OwnPassword, allauth.SetPasswordForm):
    pass


class ResetPassword(OwnPassword, allauth.ResetPasswordKeyForm):
    pass


class AdminPassword(OffersToRevoke, AdminPasswordChangeForm):
    def save(self, commit: bool = True) -> User:
        usable = self.cleaned_data["set_usable_password"]
        self.set_password(context.request.user, self.cleaned_data["password1"] if usable else None)
        return self.user
