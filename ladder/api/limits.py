"""Refuses oversized or malformed requests before anything spends memory on them."""

from collections.abc import Callable, Mapping
from typing import IO, Any

import msgspec
from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser

MB = 1024 * 1024
MAX_BODY_MB = 1
MAX_JSON_DEPTH = 16

Handler = Callable[[HttpRequest], HttpResponse]


def refuse_unfit_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        carries_file = request.content_type == "multipart/form-data"
        limit_mb = settings.UPLOAD_MB if carries_file else MAX_BODY_MB
        length = request.META.get("CONTENT_LENGTH") or "0"
        # A file of exactly the limit still fits, with the form's framing around it.
        if not length.isdecimal() or int(length) > limit_mb * MB + 4096:
            detail = f"The request is larger than the limit of {limit_mb} MB."
            return JsonResponse({"detail": detail}, status=413)
        # PostgreSQL cannot even compare text that holds a NUL.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return JsonResponse({"detail": "An address cannot hold a NUL character."}, status=400)
        return get_response(request)

    return middleware


class ShallowJSONParser(BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[bytes],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        try:
            body = msgspec.json.decode(stream.read().decode("utf-8-sig"), type=dict[str, Any])
        except (ValueError, msgspec.MsgspecError, RecursionError) as error:
            raise ParseError(f"The body is not a JSON object: {error}") from None
        _check(body, MAX_JSON_DEPTH)
        return body


def _check(value: Any, levels_left: int) -> None:
    if isinstance(value, str) and "\0" in value:
        raise ParseError("Text cannot hold a NUL character.")
    if isinstance(value, dict | list):
        if levels_left == 0:
            raise ParseError(f"The body is nested more than {MAX_JSON_DEPTH} levels deep.")
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(item, levels_left - 1)
