"""Where to send someone whose form was not acted on."""

from pathlib import PurePosixPath
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.urls import is_valid_path
from django.utils.http import url_has_allowed_host_and_scheme


def page_behind(request: HttpRequest) -> str:
    """The page that the form was on; failing that, the nearest page above its address."""
    referrer = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(referrer, request.get_host())
    if is_ours and _is_page(urlsplit(referrer).path):
        return referrer
    above = [f"{path}/" for path in PurePosixPath(request.path).parents][:-1]
    return next(filter(_is_page, [request.path, *above]), "/")


def _is_page(path: str) -> bool:
    found = is_valid_path(path)
    return found is not False and not getattr(found.func, "is_button", False)


def to_login(request: HttpRequest) -> HttpResponse:
    """A browser comes back by GET, so a form's own address would be a dead end."""
    if request.method != "POST":
        return redirect_to_login(request.get_full_path())
    messages.warning(request, "You were not logged in, so nothing was done. Log in, and try again.")
    return redirect_to_login(page_behind(request))
