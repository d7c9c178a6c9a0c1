from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import IntegrityError
from django.utils import timezone
from knox.auth import TokenAuthentication
from knox.models import AuthToken
from rest_framework.exceptions import AuthenticationFailed

from ladder.accounts.models import TokenDetails

# A script may poll many times a second, and should not cost a write each time.
USE_NOTED_EVERY = timedelta(minutes=5)


class BearerAuthentication(TokenAuthentication):
    def authenticate_credentials(self, token: bytes) -> Any:
        # Knox would decode anything else, and hand it to the database.
        if not token.isalnum():
            raise AuthenticationFailed("Invalid token.")
        user, row = super().authenticate_credentials(token)
        _note_use(row)
        return user, row


def _note_use(token: AuthToken) -> None:
    now = timezone.now()
    if not TokenDetails.objects.filter(
        token=token, last_used_at__gt=now - USE_NOTED_EVERY
    ).exists():
        # It may have been revoked this very moment.
        with suppress(IntegrityError):
            TokenDetails.objects.update_or_create(token=token, defaults={"last_used_at": now})
