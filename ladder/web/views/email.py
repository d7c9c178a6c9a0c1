"""The pages that send email. allauth's own drop an unconfirmed address, and let errors through."""

from typing import Any

from allauth.account.decorators import reauthentication_required
from allauth.account.views import PasswordResetView
from allauth.core import ratelimit
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from ladder.access import Act
from ladder.accounts import addresses, mail
from ladder.api.errors import QuotaExceeded
from ladder.web.forms.accounts import EmailForm
from ladder.web.views.common import needs, posted, user_of

ADVICE = "Nothing has changed. Try again in a minute, or ask an organiser."


@needs(Act.USE_ACCOUNT)
@reauthentication_required(allow_get=True)
def email(request: HttpRequest) -> HttpResponse:
    user, form = user_of(request), EmailForm(posted(request))
    if too_often := ratelimit.consume_or_429(request, action="manage_email"):
        return too_often
    if "action_cancel" in request.POST:
        addresses.cancel_change(user)
        messages.success(request, "The change is cancelled.")
        return redirect("account_email")
    if "action_remove" in request.POST:
        addresses.change(user, "")
        messages.success(request, "Your address is removed.")
        return redirect("account_email")
    if form.is_valid():
        try:
            messages.success(request, _change(request, form.cleaned_data["email"].lower()))
            return redirect("account_email")
        except mail.NotSent as failure:
            form.add_error(None, f"{failure.message} {ADVICE}")
        except ValidationError as refusal:
            form.add_error("email", refusal)
    context = {"form": form, "pending": addresses.pending(user).last()}
    return render(request, "account/email_change.html", context)


def _change(request: HttpRequest, address: str) -> str:
    if mail.is_set_up() and not ratelimit.consume(request, action="confirm_email", key=address):
        raise QuotaExceeded("That address has been tried too often. Try again in five minutes.")
    if addresses.change(user_of(request), address):
        return f"Confirmation email sent to {address}."
    return f"Your address is now {address}."


class ResetPassword(PasswordResetView):
    def form_valid(self, form: Any) -> HttpResponse:
        try:
            return super().form_valid(form)
        except mail.NotSent as failure:
            form.add_error(None, f"{failure.message} {ADVICE}")
            return self.form_invalid(form)
