"""How a service says no, and what each refusal becomes over HTTP.

Services raise Django's ValidationError, or a kind of it from here, so that a form, the admin and
the API can all show the same message.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, SuspiciousOperation, ValidationError
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.views import exception_handler

OF_NO_FIELD = {NON_FIELD_ERRORS, "non_field_errors"}


class Conflict(ValidationError):
    """The request is well formed, but not possible as things stand."""

    status = 409


class QuotaExceeded(ValidationError):
    status = 429


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """Attach any refusal raised inside to one field."""
    try:
        yield
    except ValidationError as error:
        raise ValidationError({field: error.messages}) from None


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every refusal has a `detail` in words, and a list of messages under each field at fault."""
    if isinstance(error, SuspiciousOperation):
        # Django's word for a form with too many fields, files or bytes.
        return Response({"detail": str(error)}, status=400)
    if not isinstance(error, ValidationError | exceptions.ValidationError):
        return exception_handler(error, context)
    sentences, by_field = [], {}
    for field, complaint in as_serializer_error(error).items():
        messages = list(_flatten(complaint))
        if field in OF_NO_FIELD:
            sentences += messages
        else:
            sentences.append(f"{field}: {' '.join(messages)}")
            by_field[field] = messages
    body = {**by_field, "detail": " ".join(sentences)}
    return Response(body, status=getattr(error, "status", 400))


def _flatten(complaint: Any) -> Iterator[str]:
    if isinstance(complaint, dict):
        for part, inner in complaint.items():
            label = "" if isinstance(part, int) or part in OF_NO_FIELD else f"{part}: "
            yield from (label + message for message in _flatten(inner))
    elif isinstance(complaint, list):
        for inner in complaint:
            yield from _flatten(inner)
    else:
        yield str(complaint)
