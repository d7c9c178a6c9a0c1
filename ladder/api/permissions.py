import secrets
from typing import Any

from django.http import HttpRequest
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request


class IsOrganiser(BasePermission):
    message = "Only an organiser may do this."

    def has_permission(self, request: Request, view: Any) -> bool:
        return getattr(request.user, "is_organiser", False)


class IsOrganiserOrReadOnly(IsOrganiser):
    def has_permission(self, request: Request, view: Any) -> bool:
        return request.method in SAFE_METHODS or super().has_permission(request, view)


def bears(request: HttpRequest, token: str) -> bool:
    """Whether the request shows this token from the settings. One that is unset admits nobody."""
    given = request.headers.get("Authorization", "").encode()
    return bool(token) and secrets.compare_digest(given, f"Bearer {token}".encode())
