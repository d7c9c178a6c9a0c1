"""Runs a gateway until it is told to stop."""

import asyncio
import logging
import resource
import signal
import ssl
from contextlib import suppress
from pathlib import Path

import grpc
from grpc_health.v1 import health, health_pb2_grpc
from grpc_health.v1.health_pb2 import HealthCheckResponse
from grpc_reflection.v1alpha import reflection

from ladder.gateway import limits
from ladder.gateway.roster import Roster
from ladder.gateway.services import BotService, RelayService
from protos.channels import parse_address
from protos.tabletop.v1 import bot_pb2_grpc, relay_pb2_grpc
from workers.environment import CannotServe

BOT_SERVICE = "tabletop.v1.BotService"
STOP_WITHIN_SECONDS = 2.0

_OPTIONS = [
    # Otherwise a second gateway on a port in use starts, and takes half of its connections.
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", limits.MAX_MESSAGE_BYTES),
    ("grpc.max_allowed_incoming_connections", limits.MAX_STREAMS),
    ("grpc.max_concurrent_streams", 256),
    ("grpc.server_handshake_timeout_ms", 10_000),
    ("grpc.max_connection_idle_ms", 30_000),
    # Keeps what is buffered for an unread stream at the initial window.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 4_000),
    # gRPC cancels calls beyond these while Python is busy; a restart brings all bots at once.
    ("grpc.server.max_pending_requests", limits.MAX_BOTS),
    ("grpc.server.max_pending_requests_hard_limit", 2 * limits.MAX_BOTS),
]

logger = logging.getLogger(__name__)


def serve(
    bind: str, advertise: str, certificate: Path | None = None, key: Path | None = None
) -> None:
    """Listen on `bind` until SIGTERM or SIGINT. Workers are told to dial `advertise`.

    With a certificate chain and its private key, both PEM files, the port speaks TLS.
    """
    try:
        parse_address(advertise)
    except ValueError as error:
        raise CannotServe(str(error)) from None
    credentials = _credentials(certificate, key)
    _allow_open_files(limits.MAX_STREAMS + 1_000)
    asyncio.run(_serve(bind, advertise, credentials))


def _credentials(certificate: Path | None, key: Path | None) -> grpc.ServerCredentials | None:
    if certificate is None and key is None:
        return None
    if certificate is None or key is None:
        raise CannotServe("TLS needs both a certificate and its key.")
    try:
        # gRPC would report a faulty pair only as a port that it cannot bind.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except OSError as error:
        raise CannotServe(f"Cannot use {certificate} and {key} for TLS: {error}") from None
    return grpc.ssl_server_credentials([(key.read_bytes(), certificate.read_bytes())])


def _allow_open_files(wanted: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard != resource.RLIM_INFINITY:
        wanted = min(wanted, hard)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


async def _serve(bind: str, advertise: str, credentials: grpc.ServerCredentials | None) -> None:
    roster = Roster(advertise)
    checks = health.aio.HealthServicer()
    server = grpc.aio.server(options=_OPTIONS, maximum_concurrent_rpcs=limits.MAX_STREAMS)
    bot_pb2_grpc.add_BotServiceServicer_to_server(BotService(roster), server)
    relay_pb2_grpc.add_RelayServiceServicer_to_server(RelayService(roster), server)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    reflection.enable_server_reflection(
        [BOT_SERVICE, health.SERVICE_NAME, reflection.SERVICE_NAME], server
    )
    try:
        if credentials:
            server.add_secure_port(bind, credentials)
        else:
            server.add_insecure_port(bind)
    except RuntimeError:
        raise CannotServe(f"The gateway cannot listen on {bind}. Is the port in use?") from None

    async def report_health(can_admit_bots: bool) -> None:
        status = HealthCheckResponse.SERVING if can_admit_bots else HealthCheckResponse.NOT_SERVING
        await checks.set(BOT_SERVICE, status)

    await report_health(False)
    keeper = asyncio.create_task(roster.keep_in_step(report_health))
    for stop_signal in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(stop_signal, keeper.cancel)
    await server.start()
    logger.info("The gateway listens on %s.", bind)
    try:
        with suppress(asyncio.CancelledError):
            await keeper
    finally:
        await checks.enter_graceful_shutdown()
        await roster.stop()
        await server.stop(STOP_WITHIN_SECONDS)
