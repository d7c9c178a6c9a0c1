"""The one way out for email."""

import logging
import time
from smtplib import SMTPRecipientsRefused
from typing import Any

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.core.cache import cache
from django.core.exceptions import ValidationError

log = logging.getLogger(__name__)

CONSOLE = "django.core.mail.backends.console.EmailBackend"
HUNG, REST_SECONDS = "mail-server-hung", 30
TROUBLE = "No email was sent: the mail server refused it, or did not answer."


class NotSent(ValidationError):
    pass


def is_set_up() -> bool:
    return settings.EMAIL_BACKEND != CONSOLE


def send(template: str, address: str, context: dict[str, Any]) -> None:
    """Raises NotSent. Call it outside any transaction, as the server may take its time."""
    if not is_set_up():
        raise NotSent("This site sends no email.")
    if cache.get(HUNG):
        raise NotSent(TROUBLE)
    site = {"site_name": settings.SITE_NAME, "site_url": settings.SITE_URL}
    message = get_adapter().render_mail(template, address, context | site)
    began = time.monotonic()
    try:
        message.send()
    # smtplib's errors are OSErrors. An address that no header can hold gives a ValueError.
    except (OSError, ValueError) as error:
        log.error("An email was not sent: %r", error)
        if time.monotonic() - began >= settings.EMAIL_TIMEOUT:
            # Or a few people who try again would hold every thread, and the workers need some.
            cache.set(HUNG, True, REST_SECONDS)
        if isinstance(error, SMTPRecipientsRefused):
            raise NotSent("No email was sent: the mail server refused that address.") from None
        raise NotSent(TROUBLE) from None
