"""examples/python/search.py plays remotely as it stands, seated as `ladder connect` seats it."""

from ladder.cli.connect_players import player_for
from ladder.cli.local_play import load_contender
from ladder.sdk.client import Client
from protos.generate import ROOT
from tests.support.gateways import PATIENT, in_background, wait_until_held
from tests.support.rows import GAME
from tests.support.tiny import play
from workers.seats.house import HouseSeat


def test_it_plays_through_a_gateway(rig, gateway):
    bot, key = rig.register("searcher")
    contender = load_contender(str(ROOT / "examples/python/search.py"))
    client = Client(lambda: player_for(contender), address=gateway.address, key=key)
    rig.callback(client.stop)
    in_background(client.run)
    wait_until_held(bot, gateway)
    seats = [rig.seat(bot), HouseSeat("greedy", "luck")]
    result = play(seats, game=GAME, options={"round_cap": 2}, clock=PATIENT)
    assert result.faults == [None, None]
    assert result.decisions[0] > 2
