from django.contrib import admin
from django.http import HttpRequest, JsonResponse
from django.urls import URLPattern, URLResolver, include, path, re_path
from django.views.decorators.csrf import csrf_exempt

from ladder.api import failures
from ladder.api.schema import schema

handler400, handler500 = failures.bad_request, failures.server_error


def no_such_route(request: HttpRequest) -> JsonResponse:
    detail = "No such route. Routes end in a slash, and /api/v1/schema/ lists them."
    return JsonResponse({"detail": detail}, status=404)


api: list[URLPattern | URLResolver] = [
    path("", include("ladder.accounts.api")),
    path("", include("ladder.bots.catalogue")),
    path("", include("ladder.removal.api")),
    path("", include("ladder.matches.api")),
    path("", include("ladder.matches.data_api")),
    path("", include("ladder.comparisons.api")),
    path("", include("ladder.rulings.api")),
    path("", include("ladder.ladders.api")),
    path("", include("ladder.tournaments.api")),
    path("", include("ladder.competitions.api")),
    path("", include("ladder.milestones.api")),
    path("", include("ladder.hosts.api")),
    path("", include("ladder.operations.api")),
    path("schema/", schema, name="schema"),
]

urlpatterns = [
    path("", include("ladder.web.urls")),
    path("api/v1/", include(api)),
    path("worker/v1/", include("ladder.matches.worker_api")),
    path("worker/v1/", include("ladder.friendlies.worker_api")),
    re_path("^api/", csrf_exempt(no_such_route)),
    path("admin/", admin.site.urls),
    path("", include("ladder.operations.views")),
]
