"""Plays on a ladder from your own machine, over gRPC."""

import os
import sys
from pathlib import Path

from msgspec.structs import replace

from engines.messages import Params, Start
from ladder.sdk.client import Client, GaveUp
from ladder.sdk.player import Player
from ladder.sdk.session import Choose, Session
from protos.tabletop.v1 import bot_pb2 as pb

DEFAULT_ADDRESS = "127.0.0.1:50051"


def connect(
    choose: Choose,
    address: str | None = None,
    key: str | None = None,
    matches: int = 1,
    ca_file: Path | str | None = None,
    params: Params | None = None,
) -> None:
    """Answer each decision with `choose(turn)`, reconnecting as need be, until Ctrl-C.

    `address` is the gateway's: HOST:PORT, or grpcs://HOST:PORT for TLS. It defaults to
    $LADDER_GATEWAY_ADDRESS, `key` to $LADDER_BOT_KEY and `ca_file` to $LADDER_CA_FILE. Up to
    `matches` are played at once, each on its own thread. If the gateway turns the bot away for
    good, this exits with the reason. `params` becomes `turn.params`.
    """
    client = Client(
        lambda: ChoosePlayer(choose, params),
        address=address or os.environ.get("LADDER_GATEWAY_ADDRESS") or DEFAULT_ADDRESS,
        key=key or os.environ.get("LADDER_BOT_KEY", ""),
        matches=matches,
        ca_file=ca_file or os.environ.get("LADDER_CA_FILE"),
    )
    try:
        client.run()
    except GaveUp as reason:
        sys.exit(str(reason))


class ChoosePlayer(Player):
    def __init__(self, choose: Choose, params: Params | None = None) -> None:
        self._session = Session(choose)
        self._params = params or {}

    def start(self, message: Start) -> None:
        self._session.start(replace(message, params=dict(self._params)))

    def decide(self, message: pb.Decide) -> int:
        texts = message.view_json, message.events_json, message.moves_json
        return self._session.decide(message.id, *texts, message.time_left_ms)
