"""A user's email address.

`User.email` is the current one, confirmed or not, and allauth's primary row repeats it. Any other
row is an address that waits to be confirmed, and counts for nothing until then.
"""

from allauth.account.models import EmailAddress
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts import mail, services
from ladder.accounts.models import User
from ladder.api.errors import Conflict

# Nothing stops one address from serving several accounts: a refusal would show that it is in use.
ACCOUNTS_PER_RESET = 10


def clean(address: str) -> str:
    return User._meta.get_field("email").clean(address.strip().lower(), None)


def to_reset(address: str) -> list[User]:
    """The accounts whose password this address may reset."""
    users = User.objects.filter(access.those_who_might(Act.USE_ACCOUNT), email=address)
    return list(users.order_by("pk")[:ACCOUNTS_PER_RESET])


def pending(user: User) -> QuerySet[EmailAddress]:
    return EmailAddress.objects.filter(user=user, primary=False).order_by("pk")


def change(user: User, address: str) -> bool:
    """Whether it waits to be confirmed. With no link to send, it takes effect at once."""
    access.require(user, Act.USE_ACCOUNT)
    address = clean(address)
    if not address or not mail.is_set_up():
        _make_current(user, address)
        return False
    if address == user.email:
        raise Conflict("That is your address already.")
    row, is_new = EmailAddress.objects.get_or_create(user=user, email=address)
    try:
        row.send_confirmation()
    except mail.NotSent:
        if is_new:
            row.delete()
        raise
    pending(user).exclude(pk=row.pk).delete()
    return True


def cancel_change(user: User) -> None:
    access.require(user, Act.USE_ACCOUNT)
    pending(user).delete()


@transaction.atomic
def set_email(user: Actor, person: User, address: str) -> None:
    """On an organiser's word, with no confirmation. An empty address removes it."""
    access.require(user, Act.MANAGE_USERS)
    before = person.email
    _make_current(person, clean(address))
    if person.email != before:
        what = f"set your email address to {person.email}" if person.email else "removed your email"
        services.notify(person, f"An organiser has {what}.", reverse("account_email"))


@transaction.atomic
def take_as_confirmed(person: User, address: str) -> None:
    """On the sign-in provider's word. Only one account can have an address confirmed."""
    _make_current(person, address)
    rows = EmailAddress.objects.filter(email=address)
    if not rows.filter(verified=True).exists():
        rows.filter(user=person).update(verified=True)


@transaction.atomic
def _make_current(person: User, address: str) -> None:
    services.lock(person)
    EmailAddress.objects.filter(user=person).exclude(email=address).delete()
    if address:
        EmailAddress.objects.update_or_create(
            user=person, email=address, defaults={"primary": True}
        )
    person.email = address
    person.save(update_fields=["email"])
