"""Accounts that a roster makes, and the links by which their people set a password."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import count

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core import signing
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils.text import slugify

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts import mail, passwords
from ladder.accounts import services as accounts
from ladder.accounts.models import User
from ladder.api.errors import Conflict
from ladder.competitions import log, services
from ladder.competitions.models import Competition, Participant

LINK_LASTS = timedelta(days=30)
MAILS_AT_ONCE = 20
LONGEST_STEM = 30
LINK_COLUMNS = ("name", "email", "student_id", "user", "link")
# Of participants: a roster made their account, and nobody has used it.
UNCLAIMED = Q(
    is_newcomer=True, user__last_login=None, user__password__startswith=UNUSABLE_PASSWORD_PREFIX
)


def free_name(name: str, email: str, taken: set[str]) -> str:
    """Never from a student id, as others see it. `taken` is in lower case, and gains this one."""
    words = slugify(re.sub(r"[._+]", "-", name or email.partition("@")[0]))
    stem = words[:LONGEST_STEM].strip("-_") or "member"
    # Numbering starts high only for a stem that many share, which keeps this linear.
    numbers = count(len(taken) if f"{stem}-9" in taken else 2)
    free = stem
    while free in taken:
        free = f"{stem}-{next(numbers)}"
    taken.add(free)
    return free


def known_to(competition: Competition) -> QuerySet[User]:
    """Whom its hosts may add. Another host holds the link to an account that their roster made."""
    others = Participant.objects.filter(UNCLAIMED).exclude(competition=competition).values("user")
    return User.objects.filter(access.those_who_might(Act.JOIN)).exclude(pk__in=others)


def unused() -> QuerySet[Participant]:
    """Newcomers whose account has no use, and no right, but the one that a roster gave it."""
    elsewhere = Participant.objects.filter(user=OuterRef("user")).exclude(pk=OuterRef("pk"))
    plain = Q(user__is_active=True, user__is_organiser=False, user__is_convener=False)
    return Participant.objects.filter(UNCLAIMED, plain, ~Exists(elsewhere))


def awaited() -> QuerySet[Participant]:
    """Those whose link works. It would let its host into any other rights that they were given."""
    return unused().filter(left_at=None)


def link_for(person: Participant) -> str:
    # With the address in it, a link that went to a mistyped one dies when that is corrected.
    token = signing.dumps([person.pk, person.email], salt=__name__)
    return settings.SITE_URL + reverse("welcome", args=[token])


def holder_of(token: str) -> Participant | None:
    try:
        pk, email = signing.loads(token, salt=__name__, max_age=LINK_LASTS)
    except signing.BadSignature:
        return None
    return awaited().filter(pk=pk, email=email).select_related("user", "competition").first()


@transaction.atomic
def claim(person: Participant, password: str) -> None:
    accounts.lock(person.user)
    if not awaited().filter(pk=person.pk).exists():
        raise Conflict("That link has been used.")
    passwords.set_password(person.user, person.user, password, revoke_tokens=True)


def links(user: Actor, competition: Competition) -> Iterator[tuple[str, ...]]:
    """Rows of `LINK_COLUMNS`."""
    access.require(user, Act.HOST, competition)
    log.note(user, competition, "Downloaded the newcomers' links.")
    waiting = awaited().filter(competition=competition).select_related("user").order_by("pk")
    return (
        (person.name, person.email, person.student_id, person.user.username, link_for(person))
        for person in waiting.iterator(100)
    )


@transaction.atomic
def mail_again(user: Actor, competition: Competition) -> int:
    """To all who have not used their link. Returns how many."""
    competition = services.lock(user, Act.HOST, competition)
    if not mail.is_set_up():
        raise Conflict("This site sends no email. Hand the links out yourself.")
    waiting = awaited().filter(competition=competition).exclude(email="")
    due = waiting.update(welcome_mail=Participant.Mail.DUE)
    log.note(user, competition, f"Had links emailed to {due} newcomers.")
    return due


def send_due(now: datetime) -> None:
    due = Participant.objects.filter(welcome_mail=Participant.Mail.DUE)
    for person in due.select_related("user", "competition").order_by("pk")[:MAILS_AT_ONCE]:
        # Of two schedulers, only one changes the row. If it dies here, the host sees a failure.
        if due.filter(pk=person.pk).update(welcome_mail=Participant.Mail.FAILED) and _send(person):
            Participant.objects.filter(pk=person.pk).update(welcome_mail=Participant.Mail.SENT)


def _send(person: Participant) -> bool:
    link = link_for(person) if awaited().filter(pk=person.pk).exists() else ""
    context = {"user": person.user, "competition": person.competition, "link": link}
    try:
        mail.send("account/email/welcome", person.email, context | {"days": LINK_LASTS.days})
    except mail.NotSent:
        return False
    return True
