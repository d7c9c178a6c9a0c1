import io

import msgspec
import pytest

from engines import game_ids, get_game
from engines.chance import Chance
from engines.messages import Clock, Limits
from engines.replay import SeatInfo
from engines.verify import Rerun
from workers.referee import Plan, play_match
from workers.seats.house import HouseSeat
from workers.seats.tail import LOG_BYTES, Tail
from workers.sitting import Sitting
from workers.tickets import Step


def plan_for(game_id, players):
    seats = [SeatInfo(f"bot-{n}", 1, "house") for n in range(players)]
    options = {"round_cap": 12} if game_id != "manila" else {}
    return Plan("1", game_id, options, "sitting", Clock(), Limits(), seats)


@pytest.mark.parametrize("game_id", game_ids())
def test_it_asks_and_writes_just_what_a_match_does(game_id):
    plan = plan_for(game_id, 3)
    replay = play_match(plan, [HouseSeat("random", "luck") for _ in plan.seats]).replay
    sitting, heard, rerun = Sitting(plan), [0] * 3, Rerun(io.BytesIO(replay))
    for _, seat, message, chosen in rerun.questions():
        question = sitting.question(heard[seat])
        heard[seat] = question.id
        assert (question.view, question.events) == (message.view, message.events)
        sitting.take(Step(list(message.moves).index(chosen)))
    again = Rerun(io.BytesIO(sitting.result.replay))
    assert sum(1 for _ in again.questions()) == len(sitting.steps)
    assert again.events == rerun.events and sitting.result.outcome == rerun.match.outcome()


@pytest.mark.parametrize("game_id", ["manhattan-project", "manifest"])
def test_a_seats_page_is_told_no_event_or_move_that_is_anothers_secret(game_id):
    sitting, chance = Sitting(plan_for(game_id, 3)), Chance("sight", "moves")
    state, game, secrets = sitting.match.state, get_game(game_id), 0
    while (seat := sitting.to_act) is not None:
        moves = state.legal_moves()
        keen = [move for move in moves if getattr(move, "space", "").startswith("design")]
        move = keen[0] if keen else game.greedy(state.view(seat), moves, chance)
        sitting.take(Step(moves.index(move)))
        hidden = [event for event in state.all_events() if event not in state.events(0)]
        sent = msgspec.json.encode(sitting.sight(0, sitting.at - 1).told)
        for event in hidden:
            secrets += 1
            assert msgspec.json.encode(getattr(event, "move", event)) not in sent
            assert msgspec.json.encode(event.text()) not in sent
    assert secrets > 0


def test_a_logs_lines_keep_their_decisions_when_its_start_is_dropped():
    tail = Tail()
    tail.add(b"starting\n")
    for tail.decision, printed in [
        (1, b"x" * LOG_BYTES + b"\n"),
        (2, b""),
        (3, b"a\r\nb"),
        (3, b"\n"),
    ]:
        tail.add(printed)
    lines = tail.text().split("\n")
    found = {number: lines[a:b] for number, (a, b) in tail.lines_by_decision().items()}
    assert found.keys() == {1, 3} and found[3] == ["a", "b"] and set(*found[1]) == {"x"}
