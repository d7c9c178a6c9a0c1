"""The two gRPC services: bots' streams, and workers' relays to them."""

import asyncio
from contextlib import suppress
from typing import Any

from google.protobuf.message import DecodeError
from grpc import StatusCode, aio

from ladder import access
from ladder.access import Act
from ladder.bots.services import hash_key
from ladder.gateway import connection as endings
from ladder.gateway import limits
from ladder.gateway.connection import Connection, Ending, Line
from ladder.gateway.roster import Roster
from ladder.matches.passes import KEY_PREFIX, Pass
from protos.tabletop.v1.bot_pb2 import PlayResponse, Welcome
from protos.tabletop.v1.bot_pb2_grpc import BotServiceServicer
from protos.tabletop.v1.relay_pb2 import Attached, RelayResponse
from protos.tabletop.v1.relay_pb2_grpc import RelayServiceServicer

ATTACH_WITHIN_SECONDS = 10


def _bearer(context: aio.ServicerContext) -> str:
    header = dict(context.invocation_metadata() or ()).get("authorization", "")
    scheme, _, secret = str(header).strip().partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


async def _first_message(context: aio.ServicerContext) -> Any:
    """The caller's key has not been checked yet, so it may not hold a stream in silence."""
    try:
        return await asyncio.wait_for(context.read(), ATTACH_WITHIN_SECONDS)
    except TimeoutError:
        return aio.EOF


async def _write_out(outbox: asyncio.Queue, context: aio.ServicerContext) -> None:
    """Write until None, or until the caller has gone.

    A write is never cancelled, since gRPC cannot send the stream's status after that.
    """
    with suppress(aio.BaseError):
        while (response := await outbox.get()) is not None:
            await context.write(response)


class BotService(BotServiceServicer):
    def __init__(self, roster: Roster) -> None:
        self._roster = roster

    async def Play(self, requests: Any, context: aio.ServicerContext) -> None:
        key = _bearer(context)
        admitted = await self._roster.admit(key) if key else endings.BAD_KEY
        ending = admitted if isinstance(admitted, Ending) else await self._serve(admitted, context)
        context.set_code(ending.code)
        context.set_details(ending.detail)

    async def _serve(self, connection: Connection, context: aio.ServicerContext) -> Ending:
        bot = connection.bot
        connection.send(PlayResponse(welcome=Welcome(bot=bot.name, game=bot.game)))
        reader = asyncio.create_task(self._read(connection, context))
        try:
            await _write_out(connection.outbox, context)
        finally:
            reader.cancel()
            self._roster.hang_up(connection)
        return connection.ending.result()

    async def _read(self, connection: Connection, context: aio.ServicerContext) -> None:
        try:
            while not connection.ending.done() and (request := await context.read()) is not aio.EOF:
                if request.ByteSize() > limits.MAX_BOT_MESSAGE_BYTES:
                    connection.end(endings.TOO_LARGE)
                    return
                connection.receive(request)
                if request.HasField("offer"):
                    self._roster.note_change()
        except DecodeError:
            connection.end(endings.UNREADABLE)
        finally:
            connection.end(endings.LEFT)


class RelayService(RelayServiceServicer):
    def __init__(self, roster: Roster) -> None:
        self._roster = roster

    async def Relay(self, requests: Any, context: aio.ServicerContext) -> None:
        secret = _bearer(context)
        is_shared = access.token_allows(secret, Act.PLAY_MATCHES)
        if not (is_shared or secret.startswith(KEY_PREFIX)):
            await context.abort(*endings.NOT_A_WORKER)
        first = await _first_message(context)
        if first is aio.EOF or not first.HasField("attach"):
            await context.abort(StatusCode.INVALID_ARGUMENT, "Send Attach first.")
        attach = first.attach
        shown = None if is_shared else Pass(hash_key(secret), attach.match, attach.bot_id)
        if shown and (refusal := await self._roster.why_not_relay(shown)):
            await context.abort(*refusal)
        line = Line(attach.match, shown)
        connection = self._roster.find(attach.bot_id)
        if connection is None or not connection.has_room_for(line):
            line.detach(by_bot=connection is None and self._roster.saw_leave(attach.bot_id))
            await _write_out(line.outbox, context)
            return
        connection.attach(line)
        line.outbox.put_nowait(RelayResponse(attached=Attached()))
        reader = asyncio.create_task(self._read(line, connection, context))
        try:
            await _write_out(line.outbox, context)
        finally:
            connection.release(line)
            reader.cancel()

    async def _read(self, line: Line, connection: Connection, context: aio.ServicerContext) -> None:
        try:
            while (request := await context.read()) is not aio.EOF:
                if request.HasField("to_bot"):
                    connection.forward(line, request.to_bot)
                elif request.HasField("probe"):
                    line.outbox.put_nowait(RelayResponse(probe=request.probe))
        finally:
            line.outbox.put_nowait(None)
