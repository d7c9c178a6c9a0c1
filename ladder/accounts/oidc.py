"""The exchange with the site's OpenID Connect provider. django-allauth speaks the protocol.

allauth's own views are not used: they lead to pages that this site does not have, and let a
provider's failure through. `identities` decides whose account a sign-in leads to.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import requests
from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.core.cache import cache
from django.core.exceptions import (
    DisallowedRedirect,
    ImproperlyConfigured,
    PermissionDenied,
    ValidationError,
)
from django.http import HttpRequest
from django.urls import reverse

from ladder.accounts import addresses
from ladder.accounts.identities import Identity

log = logging.getLogger(__name__)

LOGIN, CONNECT = "login", "connect"
HUNG, REST_SECONDS = "oidc-provider-hung", 15
# allauth takes the shape of an answer on trust, so a wrong one can raise any of these.
MALFORMED = (
    AttributeError,
    DisallowedRedirect,
    ImproperlyConfigured,
    LookupError,
    OverflowError,
    TypeError,
    ValueError,
)


class ProviderFailed(ValidationError):
    def __init__(self, how: str) -> None:
        super().__init__(f"{settings.OIDC_NAME} {how}. Try again in a minute, or ask an organiser.")


class Exchange(OpenIDConnectOAuth2Adapter):
    def get_provider(self) -> "Provider":
        return Provider(self.request)

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        """allauth would name whichever host the request did."""
        return settings.SITE_URL + reverse("oidc_callback")


class Provider(OpenIDConnectProvider):
    oauth2_adapter_class = Exchange

    def __init__(self, request: HttpRequest) -> None:
        app = SocialApp(
            provider=self.id,
            name=settings.OIDC_NAME,
            client_id=settings.OIDC_CLIENT_ID,
            secret=settings.OIDC_SECRET,
            settings={"server_url": settings.OIDC_URL, "oauth_pkce_enabled": True},
        )
        super().__init__(request, app)


def begin(request: HttpRequest, process: str, next_url: str | None) -> str:
    """The address at the provider to send the browser to."""
    with _asking():
        return Provider(request).redirect(request, process, next_url, data=request.user.pk).url


def resume(request: HttpRequest) -> dict[str, Any]:
    """What `begin` kept in this browser's session. It is given once, and to the same user."""
    with suppress(PermissionDenied):
        state = Provider(request).unstash_redirect_state(request, request.GET.get("state", ""))
        if state["data"] == request.user.pk:
            return state
    raise ValidationError("That attempt is too old, or began in another browser. Start again.")


def identify(request: HttpRequest, state: dict[str, Any]) -> Identity:
    """Who the provider says has come back."""
    error = request.GET.get("error")
    if error == Exchange.login_cancelled_error:
        raise ValidationError(f"It was cancelled or refused at {settings.OIDC_NAME}.")
    provider = Provider(request)
    exchange, app = provider.get_oauth2_adapter(request), provider.app
    with _asking():
        if error or not request.GET.get("code"):
            raise OAuth2Error(error, request.GET.get("error_description"))
        client = exchange.get_client(request, app)
        answer = exchange.get_access_token_data(request, app, client, state["pkce_code_verifier"])
        app.settings["fetch_userinfo"] = "userinfo_endpoint" in exchange.openid_config
        login = exchange.complete_login(request, app, exchange.parse_token(answer), response=answer)
        claims = login.account.extra_data
        return _identity(claims["id_token"], claims.get("userinfo", claims["id_token"]))


def _identity(token: dict[str, Any], userinfo: dict[str, Any]) -> Identity:
    subject = token["sub"]
    if userinfo["sub"] != subject or not subject.isprintable():
        raise OAuth2Error("The ID token and the user info do not name one valid subject.")
    claims = token | userinfo
    names = [claims.get(key) for key in ("preferred_username", "name", "email")]
    return Identity(
        subject,
        address=_verified_address(userinfo) or _verified_address(token),
        names=[name for name in names if isinstance(name, str)],
    )


def _verified_address(claims: dict[str, Any]) -> str:
    address = claims.get("email")
    is_verified = settings.OIDC_TRUST_EMAIL or claims.get("email_verified") in (True, "true")
    # Beyond ASCII, two addresses can have the same lower case.
    if is_verified and isinstance(address, str) and address.isascii():
        with suppress(ValidationError):
            return addresses.clean(address)
    return ""


@contextmanager
def _asking() -> Iterator[None]:
    if cache.get(HUNG):
        raise ProviderFailed("did not answer")
    try:
        yield
    except (requests.RequestException, OAuth2Error, *MALFORMED) as error:
        log.error("Sign-in through OpenID Connect failed: %.500r", error.__cause__ or error)
        if isinstance(error, requests.Timeout):
            # Or a few people who try again would hold every thread, and the workers need some.
            cache.set(HUNG, True, REST_SECONDS)
        if isinstance(error, requests.Timeout | requests.ConnectionError):
            raise ProviderFailed("did not answer") from None
        raise ProviderFailed("answered with an error") from None
