"""The routes that only workers call. They are no part of the public API."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar
from uuid import UUID

import msgspec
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
from ladder.bots.models import Bot, WorkerKey
from ladder.matches import attempts, data_folders, passes, recovery, verification
from ladder.matches.models import Attempt
from workers.tickets import Abort, Claim, Heartbeat, Hello, Welcome, Whereabouts

Message = TypeVar("Message", bound=msgspec.Struct)


def _why_turned_away(request: HttpRequest, key: WorkerKey | None) -> str:
    if key:
        return f"The key of the worker {key} is revoked." if key.revoked_at else ""
    if access.program_may(request, Act.PLAY_MATCHES):
        return ""
    return "That is neither a worker's key nor this site's worker token."


def for_workers(view: Callable[..., Any]) -> Callable[..., HttpResponseBase]:
    """The view is given the caller's key, or None for the shared token."""

    @csrf_exempt
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        key = passes.key_of(access.bearer(request))
        if refusal := _why_turned_away(request, key):
            return JsonResponse({"detail": refusal}, status=401)
        try:
            answer = require_POST(view)(request, key, **kwargs)
        except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
            return JsonResponse({"detail": str(error)}, status=400)
        except ObjectDoesNotExist as error:
            return JsonResponse({"detail": str(error)}, status=404)
        except Conflict as error:
            return JsonResponse({"detail": error.message}, status=409)
        if isinstance(answer, HttpResponseBase):
            return answer
        return HttpResponse(msgspec.json.encode(answer), content_type="application/json")

    return guarded


def storable(request: HttpRequest, kind: type[Message]) -> Message:
    if b"\\u0000" in request.body:
        raise msgspec.ValidationError("Text cannot hold a NUL character.")
    return msgspec.json.decode(request.body, type=kind)


def _own(key: WorkerKey | None, attempt: UUID) -> Attempt:
    return Attempt.objects.defer("live").get(pk=attempt, key=key)


@for_workers
def hello(request: HttpRequest, key: WorkerKey | None) -> Welcome:
    return recovery.greet(storable(request, Hello), key)


@for_workers
def claim(request: HttpRequest, key: WorkerKey | None, attempt: UUID) -> object:
    wanted = storable(request, Claim)
    return attempts.claim(attempt, wanted.match, wanted.worker, wanted.instance, key)


@for_workers
def heartbeat(request: HttpRequest, key: WorkerKey | None, attempt: UUID) -> None:
    attempts.heartbeat(attempt, storable(request, Heartbeat).live, key)


@for_workers
def report(request: HttpRequest, key: WorkerKey | None, attempt: UUID) -> None:
    own = _own(key, attempt)
    sent = {name: request.FILES.getlist(name)[0] for name in request.FILES}
    seats = own.match.seats.values_list("number", flat=True) if own.match.data else []
    written = {seat: sent.pop(f"data-{seat}") for seat in seats if f"data-{seat}" in sent}
    if sent.keys() != {"report", "replay"}:
        raise msgspec.ValidationError("Send the files `report` and `replay`.")
    verification.receive(own, sent["report"], sent["replay"], written)


@for_workers
def data(request: HttpRequest, key: WorkerKey | None, attempt: UUID, seat: int) -> HttpResponse:
    attempts.require_held(own := _own(key, attempt))
    return HttpResponse(data_folders.lend(own, seat), content_type="application/zip")


@for_workers
def abort(request: HttpRequest, key: WorkerKey | None, attempt: UUID) -> None:
    given = msgspec.json.decode(request.body, type=Abort)
    blame = {"excused": given.excused, "blameless": given.blameless}
    attempts.abort(_own(key, attempt).pk, given.detail, seat=given.seat, **blame)


@for_workers
def archive(request: HttpRequest, key: WorkerKey | None, sha256: str) -> FileResponse:
    return FileResponse(passes.source(key, sha256).file.open())


@for_workers
def whereabouts(request: HttpRequest, key: WorkerKey | None, bot_id: int) -> Whereabouts:
    if not passes.may_look_for(key, bot_id):
        raise Bot.DoesNotExist("No attempt of yours seats that bot.")
    gateway = presence.locate(bot_id)
    return Whereabouts(gateway, None if gateway else presence.open_gateway(timezone.now()))


urlpatterns = [
    path("hello/", hello),
    path("attempts/<uuid:attempt>/claim/", claim),
    path("attempts/<uuid:attempt>/heartbeat/", heartbeat),
    path("attempts/<uuid:attempt>/report/", report),
    path("attempts/<uuid:attempt>/abort/", abort),
    path("attempts/<uuid:attempt>/data/<int:seat>/", data),
    path("archives/<slug:sha256>/", archive),
    path("bots/<int:bot_id>/whereabouts/", whereabouts),
]
