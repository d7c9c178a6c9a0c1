from django.conf import settings
from django.db import transaction
from django.urls import reverse
from knox.models import AuthToken

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts import mail
from ladder.accounts.models import Notice, TokenDetails, User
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
def issue_token(user: User, name: str = "") -> str:
    """A new API token. Only its hash is kept, so this is the one chance to read it."""
    lock(user)
    if AuthToken.objects.filter(user=user).count() >= settings.TOKENS_PER_USER:
        raise QuotaExceeded(
            f"You have {settings.TOKENS_PER_USER} API tokens, the most allowed. Revoke one first."
        )
    token, secret = AuthToken.objects.create(user=user)
    details = TokenDetails(token=token, name=name)
    details.full_clean()
    details.save()
    return secret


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


def ask_for_approval(newcomer: User) -> None:
    notify_organisers(f"{newcomer} has signed up, and waits for approval.", reverse("organise"))


def approve(user: Actor, newcomer: User) -> str:
    """Says whether the newcomer has been told. The approval stands either way."""
    access.require(user, Act.MANAGE_USERS)
    if not User.objects.filter(pk=newcomer.pk, is_active=False).update(is_active=True):
        return f"{newcomer} can log in already."
    if not newcomer.email:
        return f"{newcomer} can log in now. They gave no email address, so tell them yourself."
    try:
        mail.send("account/email/approved", newcomer.email, {"user": newcomer})
    except mail.NotSent as failure:
        return f"{newcomer} can log in now. {failure.message} Tell them yourself."
    return f"{newcomer} can log in now, and has been told by email."
