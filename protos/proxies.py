"""Which addresses no proxy may stand before, for gRPC and HTTP alike."""

import re

_LOOPBACK = re.compile(r"(localhost|127\.[\d.]+|\[::1\])([:/]|$)", re.IGNORECASE)


def is_loopback(address: str) -> bool:
    """Of a host, with or without a port. A proxy would take it to mean the proxy's own machine."""
    return _LOOPBACK.match(address) is not None
