"""Puts the API behind `ladder.access`."""

from typing import Any

from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from ladder import access
from ladder.access import Act


def act_of(view: Any, method: str) -> Act | None:
    """What a view's `acts` calls the request: by its action, or else by its method."""
    act = getattr(view, "acts", {}).get(getattr(view, "action", None) or method)
    # A method that the route does not have is answered with a 405.
    harmless = method in SAFE_METHODS or not hasattr(view, method.lower())
    return act or (Act.READ if harmless else None)


class AskThePolicy(BasePermission):
    """Turns away those who could not do it to anything. The service asks about its subject."""

    def has_permission(self, request: Request, view: Any) -> bool:
        act = act_of(view, str(request.method))
        if act and not access.might(request.user, act, to_one_named=bool(view.kwargs)):
            self.message = access.refusal(act)
            return False
        return act is not None
