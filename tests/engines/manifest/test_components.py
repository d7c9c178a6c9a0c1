from collections import Counter

import pytest

from engines import SetupError
from engines.components import load_components
from engines.manifest import GAME
from engines.manifest.components import COMPONENTS_PATH, Components
from engines.manifest.game import Manifest
from tests.engines.manifest.support import BOARD

TEXT = COMPONENTS_PATH.read_text(encoding="utf-8")


def retyped(tmp_path, old, new):
    assert old in TEXT
    path = tmp_path / "components.toml"
    path.write_text(TEXT.replace(old, new, 1), encoding="utf-8")
    return load_components(path, Components)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('destination = "Havana"', 'destination = "Havanna"', "'Havanna', which is not a listed"),
        (
            'destination = "Havana"',
            'destination = "Biscay"',
            "'Biscay', which is not a listed port",
        ),
        ('cargo = ["wool"]', 'cargo = ["wol"]', "'wol', which is not a listed cargo"),
        ('cargo = ["wool"]', 'cargo = ["wool", "wool"]', "'wool' 2 times"),
        ('supplies = ["engineers"]', "supplies = []", "No port supplies engineers"),
        ('"London", kind = "port"', '"London", kind = "sea"', "London is at sea"),
        ('["North Sea", "Petrograd"]', '["North Sea", "Biscay"]', "from London to Petrograd"),
        ('["London", "Biscay"]', '["North Sea", "London"]', "'London - North Sea' 2 times"),
        ('["London", "Biscay"]', '["London", "London"]', "joins London to itself"),
        ('["London", "Biscay"]', '["London", "Biskay"]', "'Biskay', which is not a listed place"),
        ("cost = 1", "cost = 0", r"lanes\[0\].cost`, the entry with ends = \['London', 'North"),
        ("latitude = 51.5", "latitude = 515", r"places\[0\].latitude"),
        ("count = 3", "count = 4", "standard_deck has 55, but the game comes with 54"),
        ('    { id = "wool to Havana"', "    #", "contracts has 41"),
        ('"storm"', '"storms"', "storms"),
        ('"mutiny"', '"rent_a_card"', "cannot be sold there"),
        ('"mutiny"', '"cash_crisis"', "belongs in standard_deck"),
        ('letter = "B"', 'letter = "A"', "'A' 2 times"),
        ("money = 2", "monee = 2", "monee"),
        ("die = [1,", "die = [5,", r"die\[0\]"),
    ],
)
def test_a_slip_is_refused_with_its_cause(tmp_path, old, new, message):
    with pytest.raises(SetupError, match=message):
        retyped(tmp_path, old, new)


def test_retyped_values_are_the_ones_played(tmp_path):
    game = Manifest(retyped(tmp_path, '"Melbourne"], cost = 4', '"Melbourne"], cost = 7'))
    assert game.start(2, "x").board.legs["Melbourne"]["Perth"].cost == 7


def test_the_set_keeps_the_facts_that_the_rulebook_prints():
    components = GAME.components
    assert Counter(cargo.kind for cargo in components.cargo) == {"goods": 8, "passengers": 4}
    assert [BOARD.ports[port] for port in ("Auckland", "Perth")] == [("wool",)] * 2
    assert BOARD.distances("Los Angeles")["Valparaiso"] == 10
    assert len({card.ability for card in components.standard_deck}) == 15
    assert len({card.ability for card in components.market_deck}) == 12
    assert components.die == (1, 2, 3, 4, "pirate", "blank")


def test_no_contract_ends_where_its_cargo_starts():
    for contract in GAME.components.contracts:
        assert set(contract.cargo).isdisjoint(BOARD.ports[contract.destination])


def test_any_full_standard_hand_can_pay_for_any_leg():
    weakest = min(card.move for card in GAME.components.standard_deck)
    assert 4 * weakest >= max(lane.cost for lane in GAME.components.lanes)
