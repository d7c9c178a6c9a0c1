"""Tells each caller which release answers."""

from django.http import HttpRequest, HttpResponse

from ladder import release
from ladder.api.limits import Handler


def announce_release(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response[release.HEADER] = release.version().partition("+")[0]
        return response

    return middleware
