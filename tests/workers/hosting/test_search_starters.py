"""The search starter makes the same moves in every language, so one table of strength serves."""

import io

import msgspec
import pytest

from engines.match import Plan
from engines.messages import Clock, Limits
from engines.replay import Decision, SeatInfo, read_lines
from ladder.cli.new import write_starter
from ladder.starters import STARTERS
from tests.workers.hosting.bots import PATIENCE, build, require_language
from workers.hosting.languages import hosted_as
from workers.referee import play_match
from workers.seats.house import HouseSeat

GAME = "manifest"
# So that challengers drop out between deals, and playouts reach the end of these short games.
EFFORT = {"challengers": 3, "deals": 2, "rounds": 1}
# The version of the rules, and the number of seats.
TABLES = [(1, 2), (2, 3)]


class Hurried:
    """A seat whose bot is told that its clock has all but run out."""

    def __init__(self, seat):
        self._seat = seat

    def __getattr__(self, name):
        return getattr(self._seat, name)

    def decide(self, message, seconds):
        return self._seat.decide(msgspec.structs.replace(message, time_left_ms=999), PATIENCE)


def moves_in_a_game(seat, rules_version, players):
    plan = Plan(
        match="search",
        game=GAME,
        options={"round_cap": 2},
        seed="search",
        clock=Clock(start_ms=60_000, bank_ms=500_000),
        limits=Limits(),
        seats=[SeatInfo(f"bot{each}", None, "local") for each in range(players)],
        rules_version=rules_version,
    )
    rivals = [HouseSeat("greedy", luck="fixed") for _ in range(players - 1)]
    result = play_match(plan, [*rivals, seat], needs_replay=True)
    assert result.faults == [None] * players, result.logs
    lines = read_lines(io.BytesIO(result.replay))
    return [line.move for _, line in lines if isinstance(line, Decision)]


def built(host, folder, language):
    require_language(hosted_as(language).id)
    write_starter(folder, "search", GAME, STARTERS[language], "search")
    program = build(host, folder)
    assert program.params.keys() == EFFORT.keys()
    return program._replace(params=EFFORT)


def games_of(host, program):
    searched = [moves_in_a_game(host.seat(program), *table) for table in TABLES]
    return searched, moves_in_a_game(Hurried(host.seat(program)), *TABLES[0])


@pytest.fixture(scope="module")
def python(host, tmp_path_factory):
    program = built(host, tmp_path_factory.mktemp("search") / "bot", "python")
    return program, *games_of(host, program)


def test_it_departs_from_greedys_moves_unless_its_clock_is_short(host, python):
    program, searched, hurried = python
    idle = program._replace(params=EFFORT | {"challengers": 0})
    assert hurried == moves_in_a_game(host.seat(idle), *TABLES[0]) != searched[0]


@pytest.mark.parametrize("language", [each for each in STARTERS if each != "python"])
def test_each_language_plays_as_python_does(host, tmp_path, python, language):
    assert games_of(host, built(host, tmp_path / "bot", language)) == python[1:]


@pytest.mark.parametrize("language", ["typescript", "go"])
def test_it_plays_a_game_from_another_package(shelf, host, tmp_path, language):
    require_language(hosted_as(language).id)
    shelf.add("duel")
    write_starter(tmp_path / "bot", "search", "duel", STARTERS[language], "search")
    assert "Bid" in (tmp_path / "bot" / STARTERS[language].types).read_text()
    seats = [host.seat(build(host, tmp_path / "bot")), HouseSeat("greedy", "luck")]
    infos = [SeatInfo(f"bot{each}", None, "local") for each in range(2)]
    clock = Clock(start_ms=60_000, bank_ms=500_000)
    result = play_match(Plan("search", "duel", {}, "search", clock, Limits(), infos), seats)
    assert result.faults == [None, None], result.logs
    assert result.decisions[0] > 2
