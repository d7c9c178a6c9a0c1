"""A worker's only way to the service: HTTP, with its key or the shared token."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import Any
from uuid import UUID

import httpx
import msgspec
import tenacity

from workers.http_client import open_client
from workers.seats.base import CalledOff, PlatformFault
from workers.tickets import (
    Abort,
    Claim,
    Heartbeat,
    Hello,
    Live,
    Question,
    Report,
    Ticket,
    Visit,
    Welcome,
    Whereabouts,
)

# How long a call is repeated while the service is away. A result is worth the longest wait.
PATIENCE_SECONDS = 60
REPORT_PATIENCE_SECONDS = 30 * 60
# A sign of life that hangs on a dead machine must leave time for another within the lease.
SIGN_OF_LIFE_SECONDS = 10
# The service plays a replay through before it answers.
VERDICT_SECONDS = 120
# The web server hangs up on a connection that has idled for 2 s, perhaps just as we reuse it.
_CONNECTIONS = httpx.Limits(max_connections=None, keepalive_expiry=1)
_TRY_AGAIN = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


class Unreachable(PlatformFault):
    """No answer, or a failure at the service's end. Asking again may help."""


class StorageFull(Unreachable):
    """The service is there, and has no room for what we sent."""


class Refused(PlatformFault):
    """The answer was no. Asking again will not help."""


class RefusedByService(Refused, CalledOff):
    """The service itself said no, and not some proxy on the way to it."""


class Service:
    def __init__(self, url: str, token: str) -> None:
        self.token = token
        self._http = open_client(
            f"{url}/worker/v1/",
            proxy_may_read=False,
            headers={"Authorization": f"Bearer {token}"},
            timeout=30,
            limits=_CONNECTIONS,
        )

    def hello(self, hello: Hello) -> Welcome:
        answer = self._send("hello/", hello, timeout=SIGN_OF_LIFE_SECONDS)
        return msgspec.json.decode(answer, type=Welcome)

    def claim(self, attempt: UUID, claim: Claim) -> Ticket:
        answer = _repeating(PATIENCE_SECONDS)(self._send, f"attempts/{attempt}/claim/", claim)
        return msgspec.json.decode(answer, type=Ticket)

    def heartbeat(self, attempt: UUID, live: Live | None) -> None:
        self._send(f"attempts/{attempt}/heartbeat/", Heartbeat(live), timeout=SIGN_OF_LIFE_SECONDS)

    def report(
        self, attempt: UUID, report: Report, replay: bytes, written: Mapping[int, bytes] = {}
    ) -> None:
        """`written` is an archive, by seat, of the files that changed in its data folder."""
        files = {"report": msgspec.json.encode(report), "replay": replay}
        files |= {f"data-{seat}": archive for seat, archive in written.items()}
        _repeating(REPORT_PATIENCE_SECONDS)(
            self._post, f"attempts/{attempt}/report/", files=files, timeout=VERDICT_SECONDS
        )

    def abort(self, attempt: UUID, abort: Abort) -> None:
        """Not repeated: unheard, the lease lapses, and the service excuses its own downtime."""
        self._send(f"attempts/{attempt}/abort/", abort)

    def fetch_archive(self, sha256: str, target: Path) -> None:
        _repeating(PATIENCE_SECONDS)(self._download, f"archives/{sha256}/", target)

    def fetch_data(self, attempt: UUID, seat: int) -> bytes:
        return _repeating(PATIENCE_SECONDS)(self._post, f"attempts/{attempt}/data/{seat}/")

    def visit(self, friendly: int, said: Visit) -> Question | None:
        answer = _repeating(PATIENCE_SECONDS)(self._send, f"friendlies/{friendly}/", said)
        return msgspec.json.decode(answer, type=Question | None)

    def fetch_friendly_archive(self, friendly: int, target: Path) -> None:
        _repeating(PATIENCE_SECONDS)(self._download, f"friendlies/{friendly}/archive/", target)

    def whereabouts(self, bot_id: int) -> Whereabouts:
        answer = _repeating(PATIENCE_SECONDS)(self._post, f"bots/{bot_id}/whereabouts/")
        return msgspec.json.decode(answer, type=Whereabouts)

    def _send(self, route: str, message: msgspec.Struct, **options: Any) -> bytes:
        return self._post(route, content=msgspec.json.encode(message), **options)

    def _post(self, route: str, **options: Any) -> bytes:
        with self._answer(route, **options) as response:
            return response.read()

    def _download(self, route: str, target: Path) -> None:
        with self._answer(route) as response, target.open("wb") as file:
            file.writelines(response.iter_bytes())

    @contextmanager
    def _answer(self, route: str, **options: Any) -> Iterator[httpx.Response]:
        try:
            with self._http.stream("POST", route, **options) as response:
                if not response.is_success:
                    response.read()
                    raise _failure(response)
                yield response
        except httpx.TransportError as error:
            raise Unreachable(f"Cannot reach {self._http.base_url}: {error}") from None


def _failure(response: httpx.Response) -> PlatformFault:
    status = f"{response.url} answered {response.status_code}."
    if response.status_code == HTTPStatus.INSUFFICIENT_STORAGE:
        return StorageFull(status)
    if response.is_server_error or response.status_code in _TRY_AGAIN:
        return Unreachable(status)
    if response.headers.get("Content-Type") == "application/json":
        return RefusedByService(response.json().get("detail", status))
    return Refused(status)


def _repeating(seconds: float) -> tenacity.Retrying:
    def out_of_patience(state: tenacity.RetryCallState) -> bool:
        # Playing the match again would not help: the next result would find no room either.
        no_room = state.outcome is not None and isinstance(state.outcome.exception(), StorageFull)
        return not no_room and tenacity.stop_after_delay(seconds)(state)

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(Unreachable),
        wait=tenacity.wait_random_exponential(multiplier=0.2, max=3),
        stop=out_of_patience,
        reraise=True,
    )
