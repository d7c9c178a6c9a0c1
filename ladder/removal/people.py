"""Erasing a person. Their row stays, with nothing of theirs in it, as their bots' rows do."""

from collections.abc import Collection

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404, HttpRequest
from django.utils import timezone
from knox.models import AuthToken

from ladder import access
from ladder.access import SITE, Act, Actor
from ladder.accounts import passwords
from ladder.accounts import services as accounts
from ladder.accounts.models import ERASED, User
from ladder.api.errors import Conflict
from ladder.bots.models import Bot, FormerName
from ladder.competitions.models import Membership
from ladder.competitions.people import take_out
from ladder.friendlies.opening import shut_out
from ladder.removal import bots, mentions


def find(name: str) -> User:
    people = User.objects.not_erased()
    if name.isascii() and (person := people.filter(username__iexact=name).first()):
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
    if passwords.user_with(request, user.username, password) != user:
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
    own = _bots_of(person)
    for bot in own.order_by("pk"):
        # They may have left the team, or its competition may be archived.
        bots.bury(SITE if bot.team_id else user, bot)
    stand_in = f"{ERASED}{person.pk}"
    mentions.replace(person, stand_in, own)
    FormerName.objects.filter(bot__in=own).delete()
    own.update(erased=True, rewrite_from=0)
    _leave_competitions(person)
    shut_out(person)
    person.notices.all().delete()
    EmailAddress.objects.filter(user=person).delete()
    SocialAccount.objects.filter(user=person).delete()
    AuthToken.objects.filter(user=person).delete()
    _end_sessions(person)
    # With no last login, it would be taken for a sign-up that waits for approval.
    blank = User(pk=person.pk, username=stand_in, is_active=False, last_login=timezone.now())
    blank.set_unusable_password()
    blank.save()


def _bots_of(person: User) -> QuerySet[Bot]:
    """Their own, and those of teams that nobody else was ever in. Other teams keep their code."""
    spells = Membership.objects.filter(participant__user=person)
    shared = Membership.objects.exclude(participant__user=person).filter(team=OuterRef("team"))
    alone = spells.filter(~Exists(shared)).values("team")
    return Bot.objects.filter(Q(owner=person) | Q(team__in=alone))


def _leave_competitions(person: User) -> None:
    """Their rows of marks stay, with nothing that tells whose they were."""
    for part in person.participations.order_by("competition"):
        part.competition.locked()
        take_out([part], by_a_host=False)
    person.participations.update(name="", email="", student_id="")


def _end_sessions(person: User) -> None:
    theirs = [
        session.pk
        for session in Session.objects.iterator()
        if session.get_decoded().get("_auth_user_id") == str(person.pk)
    ]
    Session.objects.filter(pk__in=theirs).delete()
