"""The other processes of the `remote` benchmark: a bare relay, its bot, and a bot on the SDK."""

import asyncio
import random
import sys
from queue import SimpleQueue
from typing import Any

import grpc

from ladder.sdk import Turn
from ladder.sdk.client import Client
from ladder.sdk.remote import ChoosePlayer
from protos.tabletop.v1 import bot_pb2 as pb
from protos.tabletop.v1 import bot_pb2_grpc, relay_pb2_grpc
from protos.tabletop.v1.relay_pb2 import RelayResponse


class BareRelay(bot_pb2_grpc.BotServiceServicer, relay_pb2_grpc.RelayServiceServicer):
    """Hands each message to its one bot and the answer back, with no queue and no check."""

    def __init__(self) -> None:
        self._bot: asyncio.Future[Any] = asyncio.get_running_loop().create_future()

    async def Play(self, requests: Any, context: Any) -> None:
        self._bot.set_result(context)
        await asyncio.Event().wait()

    async def Relay(self, requests: Any, context: Any) -> None:
        bot = await self._bot
        while (request := await context.read()) is not grpc.aio.EOF:
            await bot.write(request.to_bot)
            await context.write(RelayResponse(from_bot=await bot.read()))


async def relay(address: str) -> None:
    server, both = grpc.aio.server(), BareRelay()
    bot_pb2_grpc.add_BotServiceServicer_to_server(both, server)
    relay_pb2_grpc.add_RelayServiceServicer_to_server(both, server)
    server.add_insecure_port(address)
    await server.start()
    await server.wait_for_termination()


def bare_bot(address: str) -> None:
    """It never looks at the game's data."""
    answers: SimpleQueue[pb.PlayRequest | None] = SimpleQueue()
    play = bot_pb2_grpc.BotServiceStub(grpc.insecure_channel(address)).Play
    for response in play(iter(answers.get, None)):
        answers.put(
            pb.PlayRequest(move=pb.Move(match=response.decide.match, id=response.decide.id))
        )


def sdk_bot(address: str, key: str) -> None:
    def choose(turn: Turn) -> Any:
        return random.choice(turn.moves)

    Client(lambda: ChoosePlayer(choose), address=address, key=key, say=lambda line: None).run()


if __name__ == "__main__":
    role, *arguments = sys.argv[1:]
    if role == "relay":
        asyncio.run(relay(*arguments))
    elif role == "bot":
        bare_bot(*arguments)
    else:
        sdk_bot(*arguments)
