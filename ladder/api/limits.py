"""Refuses oversized or malformed requests before anything spends memory or disk on them."""

import re
from collections.abc import Callable, Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import parse_header_parameters

from ladder.api.returning import to_login

MB = 1024 * 1024
MAX_BODY_MB = 1
# A file of exactly the limit still fits, with the form's framing around it.
FRAMING_BYTES = 4096
# A bot's upload or data, by the API or by the site's form, and a worker's report.
TAKES_A_FILE = re.compile(
    r"(/api/v1)?/bots/[^/]+/(versions|data)/|/worker/v1/attempts/[^/]+/report/"
)
TAKES_A_ROSTER = re.compile(r"(/api/v1)?/competitions/[^/]+/roster/")
ROSTER_MB = 5
CHARSETS = ("utf-8", "utf8", "us-ascii", "iso-8859-1")

Handler = Callable[[HttpRequest], HttpResponse]


def refusal(status: int, detail: str) -> JsonResponse:
    return JsonResponse({"detail": detail}, status=status)


def _is_over(request: HttpRequest, megabytes: int) -> bool:
    length = request.META.get("CONTENT_LENGTH") or "0"
    return not length.isdecimal() or float(length) > megabytes * MB + FRAMING_BYTES


class RefuseUnfitRequests(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> JsonResponse | None:
        is_form = request.content_type == "multipart/form-data"
        carries_file = is_form and TAKES_A_FILE.fullmatch(request.path_info)
        limit_mb = settings.UPLOAD_MB if carries_file else MAX_BODY_MB
        if TAKES_A_ROSTER.fullmatch(request.path_info):
            limit_mb = ROSTER_MB
        if _is_over(request, limit_mb):
            return refusal(413, f"The request is larger than the limit of {limit_mb} MB.")
        # Django would take such a body for an empty one.
        if "Transfer-Encoding" in request.headers and not request.META.get("CONTENT_LENGTH"):
            return refusal(411, "Send the body with a Content-Length, not in chunks.")
        # Django would decode the form and the query with any codec that Python has.
        if request.encoding and request.encoding.lower() not in CHARSETS:
            return refusal(415, "Send text as UTF-8.")
        # PostgreSQL cannot even compare text that holds a NUL.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return refusal(400, "An address cannot hold a NUL character.")
        return None

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        """The CSRF check, which comes next, reads the whole form before a page asks who calls."""
        checked = not getattr(view, "csrf_exempt", False)
        if checked and _is_over(request, MAX_BODY_MB) and not request.user.is_authenticated:
            # A browser shows no answer that comes before it has sent everything.
            while "Referer" in request.headers and request.read(MB):
                pass
            return to_login(request)
        return None


def refuse_unreadable_content_types(application: WSGIApplication) -> WSGIApplication:
    """Django reads this header before any middleware runs, and fails on an unknown encoding."""

    def guarded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        try:
            _, parameters = parse_header_parameters(environ.get("CONTENT_TYPE", ""))
            readable = all(value.isprintable() for value in parameters.values())
        except (ValueError, TypeError):
            readable = False
        if readable:
            return application(environ, start_response)
        answer = refusal(400, "The Content-Type header is malformed.")
        start_response("400 Bad Request", list(answer.items()))
        return [answer.content]

    return guarded
