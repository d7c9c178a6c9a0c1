"""Dialling a gateway, for bots and workers alike."""

import re
from pathlib import Path

import grpc

from protos.proxies import is_loopback

_ADDRESS = re.compile(
    r"(?:(?P<scheme>grpcs?)://)?(?P<host>[\w.-]+|\[[0-9a-f:.]+\])(?::(?P<port>\d{1,5}))?/?",
    re.IGNORECASE,
)

CHANNEL_OPTIONS = [
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
    # Otherwise a new channel inherits the back-off of an older one to the same address.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.enable_retries", 0),
]


def parse_address(address: str) -> tuple[str, bool]:
    """The `host:port` in a gateway's address, and whether it is reached over TLS."""
    if parts := _ADDRESS.fullmatch(address.strip()):
        secure = (parts["scheme"] or "").lower() == "grpcs"
        port = int(parts["port"] or (443 if secure else 0))
        if 0 < port < 65536:
            return f"{parts['host']}:{port}", secure
    raise ValueError(
        f"{address!r} is not a gateway's address: give HOST:PORT, or grpcs://HOST:PORT for TLS."
    )


def open_channel(
    address: str, ca_file: Path | str | None = None, *, direct: bool = False
) -> grpc.Channel:
    """A channel of its own. With TLS, `ca_file` stands in for the public authorities.

    It goes through the environment's proxy, unless it is `direct` or to loopback.
    """
    target, secure = parse_address(address)
    proxied = not direct and not is_loopback(target)
    options = [*CHANNEL_OPTIONS, ("grpc.enable_http_proxy", int(proxied))]
    if not secure:
        return grpc.insecure_channel(target, options)
    authorities = Path(ca_file).read_bytes() if ca_file else None
    return grpc.secure_channel(target, grpc.ssl_channel_credentials(authorities), options)


def bearer(secret: str) -> list[tuple[str, str]]:
    return [("authorization", f"Bearer {secret}")]
