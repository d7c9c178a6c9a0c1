"""The OpenAPI description of the API."""

from functools import cache
from typing import Any

from django.http import HttpResponse
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request

REFUSAL = {
    "type": "object",
    "description": "Beside `detail`, each field at fault has a list of messages.",
    "properties": {"detail": {"type": "string"}},
    "additionalProperties": {"type": "array", "items": {"type": "string"}},
    "required": ["detail"],
}


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "ladder.accounts.authentication.BearerAuthentication"
    name = "bearerAuth"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From POST /api/v1/tokens/."}


def add_refusals(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["components"]["schemas"]["Refusal"] = REFUSAL
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Refusal"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            operation["responses"]["4XX"] = {"description": "Refused.", "content": content}
            operation["responses"]["5XX"] = {"description": "The site failed.", "content": content}
    return result


@cache
def _document() -> bytes:
    """Built once: anyone may ask for it, and it takes far longer than any other answer."""
    return OpenApiJsonRenderer().render(SchemaGenerator().get_schema(public=True))


@extend_schema(exclude=True)
@api_view()
def schema(request: Request) -> HttpResponse:
    return HttpResponse(_document(), content_type="application/json")
