"""Sign-ups that wait for an organiser's approval."""

from django.db.models import QuerySet
from django.urls import reverse

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts import mail
from ladder.accounts.models import User
from ladder.accounts.services import notify_organisers


def waiting() -> QuerySet[User]:
    """Leaves out accounts that were in use, or on a roster, and have been switched off."""
    switched_off = User.objects.filter(is_active=False, is_organiser=False)
    return switched_off.filter(last_login=None, bots=None, auth_token_set=None, participations=None)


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


def decline(user: Actor, newcomer: User) -> None:
    access.require(user, Act.MANAGE_USERS)
    waiting().filter(pk=newcomer.pk).delete()
