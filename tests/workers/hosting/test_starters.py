import re

import pytest

from engines import game_ids, get_game
from engines.match import Plan
from engines.messages import Clock, Limits
from engines.replay import SeatInfo
from ladder.cli.new import write_starter
from tests.workers.hosting.bots import build, require_language
from workers.hosting.languages import LANGUAGES
from workers.referee import play_match
from workers.seats.house import HouseSeat


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_is_built_in_the_sandbox_and_plays_every_game(host, tmp_path, language):
    require_language(language)
    write_starter(tmp_path / "bot", "starter", game_ids()[0], LANGUAGES[language])
    program = build(host, tmp_path / "bot")
    for game in game_ids():
        rivals = [HouseSeat("greedy") for _ in range(get_game(game).player_counts[0] - 1)]
        seats = [host.seat(program), *rivals]
        plan = Plan(
            match="starter",
            game=game,
            options={},
            seed="starter",
            clock=Clock(start_ms=60_000, bank_ms=120_000),
            limits=Limits(),
            seats=[SeatInfo(f"bot{seat}", None, "local") for seat in range(len(seats))],
        )
        result = play_match(plan, seats)
        assert result.faults == [None] * len(seats)
        assert result.decisions[0] > 10
        # It read the view and the moves well enough to tell of them.
        assert re.search(r"Turn \d+: [1-9]\d* moves, such as \w+", result.logs[0])
