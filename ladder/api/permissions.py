from typing import Any

from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request


class IsOrganiser(BasePermission):
    message = "Only an organiser may do this."

    def has_permission(self, request: Request, view: Any) -> bool:
        return getattr(request.user, "is_organiser", False)


class IsOrganiserOrReadOnly(IsOrganiser):
    def has_permission(self, request: Request, view: Any) -> bool:
        return request.method in SAFE_METHODS or super().has_permission(request, view)
