"""What a bot sends can cost it its own connection, and nothing else."""

import asyncio
import random

import grpc
from grpc import StatusCode

from ladder.bots import presence
from ladder.gateway import limits
from ladder.gateway.connection import NOT_READING, Connection
from protos.channels import bearer, open_channel
from protos.tabletop.v1 import bot_pb2 as pb
from protos.tabletop.v1.bot_pb2_grpc import BotServiceStub
from tests.support.gateways import ask, in_background
from tests.support.site import wait_for


def test_a_bot_neither_sees_nor_answers_the_decisions_of_another(rig, gateway):
    (ada, ada_key), (eve, eve_key) = rig.register("ada"), rig.register("eve")
    adas, eves = rig.connect(gateway, ada, ada_key), rig.connect(gateway, eve, eve_key)
    adas_seat, eves_seat = rig.seated(ada, adas, "same"), rig.seated(eve, eves, "same")
    answer = ask(adas_seat, 1)
    decide = adas.expect("decide")

    eves.answer(decide, 2)
    # Eve's own exchange shows that her forgery has been dealt with, and that she saw nothing.
    own = ask(eves_seat, 7)
    own_decide = eves.expect("decide")
    eves.answer(own_decide, 0)
    assert (own_decide.id, own.result().move_index) == (7, 0)

    adas.answer(decide, 1)
    assert answer.result().move_index == 1


def test_bad_messages_and_floods_are_refused_while_others_play_on(rig, gateway):
    ada, ada_key = rig.register("ada")
    adas = rig.connect(gateway, ada, ada_key)
    seat = rig.seated(ada, adas)
    answer = ask(seat, 1)

    eve, key = rig.register("eve")
    long = pb.PlayRequest(crash={"detail": "x" * limits.MAX_BOT_MESSAGE_BYTES})
    stray = pb.PlayRequest(move={"match": "m1", "id": 1}).SerializeToString()
    for messages, code in [
        ([b"\xff\xff\xff"], StatusCode.INVALID_ARGUMENT),
        ([long.SerializeToString()], StatusCode.INVALID_ARGUMENT),
        ([bytes(limits.MAX_MESSAGE_BYTES + 1)], StatusCode.RESOURCE_EXHAUSTED),
        ([stray] * 5000, StatusCode.RESOURCE_EXHAUSTED),
    ]:
        stream = rig.connect(gateway, eve, key)
        for message in messages:
            stream.send(message)
        assert stream.ending() == code
        wait_for(lambda: presence.locate(eve.pk) is None, "eve's row to go")

    with open_channel(gateway.address) as channel:
        play = BotServiceStub(channel).Play
        guesses = [play(iter(()), metadata=bearer(f"guess-{n}")) for n in range(50)]
        rig.connect(gateway, *rig.register("bob"))
        assert {_ending(guess) for guess in guesses} == {StatusCode.UNAUTHENTICATED}
        repeats = [play(iter(()), metadata=bearer(key)) for _ in range(50)]
        assert StatusCode.RESOURCE_EXHAUSTED in {_ending(repeat) for repeat in repeats}

    adas.answer(adas.expect("decide"), 2)
    assert answer.result().move_index == 2


def _ending(call):
    try:
        list(call)
    except grpc.RpcError as error:
        return error.code()
    return StatusCode.OK


def test_a_bot_that_never_reads_is_dropped():
    async def fill():
        connection = Connection("c", presence.KeyHolder(1, "ada", "game"), "hash")
        for _ in range(limits.MAX_UNREAD_MESSAGES):
            connection.send(pb.PlayResponse())
        assert not connection.ending.done()
        connection.send(pb.PlayResponse())
        return connection.ending.result()

    assert in_background(asyncio.run, fill()).result() == NOT_READING


def _mutant(chance):
    match = chance.choice(["m1", "", "other", "é\0" * 50])
    number = chance.choice([0, 1, 2, 2**31 - 1])
    message = chance.choice(
        [
            {"offer": {"matches": number + 1}},
            {"ready": {"match": match}},
            {"move": {"match": match, "id": number, "index": -number}},
            {"crash": {"match": match, "detail": "\x1b[2J"}},
            {},
        ]
    )
    data = bytearray(pb.PlayRequest(**message).SerializeToString())
    if chance.random() < 0.15:
        place = chance.randrange(len(data) + 1)
        data[place : place + chance.randrange(3)] = chance.randbytes(chance.randrange(4))
    return bytes(data)


def test_fuzzed_messages_end_in_a_documented_status_and_touch_no_other_bot(rig, gateway):
    ada, ada_key = rig.register("ada")
    adas = rig.connect(gateway, ada, ada_key)
    answer = ask(rig.seated(ada, adas), 1)
    chance, endings = random.Random(7), set()
    with open_channel(gateway.address) as channel:
        play = channel.stream_stream("/tabletop.v1.BotService/Play")
        for number in range(12):
            _, key = rig.register(f"fuzz-{number}")
            for _ in range(8):
                messages = [_mutant(chance) for _ in range(chance.randrange(1, 25))]
                endings.add(_ending(play(iter(messages), metadata=bearer(key))))
    assert endings == {StatusCode.OK, StatusCode.INVALID_ARGUMENT}
    adas.answer(adas.expect("decide"), 1)
    assert answer.result().move_index == 1
