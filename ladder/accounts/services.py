from collections.abc import Iterable

from django.conf import settings
from django.db import transaction
from django.db.models import Model, Window
from django.db.models.functions import RowNumber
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


def lock(holder: Model) -> None:
    """Make a user's, or a team's, other requests wait for this one, so that a quota holds."""
    holder._meta.base_manager.select_for_update(no_key=True).get(pk=holder.pk)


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


def notify(user: User, text: str, link: str = "") -> None:
    notify_each([user.pk], text, link)


def notify_each(
    user_ids: Iterable[int], text: str, link: str, competition_id: int | None = None
) -> None:
    deliver(
        [Notice(user_id=pk, text=text, link=link, competition_id=competition_id) for pk in user_ids]
    )


def deliver(notices: list[Notice]) -> None:
    """Save them, and drop their users' oldest."""
    Notice.objects.bulk_create(sorted(notices, key=lambda notice: notice.user_id))
    told = {notice.user_id for notice in notices}
    age = Window(RowNumber(), partition_by="user", order_by="-pk")
    oldest = Notice.objects.filter(user__in=told).annotate(age=age).filter(age__gt=NOTICES_KEPT)
    Notice.objects.filter(pk__in=list(oldest.values_list("pk", flat=True))).delete()


def notify_organisers(text: str, link: str) -> None:
    organisers = User.objects.filter(access.those_who_might(Act.RUN_CONTESTS))
    notify_each(organisers.values_list("pk", flat=True), text, link)


def let_convene(user: Actor, person: User, allowed: bool) -> None:
    """The competitions that they host already stay theirs."""
    access.require(user, Act.MANAGE_USERS)
    person.is_convener = allowed
    person.save(update_fields=["is_convener"])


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
