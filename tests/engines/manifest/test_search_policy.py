import pytest

from engines.chance import Chance
from engines.manifest import GAME
from engines.manifest.moves import Sail, SwapContract, UseAbility
from engines.manifest.position import tops
from engines.manifest.strategy import AHEAD, BEHIND, FAR_OFF, OPEN
from tests.engines.manifest.support import arrange, card, position, ship

NEAR, FAR = "emigrants to Colombo", "tourists to Bombay"


def offers(at, cargo, *contracts, to_go=FAR_OFF, sold_out=()):
    claims = tuple((name, 1.0) for name in contracts)
    return GAME.strategist.navigator.offers(at, cargo, claims, to_go, sold_out)


def chosen(state):
    return GAME.search_policy(state.view(state.to_act), state.legal_moves(), Chance("x", "y"))


def test_a_tour_calls_for_a_second_cargo_that_lies_on_its_way():
    both = "engineers to Georgetown", "emigrants to New York"
    best = offers("Western Mediterranean", ("engineers",), *both)[0]
    assert (best.port, best.tour.contracts) == ("Naples", both)


def test_two_contracts_for_one_cargo_need_a_token_each():
    both = "copper to Perth", "copper to Shanghai"
    missing = {
        each.tour.contracts: each.tour.missing for each in offers("Perth", ("copper",), *both)
    }
    assert missing == {both[:1]: (), both[1:]: (), both: ("copper",)}


def test_no_tour_counts_on_cargo_that_is_sold_out():
    found = offers("Lisbon", ("tourists",), NEAR, FAR, sold_out=("emigrants", "tourists"))
    assert [each.tour.contracts for each in found] == [(FAR,)]


def test_a_small_contract_comes_first_if_it_reaches_the_target():
    at_sea = "Biscay", ("engineers", "tourists"), "engineers to Naples", "tourists to Lagos"
    assert offers(*at_sea)[0].tour.contracts == at_sea[2:]
    assert offers(*at_sea, to_go=1)[0].tour.contracts == ("engineers to Naples",)


def test_only_a_laden_ship_goes_round_red_water():
    def course(contract, *holds):
        ships = [ship("Naples", *holds), ship(None)]
        state = arrange(position(), hand=[card(None, move=5)], ships=ships, contracts=[contract])
        sails = [move for move in state.legal_moves() if move.type == "sail"]
        return GAME.search_policy(state.view(0), sails, Chance("x", "y"))

    assert course("cotton to Georgetown") == Sail(0, "Alexandria")
    assert course("merchants to Alexandria", "merchants") == Sail(0, "Western Mediterranean")


def test_the_two_ships_never_share_a_contract():
    ships = [ship("Lisbon", "tourists"), ship("Lisbon", "tourists")]
    strategy = GAME.strategist.strategy(ships, ((NEAR, 1.0), (FAR, 1.0)), FAR_OFF, (), False)
    assert sorted(name for each in strategy.chosen for name in each.tour.contracts) == [NEAR, FAR]


@pytest.mark.parametrize(
    ("rival", "head_start", "share"),
    [
        (("Colombo",), 0, OPEN),
        (("New York", "tourists"), 0, AHEAD),
        (("Colombo", "tourists"), 0, BEHIND),
        (("Colombo", "tourists"), 6, AHEAD),
    ],
)
def test_a_public_contract_counts_for_less_as_a_rival_nears_it(rival, head_start, share):
    ours = [ship("Aden", "tourists")]
    assert GAME.strategist.claims(ours, [ship(*rival)], (), (FAR,), head_start) == ((FAR, share),)


def after_playing(ability):
    """A rival is about to deliver the middle one of the public contracts."""
    ships = [ship("Lisbon"), ship("Havana")]
    state = arrange(position(), hand=[card(ability)], ships=ships, contracts=["tea to Los Angeles"])
    state = arrange(state, seat=1, ships=[ship("Colombo", "tourists"), ship("Perth")])
    state.display = [("rubber to Lisbon",), (FAR,), ("sugar to Aden",)]
    state.apply(UseAbility(card(ability)))
    return state


def test_it_renegotiates_away_what_a_rival_is_about_to_deliver():
    assert chosen(after_playing("renegotiate")) == SwapContract("tea to Los Angeles", FAR)


def test_it_buries_what_a_rival_is_about_to_deliver():
    state = after_playing("contract_confusion")
    while state.current.lifted:
        state.apply(chosen(state))
    assert sorted(tops(state.display)) == ["rubber to Lisbon", "sugar to Aden"]


@pytest.mark.parametrize("mode", ["standard", "expert"])
@pytest.mark.parametrize("players", [2, 5])
def test_it_reaches_the_target_against_itself(mode, players):
    state = GAME.start(players, "policy", {"mode": mode})
    while state.to_act is not None:
        state.apply(chosen(state))
    assert state.outcome().reason == "target"


def test_it_outscores_greedy():
    lead = 0
    for deal in range(20):
        state, seat = GAME.start(2, f"policy {deal}"), deal % 2
        chance = Chance(str(deal), "bots")
        while state.to_act is not None:
            bot = GAME.search_policy if state.to_act == seat else GAME.greedy
            state.apply(bot(state.view(state.to_act), state.legal_moves(), chance))
        lead += state.companies[seat].score - state.companies[1 - seat].score
    assert lead > 20
