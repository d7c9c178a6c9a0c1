"""Tells browsers to load nothing from other hosts, and to run no script that is part of a page."""

from django.http import HttpRequest, HttpResponse

from ladder.api.limits import Handler

POLICY = "; ".join(
    [
        "default-src 'self'",
        "img-src 'self' data:",
        # Charts and brackets are placed by style attributes.
        "style-src-attr 'unsafe-inline'",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware
