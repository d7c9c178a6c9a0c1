import itertools

import pytest
from ladder_high_bid import GAME as HIGH_BID

from engines import game_ids, get_game
from engines import search as search_module
from engines.chance import Chance
from engines.contract import Effort
from engines.house import HOUSE_BOTS
from engines.manifest.moves import END_TURN
from engines.messages import Decide
from engines.search import RESERVE_MS, Search, seconds_to_spend
from tests.engines.manifest.support import arrange, position, ship
from tests.engines.playing import decisions, option_sets

TABLES = [
    pytest.param(game, options, id="-".join([game.id, *options.values()]))
    for game in map(get_game, game_ids())
    for options in option_sets(game)
]


def luck(seed="luck"):
    return Chance(seed, "test")


def question(state):
    return state.view(state.to_act), state.legal_moves()


class Counting(Search):
    """Counts its playouts."""

    playouts = 0

    def evaluate(self, state):
        self.playouts += 1
        return super().evaluate(state)


class Scripted(Search):
    """Its favourite is the first move, and `gains` lists what the others gain, deal by deal."""

    def __init__(self, gains, patience=0):
        super().__init__(HIGH_BID, luck(), Effort(deals=3, patience=patience))
        self.view, self.moves = question(HIGH_BID.start(2, "scripted"))
        self.gains = {self.moves[place]: iter(row) for place, row in gains.items()}

    def policy(self, view, moves, chance):
        return moves[0]

    def shortlist(self, view, moves):
        return list(self.gains)

    def _play_out(self, deal, move, seed, rounds):
        return 50 + (next(self.gains[move]) if move in self.gains else 0)


@pytest.mark.parametrize(
    ("gains", "chosen"),
    [
        pytest.param({1: [1, 1, 1], 2: [2, 2, -2]}, 1, id="the best in all"),
        pytest.param({1: [3, -1, -1]}, 1, id="a setback that leaves it ahead"),
        pytest.param({1: [3, -1, -3]}, 0, id="one lucky deal"),
        pytest.param({1: [0], 2: [-1]}, 0, id="no more playouts once level or behind"),
    ],
)
def test_a_challenger_must_stay_ahead_of_the_favourite(gains, chosen):
    search = Scripted(gains)
    assert search.choose(search.view, search.moves) == search.moves[chosen]


@pytest.mark.parametrize(
    ("gains", "chosen"),
    [
        pytest.param([-2, 1, 2], 1, id="it catches up"),
        pytest.param([-2, 1, 0], 0, id="it must still end ahead"),
        pytest.param([-2, -2], 0, id="no more playouts once too far behind"),
    ],
)
def test_patience_lets_a_challenger_trail_for_a_while(gains, chosen):
    search = Scripted({1: gains}, patience=3)
    assert search.choose(search.view, search.moves) == search.moves[chosen]


def test_only_a_pivotal_decision_gets_the_pivotal_effort():
    class Watching(Search):
        def evaluate(self, state):
            turns_played.add(state.turn - start.turn)
            return super().evaluate(state)

    game = get_game("manila")
    start, horizons = game.start(2, "pivotal"), {}
    effort = Effort(challengers=1, deals=1, pivotal=Effort(challengers=1, deals=1, rounds=1))
    for _ in itertools.islice(decisions(game, start, "pivotal"), 15):
        view, moves = question(start)
        turns_played = horizons.setdefault(view.prompts[0].kind == "action", set())
        Watching(game, luck(), effort).choose(view, moves)
    assert horizons == {False: {1}, True: {3}}


@pytest.mark.parametrize(("game", "options"), TABLES)
def test_it_repeats_itself_and_leaves_the_game_as_it_was(game, options):
    state, played_out = game.start(3, "search", options), 0
    for _ in itertools.islice(decisions(game, state, "search", greedy_share=0.9), 0, 120, 17):
        view, moves = question(state)
        first, second = Counting(game, luck()), Counting(game, luck())
        chosen = first.choose(view, moves)
        assert chosen in moves
        assert (second.choose(view, moves), second.playouts) == (chosen, first.playouts)
        assert view == state.view(state.to_act)
        assert game.guess(view, "guess").view(state.to_act) == view
        assert set(game.shortlist(view, moves)) <= set(moves)
        effort = game.search_effort.pivotal if game.is_pivotal(view) else game.search_effort
        assert first.playouts <= (effort.challengers + 1) * effort.deals
        played_out += first.playouts
    assert played_out


def test_it_sees_past_a_poor_policy_to_a_delivery():
    class Idle(Search):
        def policy(self, view, moves, chance):
            return END_TURN if END_TURN in moves else moves[0]

    ships = [ship("Naples", "engineers")]
    state = arrange(position(), ships=ships, contracts=["engineers to Naples"])
    assert Idle(get_game("manifest"), luck()).choose(*question(state)).type == "deliver"


def test_a_result_outweighs_any_margin_of_points():
    class Misled(Search):
        def evaluate(self, state):
            return [-score for score in state.scores]

    state = HIGH_BID.start(2, "result")
    for _ in decisions(HIGH_BID, state, "result"):
        pass
    winner = state.outcome().places.index(1)
    search = Misled(HIGH_BID, luck())
    assert search._standing(state, winner) > 0 > search._standing(state, 1 - winner)


def test_it_stops_when_its_time_is_up(monkeypatch):
    game = get_game("manila")
    view, moves = question(game.start(2, "clock"))
    search = Counting(game, luck())
    # Each playout takes a second.
    monkeypatch.setattr(search_module, "perf_counter", lambda: search.playouts)
    assert search.choose(view, moves, seconds=3) in moves
    assert search.playouts == 3 < len(moves)


def test_on_the_last_of_its_clock_the_house_bot_plays_as_greedy_does(monkeypatch):
    game = get_game("manila")
    view, moves = question(game.start(2, "clock"))
    monkeypatch.setattr(Search, "_race", lambda *_: pytest.fail("It searched."))
    decision = Decide(1, view, [], moves, time_left_ms=RESERVE_MS)
    assert HOUSE_BOTS["search"](game, decision, luck()) == game.greedy(view, moves, luck())


def test_a_clock_with_no_increment_is_never_used_up():
    left_ms = 5000.0
    for _ in range(1000):
        left_ms -= 1000 * seconds_to_spend(int(left_ms))
    assert left_ms == pytest.approx(RESERVE_MS, abs=1)
