from django.conf import settings
from django.db import transaction
from knox.models import AuthToken

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts.models import Notice, User
from ladder.api.errors import QuotaExceeded

NOTICES_KEPT = 200


@transaction.atomic
def create_user(name: str, password: str, *, organiser: bool = False) -> User:
    user = User(username=name, is_organiser=organiser)
    user.set_password(password)
    user.full_clean()
    user.save()
    return user


def lock(user: User) -> None:
    """Make the user's other requests wait for this transaction, so that a quota holds."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)


@transaction.atomic
def issue_token(user: User) -> str:
    """A new API token. Only its hash is kept, so this is the one chance to read it."""
    lock(user)
    if AuthToken.objects.filter(user=user).count() >= settings.TOKENS_PER_USER:
        raise QuotaExceeded(
            f"You have {settings.TOKENS_PER_USER} API tokens, the most allowed. Revoke one first."
        )
    return AuthToken.objects.create(user=user)[1]


def notify(user: User | None, text: str, link: str = "") -> None:
    """House bots have no owner, so nobody is told about them."""
    if user is None:
        return
    Notice.objects.create(user=user, text=text, link=link)
    oldest = user.notices.order_by("-pk").values_list("pk", flat=True)[NOTICES_KEPT:]
    Notice.objects.filter(pk__in=list(oldest)).delete()


def notify_organisers(text: str, link: str) -> None:
    for organiser in User.objects.filter(access.those_who_might(Act.RUN_CONTESTS)):
        notify(organiser, text, link)


def approve(user: Actor, newcomer: User) -> None:
    access.require(user, Act.MANAGE_USERS)
    User.objects.filter(pk=newcomer.pk).update(is_active=True)
