"""A site's REST API, as the bot author's commands use it. Every failure becomes a Refusal."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from time import sleep
from typing import Any
from urllib.parse import quote

import httpx

from ladder import release
from ladder.cli import credentials
from ladder.cli.errors import Refusal, WrongCall
from ladder.cli.local_play import printable
from protos.proxies import is_loopback
from workers.http_client import BadSetting, open_client

DEFAULT_URL = "http://127.0.0.1:8000"
# How often a read is asked for again after a 429, and the longest wait before each time.
MOST_WAITS = 10
LONGEST_WAIT_SECONDS = 300


class Missing(Refusal):
    """The site has no such thing."""


class Unreachable(Refusal):
    """The site is away, perhaps not for long."""


def site_url(typed: str) -> str:
    """The site's address, from that of any of its pages. Only loopback defaults to plain HTTP."""
    typed = typed.strip()
    if "://" not in typed:
        typed = f"{'http' if is_loopback(typed) else 'https'}://{typed}"
    try:
        url = httpx.URL(typed)
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 65536:
            return str(httpx.URL(scheme=url.scheme, host=url.host, port=url.port))
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise WrongCall(f"{typed!r} is not a site's address, such as {DEFAULT_URL}.")


def current_url() -> str:
    return site_url(os.environ.get("LADDER_URL") or credentials.load().url or DEFAULT_URL)


def current_site() -> "Site":
    url = current_url()
    return Site(url, os.environ.get("LADDER_TOKEN") or credentials.load().account(url).token)


@cache
def _advise_upgrade(url: str, theirs: str | None) -> None:
    """Once. Whoever has the whole product did not get it from the site, and upgrades otherwise."""
    if theirs and release.is_authors_package() and theirs != release.version().partition("+")[0]:
        advice = f"{url} runs release {theirs:.40}. To match it: {release.install_command(url)}"
        print(printable(f"ladder: {advice}"), file=sys.stderr)


def route(*parts: object) -> str:
    """A route in which each part, whatever a user typed, stays one segment."""
    return "".join(f"{quote(str(part), safe='').replace('.', '%2E')}/" for part in parts)


class Site:
    def __init__(self, url: str, token: str = "") -> None:
        self.url = url
        self._token = token = token.strip()
        if not (token.isascii() and token.isprintable()):
            raise WrongCall("The API token has characters that no token has. Copy it again.")
        try:
            self._http = open_client(
                f"{url}/api/v1/",
                # An author's network may have no other way out.
                proxy_may_read=True,
                headers={"Authorization": f"Bearer {token}"} if token else {},
                event_hooks={"response": [self._note_release]},
                # The answer to a large upload comes only once it has been unpacked.
                timeout=httpx.Timeout(180, connect=10),
            )
        except BadSetting as error:
            raise WrongCall(str(error)) from None

    def _note_release(self, response: httpx.Response) -> None:
        _advise_upgrade(self.url, response.headers.get(release.HEADER))

    @property
    def has_token(self) -> bool:
        return bool(self._token)

    def user(self) -> str:
        if not self._token:
            raise Refusal(f"You are not logged in to {self.url}. Run `ladder login`.")
        return self.get("me/")["name"]

    def get(self, route: str, **query: Any) -> Any:
        return self._json(self._request("GET", route, params=query))

    def find(self, route: str) -> Any:
        """As `get`, but None if there is no such thing."""
        try:
            return self.get(route)
        except Missing:
            return None

    def post(self, route: str, **request: Any) -> Any:
        return self._json(self._request("POST", route, **request))

    def patch(self, route: str, **request: Any) -> Any:
        return self._json(self._request("PATCH", route, **request))

    def delete(self, route: str) -> None:
        self._request("DELETE", route)

    def fetch(self, route: str, **query: Any) -> bytes:
        return self._request("GET", route, params=query).content

    def each(self, route: str, **query: Any) -> Iterator[Any]:
        """Every row of a list, page after page."""
        for page in self.pages(route, **query):
            yield from page["results"]

    def pages(self, route: str, **query: Any) -> Iterator[Any]:
        while True:
            page = self.get(route, **query)
            yield page
            if not page["next"]:
                return
            following = httpx.URL(page["next"]).params
            query = {name: following.get_list(name) for name in following}

    def _request(self, method: str, route: str, **request: Any) -> httpx.Response:
        try:
            response = self._patiently(method, route, **request)
        except httpx.RequestError as error:
            raise Unreachable(
                f"Cannot reach {self.url}: {error}. `ladder login URL` chooses the site."
            ) from None
        if response.is_success:
            return response
        if response.is_server_error:
            trouble = f"{self.url} is in trouble: HTTP {response.status_code}."
            with suppress(ValueError):
                trouble += f" {printable(_sentences(response.json()))}"
            raise Unreachable(trouble)
        if response.is_redirect:
            moved = printable(response.headers.get("Location", ""))
            raise Refusal(f"{self.url} has moved to {moved}. Run `ladder login` with that address.")
        if response.status_code == httpx.codes.UNAUTHORIZED and self._token:
            raise Refusal(f"{self.url} does not accept that API token. Run `ladder login`.")
        if response.status_code == httpx.codes.REQUEST_ENTITY_TOO_LARGE:
            raise Refusal(f"That is more than {self.url} takes in one upload.")
        refusal = Missing if response.status_code == httpx.codes.NOT_FOUND else Refusal
        raise refusal(printable(_sentences(self._json(response))))

    def _patiently(self, method: str, route: str, **request: Any) -> httpx.Response:
        """Only a read waits out a 429. To anything else, it may mean a quota that is used up."""
        for waits in range(MOST_WAITS):
            response = self._http.request(method, route, **request)
            if method != "GET" or response.status_code != httpx.codes.TOO_MANY_REQUESTS:
                return response
            asked = response.headers.get("Retry-After", "")
            seconds = min(float(asked) if asked.isdecimal() else 2**waits, LONGEST_WAIT_SECONDS)
            print(f"{self.url} asks us to slow down. Waiting {seconds:g} s.", file=sys.stderr)
            sleep(seconds)
        return self._http.request(method, route, **request)

    def _json(self, response: httpx.Response) -> Any:
        try:
            return response.json()
        except ValueError:
            raise Refusal(
                f"{self.url} answered HTTP {response.status_code}, and not as Tabletop Ladder does."
            ) from None


def _sentences(complaint: Any) -> str:
    return str(complaint.get("detail", complaint) if isinstance(complaint, dict) else complaint)
