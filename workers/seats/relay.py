"""One stream from a seat to a gateway, with the timed waits that gRPC's blocking API lacks."""

import threading
from collections.abc import Iterator
from pathlib import Path
from queue import Empty, SimpleQueue

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from protos.channels import bearer, open_channel
from protos.tabletop.v1.relay_pb2 import RelayRequest, RelayResponse
from protos.tabletop.v1.relay_pb2_grpc import RelayServiceStub
from workers.seats import spare_channels

FLUSH_SECONDS = 2.0
HEALTH_SECONDS = 5.0


class GatewayLost(Exception):
    """The gateway cannot be reached, or no longer answers."""


def admits_bots(address: str, ca_file: Path | str | None) -> bool:
    question = HealthCheckRequest(service="tabletop.v1.BotService")
    try:
        with open_channel(address, ca_file, direct=True) as channel:
            answer = HealthStub(channel).Check(question, timeout=HEALTH_SECONDS)
    except (grpc.RpcError, ValueError, OSError):
        return False
    return answer.status == HealthCheckResponse.SERVING


class RelayStream:
    def __init__(self, address: str, token: str, ca_file: Path | str | None) -> None:
        self._outbox: SimpleQueue[RelayRequest | None] = SimpleQueue()
        self._inbox: SimpleQueue[RelayResponse | GatewayLost] = SimpleQueue()
        self._gateway = spare_channels.Gateway(address, ca_file)
        self._channel = spare_channels.take(self._gateway)
        self._ended_well = False
        call = RelayServiceStub(self._channel).Relay(
            iter(self._outbox.get, None), metadata=bearer(token)
        )
        self._reader = threading.Thread(target=self._read, args=(call, address), daemon=True)
        self._reader.start()

    def _read(self, call: Iterator[RelayResponse], address: str) -> None:
        why = "it ended the stream"
        try:
            for response in call:
                self._inbox.put(response)
            self._ended_well = True
        except grpc.RpcError as error:
            why = f"{error.code().name}: {error.details()}"
        self._inbox.put(GatewayLost(f"the gateway at {address} was lost ({why})"))

    @property
    def is_open(self) -> bool:
        return self._reader.is_alive()

    def send(self, request: RelayRequest) -> None:
        self._outbox.put(request)

    def receive(self, seconds: float) -> RelayResponse | None:
        """The next message, or None if none comes in time."""
        try:
            received = self._inbox.get(timeout=max(seconds, 0))
        except Empty:
            return None
        if isinstance(received, GatewayLost):
            raise received
        return received

    def close(self, *, flush: bool = False) -> None:
        self._outbox.put(None)
        if flush:
            self._reader.join(FLUSH_SECONDS)
        if flush and self._ended_well:
            spare_channels.leave(self._gateway, self._channel)
        else:
            self._channel.close()
            spare_channels.discard(self._gateway)
