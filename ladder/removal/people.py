"""Erasing a person. Their row stays, with nothing of theirs in it, as their bots' rows do."""

from collections.abc import Collection

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.utils import timezone
from knox.models import AuthToken

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts import services as accounts
from ladder.accounts.models import User
from ladder.api.errors import Conflict, QuotaExceeded
from ladder.bots.models import FormerName
from ladder.removal import bots, mentions

# No name that is typed may begin so.
ERASED = "_erased-"
LONGEST_PASSWORD = 1000


def not_erased() -> QuerySet[User]:
    return User.objects.exclude(username__startswith=ERASED)


def find(name: str) -> User:
    if name.isascii() and (person := not_erased().filter(username__iexact=name).first()):
        return person
    raise Http404(f"There is no user {name!r:.80}.")


def why_not_erase(people: Collection[User]) -> str:
    """Empty if all of them can be."""
    organisers = set(_organisers())
    if organisers and organisers <= set(people):
        return "That would leave the site with no organiser. Appoint another first."
    return ""


def erase(user: Actor, person: User) -> None:
    access.require(user, Act.MANAGE_USERS)
    _erase(user, person)


def erase_self(user: User, password: str, request: HttpRequest) -> None:
    """A token, or a browser that was left logged in, is not enough."""
    access.require(user, Act.USE_ACCOUNT)
    if not user.has_usable_password():
        raise Conflict("Erasing asks for your password, and you have none. Set a password first.")
    try:
        # As the login does, so that wrong guesses here and there count together.
        found = get_adapter().authenticate(request, username=user.username, password=password)
    except ValidationError as refusal:
        raise QuotaExceeded(refusal.messages) from None
    if found != user:
        raise ValidationError({"password": "That is not your password."})
    _erase(user, user)


def _organisers() -> QuerySet[User]:
    return User.objects.filter(access.those_who_might(Act.MANAGE_USERS))


@transaction.atomic
def _erase(user: Actor, person: User) -> None:
    # Or the last two could erase each other at once.
    list(_organisers().order_by("pk").select_for_update(no_key=True))
    accounts.lock(person)
    person = User.objects.get(pk=person.pk)
    if refusal := why_not_erase([person]):
        raise Conflict(refusal)
    for bot in person.bots.order_by("pk"):
        bots.bury(user, bot)
    stand_in = f"{ERASED}{person.pk}"
    mentions.replace(person, stand_in)
    FormerName.objects.filter(bot__owner=person).delete()
    person.bots.update(erased=True, rewrite_from=0)
    person.notices.all().delete()
    EmailAddress.objects.filter(user=person).delete()
    SocialAccount.objects.filter(user=person).delete()
    AuthToken.objects.filter(user=person).delete()
    _end_sessions(person)
    # With no last login, it would be taken for a sign-up that waits for approval.
    blank = User(pk=person.pk, username=stand_in, is_active=False, last_login=timezone.now())
    blank.set_unusable_password()
    blank.save()


def _end_sessions(person: User) -> None:
    theirs = [
        session.pk
        for session in Session.objects.iterator()
        if session.get_decoded().get("_auth_user_id") == str(person.pk)
    ]
    Session.objects.filter(pk__in=theirs).delete()
