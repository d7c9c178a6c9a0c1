"""Who may join the site: anyone, those whom an organiser approves, or nobody."""

from django.conf import settings
from django.core.mail import send_mail
from django.db.models import QuerySet
from django.urls import reverse

from ladder.access import Actor
from ladder.accounts import services
from ladder.accounts.models import User


def waiting() -> QuerySet[User]:
    """Leaves out accounts that were in use and have been switched off."""
    return User.objects.filter(
        is_active=False, is_organiser=False, last_login=None, bots=None, auth_token_set=None
    )


def approve(organiser: Actor, user: User) -> None:
    services.approve(organiser, user)
    if user.email:
        address = settings.SITE_URL + reverse("account_login")
        send_mail(
            f"{settings.ACCOUNT_EMAIL_SUBJECT_PREFIX}Your account is ready",
            f"An organiser has approved the account {user}. Log in at {address}\n",
            None,
            [user.email],
            # The approval stands whether or not the mail server answers.
            fail_silently=True,
        )
