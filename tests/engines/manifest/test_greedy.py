import pytest

from engines.chance import Chance
from engines.manifest import GAME
from engines.manifest.moves import Sail
from tests.engines.manifest.support import arrange, card, position, ship
from tests.engines.playing import play_out

CONTRACT = "engineers to Naples"


@pytest.mark.parametrize("mode", ["standard", "expert"])
def test_greedy_reaches_the_target_against_itself(mode):
    for seed in "abc":
        state = play_out(GAME, GAME.start(2, seed, {"mode": mode}), seed, greedy_share=1)
        assert state.outcome().reason == "target"


@pytest.mark.parametrize("mode", ["standard", "expert"])
def test_greedy_beats_random(mode):
    for seat in (0, 1):
        state, chance = GAME.start(2, "x", {"mode": mode}), Chance("x", "bots")
        while state.to_act is not None:
            moves = state.legal_moves()
            planned = state.to_act == seat
            state.apply(
                GAME.greedy(state.view(seat), moves, chance) if planned else chance.choice(moves)
            )
        assert state.outcome().places[1 - seat] == 2


def test_greedy_fetches_the_cargo_before_it_heads_for_the_destination():
    def course(*holds):
        ships = [ship("Biscay", *holds), ship(None)]
        state = arrange(position(), hand=[card(None, move=5)], ships=ships, contracts=[CONTRACT])
        return GAME.greedy(
            state.view(0),
            [m for m in state.legal_moves() if m.type != "redeploy"],
            Chance("x", "y"),
        )

    assert (course(), course("engineers")) == (Sail(0, "London"), Sail(0, "Lisbon"))


def test_evaluate_rises_with_every_step_towards_a_delivery():
    stages = [
        ship("Biscay"),
        ship("London"),
        ship("London", "engineers"),
        ship("Naples", "engineers"),
    ]
    states = [arrange(position(), ships=[at, ship(None)], contracts=[CONTRACT]) for at in stages]
    delivered = states[-1].clone()
    delivered.apply(next(move for move in delivered.legal_moves() if move.type == "deliver"))
    values = [GAME.evaluate(state)[0] for state in (*states, delivered)]
    assert values == sorted(set(values))


def prospects(at, *holds):
    state = arrange(position(), ships=[ship(at, *holds), ship(None)], contracts=[CONTRACT])
    return GAME.evaluate(state)[0]


def test_evaluate_prizes_a_spare_token_only_where_red_water_lies_ahead():
    assert prospects("Aden", "engineers", "engineers") > prospects("Aden", "engineers")
    assert prospects("Lisbon", "engineers", "engineers") == prospects("Lisbon", "engineers")


def test_evaluate_counts_only_the_score_of_a_seat_that_has_no_turn_left():
    state = arrange(position(), seat=1, ships=[ship("Naples", "engineers")], contracts=[CONTRACT])
    state.last_turn = state.turn + 1
    assert GAME.evaluate(state)[1] > 0
    state.last_turn = state.turn
    assert GAME.evaluate(state)[1] == 0


def test_evaluate_does_not_put_off_reaching_the_target():
    ships = [ship("Naples", "engineers"), ship("Lisbon", "cotton")]
    state = arrange(position(), ships=ships, contracts=[CONTRACT, "cotton to Georgetown"])
    state.companies[0].score = state.target - 1
    before = GAME.evaluate(state)[0]
    state.apply(next(move for move in state.legal_moves() if move.type == "deliver"))
    while state.current.seat == 0:
        state.apply(state.default_move())
    assert GAME.evaluate(state)[0] > before


def test_a_guess_gives_a_rival_a_contract_for_its_cargo_and_still_agrees_with_the_view():
    contract = "copper to Perth"
    state = arrange(position(), seat=1, ships=[ship("Naples", "copper")], contracts=[contract])
    state.contract_deck = tuple(name for name in GAME.board.contracts if name != contract)
    view = state.view(0)
    guesses = [GAME.guess(view, str(seed)) for seed in range(10)]
    assert all(guess.view(0) == GAME.imagine(view, "any").view(0) for guess in guesses)
    assert {guess.companies[1].contracts for guess in guesses} == {(contract,)}
