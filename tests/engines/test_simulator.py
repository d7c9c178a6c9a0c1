import json

import msgspec
import pytest

from engines import game_ids, get_game, simulator
from engines.chance import Chance
from engines.simulator import OutOfTime, SeatSimulator, Simulator, is_for_simulator


def line_of(*requests):
    return json.dumps({"type": "simulate", "requests": requests}).encode()


def ask(sim, *requests):
    answer = json.loads(sim.answer(line_of(*requests)))
    assert answer["type"] == "simulated"
    return answer["results"]


def plain(value):
    return json.loads(msgspec.json.encode(value))


def pending(game_id="manila", rules=2, steps=25):
    game, chance = get_game(game_id, rules), Chance("pending", "moves")
    state, sim = game.start(3, "true seed"), SeatSimulator(game_id, rules)
    for _ in range(steps):
        state.apply(chance.choice(state.legal_moves()))
    sim.begin_decision(state.view(state.to_act))
    return game, state, sim


IMAGINE = {"op": "imagine", "seed": 1}


@pytest.mark.parametrize("rules", [1, 2])
@pytest.mark.parametrize("game_id", game_ids())
def test_a_game_played_by_requests_is_the_engines_own(game_id, rules):
    game, sim, chance = get_game(game_id, rules), Simulator(), Chance("self-play", "moves")
    options = {"round_cap": 6} if game_id != "manila" else {}
    state = game.start(2, "7", options)
    start = {"game": game_id, "players": 2, "seed": 7, "options": options, "rules_version": rules}
    (now,) = ask(sim, {"op": "start", "moves": True} | start)
    while state.to_act is not None:
        assert (now["to_act"], now["turn"]) == (state.to_act, state.turn)
        assert now["moves"] == plain(state.legal_moves())
        assert "outcome" not in now
        index, old = chance.below(now["move_count"]), now["state"]
        look = {"op": "view", "state": old, "seat": state.to_act, "events": True}
        now, seen, dropped = ask(
            sim,
            {"op": "apply", "state": old, "index": index, "moves": True},
            look,
            {"op": "drop", "state": old},
        )
        seat = state.to_act
        assert seen == plain({"view": state.view(seat), "events": state.events(seat)})
        assert dropped == {}
        state.apply(state.legal_moves()[index])
    assert (now["to_act"], now["move_count"], now["outcome"]) == (None, 0, plain(state.outcome()))
    for op in ("apply", "suggest"):
        assert "over" in ask(sim, {"op": op, "state": now["state"], "index": 0})[0]["error"]


@pytest.mark.parametrize("rules", [1, 2])
@pytest.mark.parametrize("game_id", game_ids())
def test_a_seat_imagines_what_any_holder_of_its_view_would(game_id, rules):
    game, state, sim = pending(game_id, rules)
    view = state.view(state.to_act)
    requests = [
        *({"op": "view", "state": 1, "seat": seat, "moves": True} for seat in (0, 1, 2, None)),
        {"op": "playout", "state": 1, "policy": "greedy", "turns": 4, "seed": "x"},
        {"op": "suggest", "state": 1},
        {"op": "evaluate", "state": 1},
    ]
    results = ask(sim, IMAGINE, *requests)
    assert ask(Simulator(), IMAGINE | {"game": game_id, "view": plain(view)}, *requests) == results
    relayed = SeatSimulator(game_id, rules)
    relayed.begin_decision(msgspec.Raw(msgspec.json.encode(view)))
    assert ask(relayed, IMAGINE, *requests) == results

    assert results[1 + state.to_act] == plain({"view": view, "moves": state.legal_moves()})
    assert results[4]["moves"] == []
    assert results[-1] == {"values": game.evaluate(game.imagine(view, "1"))}
    favourite = game.greedy(view, state.legal_moves(), Chance("0", "suggest"))
    assert state.legal_moves()[results[-2]["index"]] == favourite


def test_playouts_repeat_by_their_seed_and_leave_the_state_alone():
    _, _, sim = pending()
    look, playout = {"op": "view", "state": 1, "seat": 0}, {"op": "playout", "state": 1}
    _, before, *runs, after = ask(
        sim, IMAGINE, look, playout, playout, playout | {"seed": 0.5}, look
    )
    assert before == after
    assert runs[0] == runs[1] != runs[2]
    assert runs[0]["outcome"]["reason"] == "final-scoring"
    short = ask(sim, *(playout | {"turns": turns} for turns in (0, 1, 3)))
    assert 0 == short[0]["decisions"] < short[1]["decisions"] < short[2]["decisions"]
    first, made = ask(
        sim,
        playout | {"turns": 0, "index": 1},
        {"op": "apply", "state": 1, "index": 1, "values": True},
    )
    assert first["values"] == made["values"]


