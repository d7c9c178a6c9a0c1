"""A worker's only way to the service: HTTP, with the worker token."""

from pathlib import Path
from typing import Any
from uuid import UUID

import httpx
import msgspec
import tenacity

from workers.seats.base import PlatformFault
from workers.tickets import (
    Abort,
    Claim,
    Heartbeat,
    Hello,
    Live,
    Report,
    Ticket,
    Welcome,
    Whereabouts,
)

# How long a call is repeated while the service is away. A result is worth the longest wait.
PATIENCE_SECONDS = 60
REPORT_PATIENCE_SECONDS = 30 * 60


class Unreachable(PlatformFault):
    """No answer, or a failure at the service's end. Asking again may help."""


class Refused(PlatformFault):
    """The service said no. Asking again will not help."""


class Service:
    def __init__(self, url: str, token: str) -> None:
        self.token = token
        self._http = httpx.Client(
            base_url=f"{url}/worker/v1/", headers={"Authorization": f"Bearer {token}"}, timeout=30
        )

    def hello(self, hello: Hello) -> Welcome:
        return msgspec.json.decode(self._send("hello/", hello), type=Welcome)

    def claim(self, attempt: UUID, claim: Claim) -> Ticket:
        answer = _repeating(PATIENCE_SECONDS)(self._send, f"attempts/{attempt}/claim/", claim)
        return msgspec.json.decode(answer, type=Ticket)

    def heartbeat(self, attempt: UUID, live: Live | None) -> None:
        self._send(f"attempts/{attempt}/heartbeat/", Heartbeat(live))

    def report(self, attempt: UUID, report: Report, replay: bytes) -> None:
        files = {"report": msgspec.json.encode(report), "replay": replay}
        _repeating(REPORT_PATIENCE_SECONDS)(self._post, f"attempts/{attempt}/report/", files=files)

    def abort(self, attempt: UUID, detail: str) -> None:
        """Not repeated: unheard, the lease lapses, and the service excuses its own downtime."""
        self._send(f"attempts/{attempt}/abort/", Abort(detail))

    def fetch_archive(self, sha256: str, target: Path) -> None:
        target.write_bytes(_repeating(PATIENCE_SECONDS)(self._post, f"archives/{sha256}/"))

    def locate(self, bot_id: int) -> str | None:
        answer = _repeating(PATIENCE_SECONDS)(self._post, f"bots/{bot_id}/whereabouts/")
        return msgspec.json.decode(answer, type=Whereabouts).gateway

    def _send(self, route: str, message: msgspec.Struct) -> bytes:
        return self._post(route, content=msgspec.json.encode(message))

    def _post(self, route: str, **body: Any) -> bytes:
        try:
            response = self._http.post(route, **body)
        except httpx.TransportError as error:
            raise Unreachable(f"Cannot reach {self._http.base_url}: {error}") from None
        if response.is_success:
            return response.content
        status = f"{response.url} answered {response.status_code}."
        if response.is_server_error:
            raise Unreachable(status)
        explained = response.headers.get("Content-Type") == "application/json"
        raise Refused(response.json()["detail"] if explained else status)


def _repeating(seconds: float) -> tenacity.Retrying:
    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(Unreachable),
        wait=tenacity.wait_random_exponential(multiplier=0.2, max=3),
        stop=tenacity.stop_after_delay(seconds),
        reraise=True,
    )
