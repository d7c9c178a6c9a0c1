"""The viewer's positions, and hints: work for which a web thread computes, and so is rationed."""

import io
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, cast

from cachetools import LRUCache, cached
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from rest_framework.throttling import UserRateThrottle

from engines.replay import ReplayError
from engines.study import Study
from ladder.api.errors import Conflict, QuotaExceeded
from ladder.api.limits import refusal

A_MINUTE = 60
# Of a process's threads. The rest stay free for pages and workers.
_room = threading.BoundedSemaphore(2)
WAIT_SECONDS = 2.0

View = Callable[..., HttpResponse]


class Busy(ValidationError):
    status = 503


class Throttle(UserRateThrottle):
    """By user, and for a stranger by address."""

    scope = "studies"
    rate = f"{A_MINUTE}/minute"


def for_the_viewer(view: View) -> View:
    """Its script shows a refusal's `detail`."""

    @wraps(view)
    def explained(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, **kwargs)
        except ValidationError as error:
            return refusal(getattr(error, "status", 400), " ".join(error.messages))
        except (Http404, PermissionDenied) as error:
            return refusal(404 if isinstance(error, Http404) else 403, str(error))

    return explained


@contextmanager
def rationed(request: HttpRequest) -> Iterator[None]:
    if not _room.acquire(timeout=WAIT_SECONDS):
        raise Busy("The site is busy.")
    try:
        if not Throttle().allow_request(cast(Any, request), cast(Any, None)):
            raise QuotaExceeded(f"You may have {A_MINUTE} views and hints a minute. Wait a little.")
        yield
    except ReplayError as error:
        raise Conflict(f"The replay cannot be played again: {error}.") from None
    finally:
        _room.release()


def number_in(request: HttpRequest, name: str) -> int | None:
    given = request.GET.get(name)
    if given is not None and not (given.isascii() and given.isdecimal() and len(given) < 10):
        raise ValidationError(f"Give `{name}` as a whole number.")
    return None if given is None else int(given)


def positions(request: HttpRequest, replay: bytes) -> HttpResponse:
    packed = _packed(request, replay, number_in(request, "seat"))
    return HttpResponse(packed, content_type="application/gzip")


# A whole class opens the same match at once.
@cached(LRUCache(32), key=lambda request, *rest: rest, condition=threading.Condition())
def _packed(request: HttpRequest, replay: bytes, seat: int | None) -> bytes:
    with rationed(request):
        return Study(io.BytesIO(replay)).packed(seat)
