"""The routes by which workers answer for the bots in friendlies."""

from django.http import FileResponse, HttpRequest
from django.urls import path

from ladder.bots.models import WorkerKey
from ladder.friendlies import visits
from ladder.matches.worker_api import for_workers, storable
from workers.tickets import Question, Visit


@for_workers
def visit(request: HttpRequest, key: WorkerKey | None, friendly_id: int) -> Question | None:
    return visits.visit(key, friendly_id, storable(request, Visit))


@for_workers
def archive(request: HttpRequest, key: WorkerKey | None, friendly_id: int) -> FileResponse:
    return FileResponse(visits.source(key, friendly_id).file.open())


urlpatterns = [
    path("friendlies/<int:friendly_id>/", visit),
    path("friendlies/<int:friendly_id>/archive/", archive),
]
