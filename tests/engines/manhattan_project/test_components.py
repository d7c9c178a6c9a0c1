from collections import Counter

import pytest

from engines import SetupError
from engines.components import load_components
from engines.manhattan_project import GAME
from engines.manhattan_project.components import COMPONENTS_PATH, Components

TEXT = COMPONENTS_PATH.read_text(encoding="utf-8")


def test_there_are_twenty_spaces_and_ten_buildings_of_each_kind():
    assert len(GAME.components.spaces) == 20
    kinds = Counter(card.kind for card in GAME.components.buildings)
    assert kinds == dict.fromkeys(["factory", "mine", "university", "enrichment", "reactor"], 10)


def test_only_enrichment_plants_and_reactors_take_an_input_and_both_need_scientists():
    for card in GAME.components.buildings:
        refines = card.kind in ("enrichment", "reactor")
        assert bool(card.costs) == refines
        assert not refines or set(card.workers) == {"scientist"}


@pytest.mark.parametrize(
    ("fuel", "totals"),
    [("uranium", [15, 66, 268, 268, 34]), ("plutonium", [15, 83, 181, 328, 62])],
)
def test_the_bomb_cards_add_up_to_their_checksums(fuel, totals):
    rows = [
        (1, bomb.fuel_needed, bomb.points, bomb.worth(tested=True), bomb.load_cost)
        for bomb in GAME.components.bombs
        if bomb.fuel == fuel
    ]
    assert list(map(sum, zip(*rows, strict=True))) == totals


@pytest.mark.parametrize("players", GAME.player_counts)
def test_the_worst_possible_hand_can_still_reach_the_goal(players):
    drafts = len(GAME.components.bombs) // (players + 1)
    worst = sorted(bomb.worth(tested=True) + 5 for bomb in GAME.components.bombs)[:drafts]
    assert sum(worst[:-1]) >= GAME.components.table(players).goal


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    path = tmp_path / "components.toml"
    path.write_text(TEXT, encoding="utf-8-sig", newline="\r\n")
    assert load_components(path, Components) == GAME.components


@pytest.mark.parametrize(
    ("right", "slip", "message"),
    [
        ('id = "mine-2"', 'id = "mine-1"', "'mine-1' 2 times"),
        ("yellowcake = 3", "yelowcake = 3", "unknown field `yelowcake`"),
        ("yellowcake = 8", 'yellowcake = "8"', "the entry with id = 'reactor-10'"),
        ("loaded_points = ", "loaded_points =\xa0", r"line \d+.*'loaded_points =\\xa05'"),
        ("price = 3", "price = -3", r">= 0 - at `\$.market\[1\].price`"),
        ('["engineer"]', '["enginer"]', "enginer"),
        (", tested_points = 13", "", "P01: plutonium bombs"),
        ("fuel_needed = 3", "fuel_needed = 9", "U01 needs more uranium"),
        ("scientists = 1, engineers = 0", "scientists = 0, engineers = 0", "U01 needs at least"),
        ("[8, 4, 0]", "[8, 4]", "3 players need 3 test_counters"),
        ("costs = [{ money = 5 }]", "costs = [{ spies = 5 }]", "mine-left can cost only"),
        ("{ laborers = 3 }", "{ laborers = 3, engineers = 1 }", "more than one kind of worker"),
        ("{ laborers = 3 }", "{ laborers = 3 }, { laborers = 3 }", "output twice"),
        (", outputs = [{ fighters = 2 }]", "", "fighter-factory: produce"),
        ('"construction", workers = ["any"]', '"construction", workers = ["engineer"]', "any one"),
        ('action = "construction"', 'action = "repair"', "one construction space"),
        ("laborers = 4 }", "laborers = 5 }", "1 to 4 laborers"),
        ("    { money = 0 },\n", "", "5 starting_bonuses"),
    ],
)
def test_a_slip_in_the_data_is_refused_with_its_cause(tmp_path, right, slip, message):
    path = tmp_path / "components.toml"
    path.write_text(TEXT.replace(right, slip, 1), encoding="utf-8")
    with pytest.raises(SetupError, match=message):
        load_components(path, Components)
