"""What is answered when no view has: JSON to programs, and a page to people."""

import sys
from contextlib import suppress

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.log import log_response
from django.views import defaults

from ladder import outages
from ladder.api.limits import MB, refusal

API, WORKERS_API = "/api/", "/worker/"


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not request.path_info.startswith(API):
        return defaults.bad_request(request, exception)
    if isinstance(exception, DisallowedHost):
        return refusal(400, "The Host header is not one of this site's names.")
    return refusal(400, "The request is malformed, or too large.")


def server_error(request: HttpRequest) -> HttpResponse:
    """Unlike a middleware, this also sees what fails in another, such as the check of a form."""
    _drop_upload(request)
    for_a_program = request.path_info.startswith((API, WORKERS_API))
    if not (outage := outages.behind(sys.exception())):
        if for_a_program:
            return refusal(500, "The fault is this site's, and it is in the log.")
        return defaults.server_error(request)
    response: HttpResponse
    if for_a_program:
        response = refusal(outage.status, f"{outage.summary}. Try again later.")
    else:
        # Without the request, so that it needs no database.
        page = render_to_string("outage.html", {"summary": outage.summary})
        response = HttpResponse(page, status=outage.status)
    # Django then logs no traceback, which for every request would fill a disk by itself.
    log_response("%s: %s", request.path, str(outage), response=response, request=request)
    return response


def _drop_upload(request: HttpRequest) -> None:
    # Django leaves a half-written temporary file to the garbage collector.
    for handler in request.upload_handlers:
        with suppress(OSError):
            handler.upload_interrupted()
    # A client hears no answer that comes before it has sent everything.
    with suppress(OSError):
        while request.read(MB):
            pass
