"""The routes that only workers call. They are no part of the public API."""

import logging
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any
from uuid import UUID

import msgspec
from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.urls import path
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from ladder import access
from ladder.access import Act
from ladder.api.errors import Conflict
from ladder.bots import presence
from ladder.bots.models import BotVersion
from ladder.matches import attempts, recovery
from ladder.matches.models import OPEN
from workers.environment import disk_was_full
from workers.tickets import Abort, Claim, Heartbeat, Hello, Report, Welcome, Whereabouts

logger = logging.getLogger(__name__)


def for_workers(view: Callable[..., Any]) -> Callable[..., HttpResponseBase]:
    @csrf_exempt
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if not access.program_may(request, Act.PLAY_MATCHES):
            return JsonResponse({"detail": "That is not this site's worker token."}, status=401)
        try:
            answer = require_POST(view)(request, **kwargs)
        except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
            return JsonResponse({"detail": str(error)}, status=400)
        except ObjectDoesNotExist as error:
            return JsonResponse({"detail": str(error)}, status=404)
        except Conflict as error:
            return JsonResponse({"detail": error.message}, status=409)
        except OSError as error:
            if not disk_was_full(error):
                raise
            logger.error("The disk is full, so results wait at their workers: %s", error)
            return HttpResponse(status=HTTPStatus.INSUFFICIENT_STORAGE)
        if isinstance(answer, HttpResponseBase):
            return answer
        return HttpResponse(msgspec.json.encode(answer), content_type="application/json")

    return guarded


@for_workers
def hello(request: HttpRequest) -> Welcome:
    lacking = recovery.greet(msgspec.json.decode(request.body, type=Hello))
    return Welcome(call_every_seconds=settings.LEASE_SECONDS / 6, lacking=lacking)


@for_workers
def claim(request: HttpRequest, attempt: UUID) -> object:
    wanted = msgspec.json.decode(request.body, type=Claim)
    return attempts.claim(attempt, wanted.match, wanted.worker, wanted.instance)


@for_workers
def heartbeat(request: HttpRequest, attempt: UUID) -> None:
    attempts.heartbeat(attempt, msgspec.json.decode(request.body, type=Heartbeat).live)


@for_workers
def report(request: HttpRequest, attempt: UUID) -> None:
    if request.FILES.keys() != {"report", "replay"}:
        raise msgspec.ValidationError("Send the files `report` and `replay`.")
    result, replay = (request.FILES.getlist(name)[0] for name in ("report", "replay"))
    attempts.report(attempt, msgspec.json.decode(result.read(), type=Report), replay)


@for_workers
def abort(request: HttpRequest, attempt: UUID) -> None:
    given = msgspec.json.decode(request.body, type=Abort)
    attempts.abort(attempt, given.detail, excused=given.excused)


@for_workers
def archive(request: HttpRequest, sha256: str) -> FileResponse:
    # Only while a match needs it, so that one worker's token does not open every bot's source.
    playing = BotVersion.objects.filter(
        sha256=sha256, seats__match__applied=False, seats__match__status__in=OPEN
    )
    return FileResponse(playing.exclude(file="")[:1].get().file.open())


@for_workers
def whereabouts(request: HttpRequest, bot_id: int) -> Whereabouts:
    gateway = presence.locate(bot_id)
    return Whereabouts(gateway, None if gateway else presence.open_gateway(timezone.now()))


urlpatterns = [
    path("hello/", hello),
    path("attempts/<uuid:attempt>/claim/", claim),
    path("attempts/<uuid:attempt>/heartbeat/", heartbeat),
    path("attempts/<uuid:attempt>/report/", report),
    path("attempts/<uuid:attempt>/abort/", abort),
    path("archives/<slug:sha256>/", archive),
    path("bots/<int:bot_id>/whereabouts/", whereabouts),
]
