"""Reads what a request sends, as JSON or as a form."""

from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

import msgspec
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

MAX_JSON_DEPTH = 16


def valid(form: serializers.BaseSerializer) -> dict[str, Any]:
    """The form's values. A misspelt field is refused, or its default would quietly stand."""
    assert isinstance(form, serializers.Serializer)
    if unknown := set(form.initial_data) - {*_names(form), "csrfmiddlewaretoken"}:
        known = ", ".join(name for name, field in form.fields.items() if not field.read_only)
        raise ValidationError(f"There is no field {min(unknown)!r:.80}. The fields are: {known}.")
    form.is_valid(raise_exception=True)
    return form.validated_data


def _names(form: serializers.Serializer) -> Iterator[str]:
    for name, field in form.fields.items():
        yield name
        if isinstance(field, serializers.Serializer):
            # How a form sends `qualify`: as `qualify.from` and `qualify.top`.
            yield from (f"{name}.{part}" for part in field.fields)


def _json_object(text: bytes) -> dict[str, Any]:
    try:
        found = msgspec.json.decode(text.decode("utf-8-sig"), type=dict[str, Any])
    except (ValueError, msgspec.MsgspecError, RecursionError) as error:
        raise ParseError(f"That is not a JSON object: {error}") from None
    _check(found, MAX_JSON_DEPTH)
    return found


def _check(value: Any, levels_left: int) -> None:
    if isinstance(value, str) and "\0" in value:
        raise ParseError("Text cannot hold a NUL character.")
    if isinstance(value, dict | list):
        if levels_left == 0:
            raise ParseError(f"The JSON is nested more than {MAX_JSON_DEPTH} levels deep.")
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(item, levels_left - 1)


class ShallowJSONParser(BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[bytes],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        return _json_object(stream.read())


@extend_schema_field(OpenApiTypes.OBJECT)
class ObjectField(serializers.Field):
    """A JSON object. A form sends it as text, which has the same limits as a JSON body."""

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if isinstance(data, str):
            try:
                return _json_object(data.encode())
            except ParseError as error:
                raise ValidationError(error.detail) from None
        if not isinstance(data, dict):
            raise ValidationError("Give a JSON object.")
        return data

    def to_representation(self, value: dict[str, Any]) -> dict[str, Any]:
        return value


class IgnoreAccept(DefaultContentNegotiation):
    """A route has one form of answer, so asking a replay for gzip, or a sheet for CSV, is fine."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
