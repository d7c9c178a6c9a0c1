"""Connections to gateways that a finished seat leaves for the next, which then need not dial.

A channel serves one seat at a time, so closing one never cuts off another seat. A gateway hangs up
on one that stays idle, and it dials again when it is next used.
"""

import threading
from pathlib import Path
from typing import NamedTuple

import grpc

from protos.channels import open_channel

MOST_KEPT = 16


class Gateway(NamedTuple):
    address: str
    ca_file: Path | str | None


# The longest idle first.
_spare: list[tuple[Gateway, grpc.Channel]] = []
_lock = threading.Lock()


def take(gateway: Gateway) -> grpc.Channel:
    # Gateways are on the workers' own network, and a proxy could read the token.
    return _pop(gateway) or open_channel(*gateway, direct=True)


def leave(gateway: Gateway, channel: grpc.Channel) -> None:
    with _lock:
        _spare.append((gateway, channel))
        if len(_spare) > MOST_KEPT:
            _spare.pop(0)[1].close()


def discard(gateway: Gateway) -> None:
    """Where one has failed, each of the others could cost a seat a wait."""
    while channel := _pop(gateway):
        channel.close()


def _pop(gateway: Gateway) -> grpc.Channel | None:
    with _lock:
        found = next((each for each in reversed(_spare) if each[0] == gateway), None)
        if found:
            _spare.remove(found)
        return found[1] if found else None