def test_playouts_that_share_a_first_move_are_as_if_each_were_alone():
    playouts = [
        {"op": "playout", "state": state, "index": index, "turns": 6, "seed": seed}
        for seed in (1, 2)
        for state in (1, 2)
        for index in (0, 1)
    ]
    deals, sim = (IMAGINE, IMAGINE | {"seed": 2}), pending("manifest")[2]
    alone = [ask(pending("manifest")[2], *deals, each)[-1] for each in playouts]
    assert ask(sim, *deals, *playouts)[2:] == alone
    assert "dropped" in ask(sim, {"op": "drop", "state": 1}, playouts[0])[1]["error"]


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        (7, "Expected `object`"),
        ({}, "`op`"),
        ({"op": "peek"}, "'peek'"),
        ({"op": "apply", "state": 1}, "`index`"),
        ({"op": "apply", "state": 1, "index": -1}, "from 0 to"),
        ({"op": "apply", "state": 1, "index": 10**30}, "from 0 to"),
        ({"op": "apply", "state": "1", "index": 0}, "$.state"),
        ({"op": "evaluate", "state": 9}, "no state 9"),
        ({"op": "view", "state": 1, "seat": 3}, "from 0 to 2"),
        ({"op": "view", "state": 1, "seat": -1}, "from 0 to 2"),
        ({"op": "playout", "state": 1, "policy": "search"}, "$.policy"),
        ({"op": "playout", "state": 1, "turns": -1}, "$.turns"),
        ({"op": "start", "game": "manila", "players": 2}, "Only `ladder sim`"),
        ({"op": "imagine", "game": "manila", "view": {}}, "the pending view"),
    ],
)
def test_a_wrong_request_spoils_no_other(wrong, said):
    _, error, after = ask(pending()[2], IMAGINE, wrong, IMAGINE)
    assert said in error["error"]
    assert after["state"] == 2


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        (IMAGINE, "give `game` and `view`"),
        (IMAGINE | {"game": "manila", "view": {"seat": 0}}, "missing required field"),
        ({"op": "start", "game": "chess", "players": 2}, "no game 'chess'"),
        ({"op": "start", "game": "manila", "players": 9}, "not 9"),
        ({"op": "start", "game": "manila", "players": 2, "rules_version": 9}, "no version 9"),
        ({"op": "start", "game": "manifest", "players": 2, "options": {"x": 1}}, "takes mode="),
    ],
)
def test_a_game_that_cannot_be_set_up_says_why(wrong, said):
    assert said in ask(Simulator(), wrong)[0]["error"]


def test_a_fault_of_the_game_is_an_error_like_another(monkeypatch):
    game, _, sim = pending()
    monkeypatch.setattr(type(game), "evaluate", lambda *_: 1 / 0)
    failed, made = ask(sim, IMAGINE | {"values": True}, IMAGINE)
    assert ("ZeroDivisionError" in failed["error"], made["state"]) == (True, 1)


def test_states_end_with_the_decision_and_their_numbers_never_return():
    _, state, sim = pending()
    ask(sim, IMAGINE)
    sim.end_decision()
    assert ask(sim, IMAGINE) == [{"error": "No decision is pending."}]
    sim.begin_decision(state.view(state.to_act))
    made, stale = ask(sim, IMAGINE, {"op": "evaluate", "state": 1})
    assert (made["state"], "ended with its decision" in stale["error"]) == (2, True)


def test_each_limit_is_a_refusal_after_which_work_goes_on(monkeypatch):
    sim = pending()[2]
    monkeypatch.setattr(simulator, "MAX_STATES", 2)
    *_, full, _, again = ask(sim, IMAGINE, IMAGINE, IMAGINE, {"op": "drop", "state": 1}, IMAGINE)
    assert ("Drop some" in full["error"], again["state"]) == (True, 3)

    drop = {"op": "drop", "state": 3}
    (refused,) = ask(sim, *[drop] * (simulator.MAX_BATCH + 1))
    assert "over 5,000 requests" in refused["error"]
    (refused,) = ask(sim, drop | {"padding": "x" * simulator.MAX_LINE_BYTES})
    assert "over 1,048,576 bytes" in refused["error"]

    monkeypatch.setattr(simulator, "MAX_ANSWER_BYTES", 100)
    seen, left = ask(sim, {"op": "view", "state": 3, "seat": 0}, drop)
    assert ("view" in seen, "another batch" in left["error"]) == (True, True)
    assert ask(sim, drop) == [{}]


def test_it_stops_in_the_middle_of_a_playout_when_time_is_up():
    ticks = iter([True] * 5)
    with pytest.raises(OutOfTime):
        pending()[2].answer(
            line_of(IMAGINE, {"op": "playout", "state": 1}), lambda: next(ticks, False)
        )


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        (b'{"type":"simulate","requests":[]}', True),
        (b'\xef\xbb\xbf { "id": 1, "type" : "simulate" }\r', True),
        (b'{"requests":[{"op":"imag', True),
        (b'{"requests": 12}', False),
        (b'about to send {"type":"simulate"}', False),
        (b'{"type":"move","id":1,"index":0,"why":"simulate"}', False),
    ],
)
def test_a_bots_prints_are_not_taken_for_requests(line, meant):
    assert is_for_simulator(line) is meant
