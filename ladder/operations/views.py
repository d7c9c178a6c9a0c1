import logging
import os
import socket
import threading

from django.contrib.auth.decorators import login_required
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from engines.registry import broken_games
from ladder import access, files
from ladder.access import Act
from ladder.bots import fleet
from ladder.bots.models import Worker
from ladder.bots.services import house_name_clashes
from ladder.operations import figures
from ladder.operations.metrics import SiteCollector

logger = logging.getLogger(__name__)

LOST_ATTEMPTS_SHOWN = 20


def alive(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "ok"})


def _database_is_current() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def _storage_takes_a_file() -> bool:
    # One name for each thread, so that probes do not pile up on storage that refuses to delete.
    name = f"probe-{socket.gethostname()}-{os.getpid()}-{threading.get_ident()}"
    files.put(name, ContentFile(b"ready"))
    default_storage.delete(name)
    return True


def ready(request: HttpRequest) -> JsonResponse:
    """Whether this process could take a match's result. It never needs the broker."""
    checks = {"database": _database_is_current, "storage": _storage_takes_a_file}
    passed = {}
    for name, check in checks.items():
        try:
            passed[name] = check()
        except Exception as error:
            logger.warning("Not ready: %s: %s", name, error)
            passed[name] = False
    return JsonResponse(passed, status=200 if all(passed.values()) else 503)


def metrics(request: HttpRequest) -> HttpResponse:
    if not access.program_may(request, Act.READ_METRICS):
        return JsonResponse({"detail": "Send LADDER_METRICS_TOKEN as a bearer token."}, status=401)
    return HttpResponse(generate_latest(SiteCollector()), content_type=CONTENT_TYPE_LATEST)


@login_required
def workers_and_queues(request: HttpRequest) -> HttpResponse:
    access.require(request.user, Act.ADMINISTER)
    now = timezone.now()
    playing, live = figures.matches_by_worker(), set(fleet.live_workers(now))
    recent = Worker.objects.filter(seen_at__gt=now - fleet.FORGOTTEN_AFTER).order_by("name")
    rejected = figures.rejections_by_worker()
    context = {
        "workers": [
            (each, each in live, playing.get(each.name, 0), rejected.get(each.name, 0))
            for each in recent.select_related("key__competition")
        ],
        "game_problems": [*broken_games(), *house_name_clashes()],
        "backlogs": figures.backlogs(),
        "gateways": sorted(figures.bots_by_gateway(now).items()),
        "scheduler_lag": figures.scheduler_lag_seconds(now),
        "lost": figures.lost_attempts().order_by("-started_at")[:LOST_ATTEMPTS_SHOWN],
    }
    return render(request, "operations/workers_and_queues.html", context)


urlpatterns = [
    path("healthz", alive),
    path("readyz", ready),
    path("metrics", metrics),
    path("operations/", workers_and_queues, name="operations"),
]
