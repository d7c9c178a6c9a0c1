"""One simulating bot under each command that seats it, and `ladder sim`."""

import json
import subprocess
import sys
from codecs import BOM_UTF8

import msgspec

from engines import get_game
from engines.simulator import MAX_LINE_BYTES
from ladder.cli.connect_players import player_for
from ladder.cli.local_play import load_contender
from protos.tabletop.v1 import bot_pb2 as pb
from tests.workers.hosting.bots import bot_that, start_message

LOOKS_AHEAD = bot_that("""
    def ask(*requests):
        print(json.dumps({"type": "simulate", "requests": requests}), flush=True)
        return json.loads(input())["results"]
    (root,) = ask({"op": "imagine", "seed": 1, "moves": True})
    assert root["moves"] == message["moves"]
    step = {"op": "apply", "state": root["state"], "values": True}
    after = ask(*(step | {"index": index} for index in range(root["move_count"])))
    values = [each["values"][root["to_act"]] for each in after]
    answer(values.index(max(values)))
""")


def best_by_the_engine(game, view):
    def value(move):
        state = game.imagine(view, "1")
        state.apply(move)
        return game.evaluate(state)[view.seat]

    values = list(map(value, game.imagine(view, "1").legal_moves()))
    return values.index(max(values))


def test_a_game_that_was_played_with_it_is_debugged_to_the_same_moves(tiny_cli, tmp_path):
    (tmp_path / "bot.py").write_text(LOOKS_AHEAD)
    terms = "--option", "round_cap=4", "--rules", 1, "--replay", "game.gz", "--json"
    done = tiny_cli("play", "manifest", "bot.py", "greedy", "--seed=s", *terms)
    (game,) = json.loads(done.stdout)["games"]
    assert game["faults"] == [None, None]
    again = tiny_cli("replay", "debug", "game.gz", "bot.py", "--seat", 0, "--json")
    assert json.loads(again.stdout)["agreed"] == game["decisions"][0] > 3


def test_a_connected_bot_is_answered_on_its_own_machine(tmp_path):
    (tmp_path / "bot.py").write_text(LOOKS_AHEAD)
    player, game = player_for(load_contender(str(tmp_path))), get_game("manila", 1)
    state = game.start(2, "seed")
    player.start(msgspec.structs.replace(start_message(), game="manila"))
    for number in range(1, 12):
        view, moves = state.view(state.to_act), state.legal_moves()
        data = {"view_json": view, "moves_json": moves, "events_json": []}
        data = {name: msgspec.json.encode(value).decode() for name, value in data.items()}
        index = player.decide(pb.Decide(id=number, time_left_ms=60_000, **data))
        assert index == best_by_the_engine(game, view)
        state.apply(moves[index])
    player.close()


def test_ladder_sim_answers_every_line_and_outlives_bad_ones():
    def batch(request):
        return json.dumps({"type": "simulate", "requests": [request]}).encode()

    lines = [
        BOM_UTF8 + batch({"op": "start", "game": "manila", "players": 2, "seed": 1}) + b"\r",
        b"  ",
        b"\xff hello",
        b"x" * 3 * MAX_LINE_BYTES,
        batch({"op": "view", "state": 1, "seat": 0}),
    ]
    command = [sys.executable, "-m", "ladder", "sim"]
    done = subprocess.run(command, input=b"\n".join(lines), capture_output=True, check=True)
    made, junk, long, seen = (json.loads(line)["results"][0] for line in done.stdout.splitlines())
    assert made["state"] == 1
    assert "is not {" in junk["error"]
    assert "bytes long" in long["error"]
    expected = get_game("manila").start(2, "1").view(0)
    assert seen["view"] == json.loads(msgspec.json.encode(expected))
