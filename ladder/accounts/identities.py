"""Which account belongs to a person whom the OpenID Connect provider vouches for."""

from typing import NamedTuple

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Lower

from ladder import access
from ladder.access import Act
from ladder.accounts import addresses, sign_ups
from ladder.accounts.models import User
from ladder.api.errors import Conflict

# allauth cuts a name at an @, and turns its spaces into underscores.
NOT_IN_A_NAME = r"[^A-Za-z0-9_@ -]"


class Identity(NamedTuple):
    subject: str
    # Empty unless the provider vouches for it.
    address: str
    # What a new account might be called, best first.
    names: list[str]


def _links() -> QuerySet[SocialAccount]:
    """Kept by issuer, as another provider may give the same subject to someone else."""
    return SocialAccount.objects.filter(provider=settings.OIDC_URL)


def is_connected(user: User) -> bool:
    return _links().filter(user=user).exists()


def account_of(identity: Identity) -> User:
    """Found, or made. It may be switched off, or wait for approval."""
    try:
        return _find_or_make(identity)
    except IntegrityError:
        # Another sign-in took the subject or the name at the same moment.
        return _find_or_make(identity)


@transaction.atomic
def connect(user: User, identity: Identity) -> None:
    access.require(user, Act.USE_ACCOUNT)
    link, _ = SocialAccount.objects.get_or_create(
        provider=settings.OIDC_URL, uid=identity.subject, defaults={"user": user}
    )
    if link.user != user:
        raise Conflict(f"That {settings.OIDC_NAME} login belongs to another account here.")


@transaction.atomic
def disconnect(user: User) -> None:
    access.require(user, Act.USE_ACCOUNT)
    if not user.has_usable_password():
        raise Conflict("Set a password first, or you could not log in again.")
    _links().filter(user=user).delete()


@transaction.atomic
def _find_or_make(identity: Identity) -> User:
    if link := _links().filter(uid=identity.subject).first():
        return link.user
    user = _holder_of(identity.address) or _sign_up(identity)
    SocialAccount.objects.create(user=user, provider=settings.OIDC_URL, uid=identity.subject)
    if identity.address:
        addresses.take_as_confirmed(user, identity.address)
    return user


def _holder_of(address: str) -> User | None:
    """Never an account in use whose address is unconfirmed: anyone may have typed it there."""
    if not address:
        return None
    users = User.objects.alias(address=Lower("email")).filter(address=address).order_by("pk")
    confirmed = EmailAddress.objects.filter(email=address, verified=True).values("user")
    # Made ahead of time: nobody has been in, and nobody has a way in.
    unused = users.filter(last_login=None, auth_token_set=None, socialaccount=None)
    holders = [user for user in unused if not user.has_usable_password()]
    holders += users.filter(pk__in=confirmed)
    # One that is switched off still counts, or its holder would get a fresh account.
    return min(holders, key=lambda user: not user.is_active, default=None)


def _sign_up(identity: Identity) -> User:
    if settings.SIGNUP == "closed":
        raise ValidationError(
            "Sign-up is closed, and no account here is yours by that login. If you have one, log "
            f"in with its password and connect {settings.OIDC_NAME}. If not, ask an organiser."
        )
    name = get_adapter().generate_unique_username([*identity.names, "user"], NOT_IN_A_NAME)
    user = User(username=name, is_active=settings.SIGNUP == "open")
    user.set_unusable_password()
    user.save()
    if not user.is_active:
        sign_ups.ask_for_approval(user)
    return user
