"""How a service says no, and what each refusal becomes over HTTP.

Services raise Django's ValidationError, or a kind of it from here, so that a form, the admin and
the API can all show the same message.
"""

from typing import Any

from django.core.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler


class Conflict(ValidationError):
    """The request is well formed, but not possible as things stand."""

    status = 409


class QuotaExceeded(ValidationError):
    status = 429


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    if not isinstance(error, ValidationError):
        return exception_handler(error, context)
    by_field = hasattr(error, "error_dict")
    body = error.message_dict if by_field else {"detail": " ".join(error.messages)}
    return Response(body, status=getattr(error, "status", 400))
