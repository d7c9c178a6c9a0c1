from allauth.account.adapter import get_adapter
from allauth.core import ratelimit
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from knox.models import AuthToken

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts import addresses
from ladder.accounts.models import User
from ladder.api.errors import QuotaExceeded

LONGEST = 1000


def user_with(request: HttpRequest, name: str, password: str) -> User | None:
    """As the site's login asks, so that wrong guesses here and there count together."""
    try:
        user = get_adapter().authenticate(request, username=name, password=password)
    except ValidationError as refusal:
        raise QuotaExceeded(refusal.messages) from None
    return user if user and user.is_active else None


@transaction.atomic
def set_password(user: Actor, person: User, password: str | None, *, revoke_tokens: bool) -> str:
    """Says what became of the API tokens, if there were any. With None, no password works."""
    access.require(user, Act.USE_ACCOUNT if user == person else Act.MANAGE_USERS)
    person.set_password(password)
    person.save(update_fields=["password"])
    # Whoever knew the old password may have asked for this change of address.
    addresses.pending(person).delete()
    # The lock goes by the name alone, so any request will do.
    ratelimit.clear(HttpRequest(), action="login_failed", key=person.username.lower())
    tokens = AuthToken.objects.filter(user=person)
    if not (count := tokens.count()):
        return ""
    if revoke_tokens:
        tokens.delete()
        return "1 API token is revoked." if count == 1 else f"{count} API tokens are revoked."
    return "1 API token still works." if count == 1 else f"{count} API tokens still work."
