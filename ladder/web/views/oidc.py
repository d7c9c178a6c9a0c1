"""Sign-in through the site's OpenID Connect provider."""

from functools import wraps

from allauth.account.decorators import reauthentication_required
from allauth.account.utils import get_next_redirect_url, perform_login
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from ladder.access import Act
from ladder.accounts import identities, oidc
from ladder.web.views.common import View, button, refusal_as_message, user_of


def if_offered(view: View) -> View:
    @wraps(view)
    def offered(request: HttpRequest) -> HttpResponse:
        if not settings.OIDC_URL:
            raise Http404
        return view(request)

    return offered


@if_offered
@require_POST
def login(request: HttpRequest) -> HttpResponse:
    return _leave(request, oidc.LOGIN, get_next_redirect_url(request))


@if_offered
@button(Act.USE_ACCOUNT)
@reauthentication_required
def connect(request: HttpRequest) -> HttpResponse:
    return _leave(request, oidc.CONNECT, None)


@if_offered
@button(Act.USE_ACCOUNT)
def disconnect(request: HttpRequest) -> HttpResponse:
    with refusal_as_message(request):
        identities.disconnect(user_of(request))
        messages.success(request, f"{settings.OIDC_NAME} is disconnected.")
    return redirect("account")


@if_offered
@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    next_url = None
    try:
        state = oidc.resume(request)
        next_url = state.get("next")
        identity = oidc.identify(request, state)
        if state["process"] == oidc.CONNECT:
            identities.connect(user_of(request), identity)
            messages.success(request, f"{settings.OIDC_NAME} is connected.")
            return redirect("account")
        # It turns away an account that is switched off.
        return perform_login(request, identities.account_of(identity), redirect_url=next_url)
    except ValidationError as refusal:
        return _failed(request, refusal, next_url)


def _leave(request: HttpRequest, process: str, next_url: str | None) -> HttpResponse:
    """By a page that moves on. Browsers hold each redirect after a form to `form-action`, and a
    provider may pass through any number of hosts. `ActOnce` also lets such a form be sent again.
    """
    if too_often := ratelimit.consume_or_429(request, action="login"):
        return too_often
    try:
        address = oidc.begin(request, process, next_url)
    except ValidationError as refusal:
        return _failed(request, refusal, next_url)
    response = render(request, "account/oidc_leaving.html", {"address": address})
    response["Refresh"] = f"0; url={address}"
    return response


def _failed(request: HttpRequest, refusal: ValidationError, next_url: str | None) -> HttpResponse:
    context = {"reason": " ".join(refusal.messages), "next": next_url}
    status = 502 if isinstance(refusal, oidc.ProviderFailed) else 400
    return render(request, "account/oidc_failed.html", context, status=status)
