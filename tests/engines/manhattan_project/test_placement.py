import pytest

from engines.manhattan_project import GAME
from engines.manhattan_project import events as e
from engines.manhattan_project import moves as m
from engines.manhattan_project.components import Goods
from engines.manhattan_project.position import Worker
from tests.engines.manhattan_project.support import (
    can_use,
    give,
    go,
    idle_turn,
    listed,
    play,
    position,
    site_move,
    stand,
    supply_of,
    work,
)


def test_permanent_workers_and_contractors_share_a_building():
    state = position(workers="LLLLe", buildings=["mine-2"])
    work(state, "mine-2", "eL")
    assert state.nations[0].placed["mine-2"] == (Worker("engineer", None), Worker("laborer", 0))
    assert state.nations[0].yellowcake == 2


def test_an_occupied_space_is_closed_but_construction_never_is():
    state = position()
    stand(state, "mine-middle", 1, "E")
    stand(state, "construction", 1, "EES")
    assert not can_use(state, "mine-middle")
    idle_turn(state)
    assert len(state.board["construction"]) == 4


@pytest.mark.parametrize(
    ("site", "enough", "too_few"),
    [
        ("mine-right", "e", "LS"),
        ("reactor", "S", "LE"),
        ("factory-right", "s", "LLLL"),
        ("design-bomb", "Es", "EEL"),
        ("mine-3", "LEs", "LE"),
        ("mine-10", "EEe", "EESL"),
        ("reactor-4", "Ss", "SEL"),
    ],
)
def test_a_site_needs_its_whole_crew_of_the_right_kinds(site, enough, too_few):
    goods = {"yellowcake": 9, "buildings": ["mine-3", "mine-10", "reactor-4"]}
    assert not can_use(position(workers=too_few, **goods), site)
    state = position(workers=enough, **goods)
    go(state, site)
    assert supply_of(state.nations[0]) == ""


def test_the_right_factory_takes_an_engineer_or_a_scientist_but_not_both():
    state = position(workers="LES")
    state.apply(site_move("factory-right"))
    assert list(state.legal_moves()) == [m.Assign("engineer", False), m.Assign("scientist", False)]
    play(state, m.Assign("scientist", False), m.Take(Goods(money=3)))
    assert (supply_of(state.nations[0]), state.nations[0].money, state.bribes) == ("LE", 13, 1)


def test_a_building_works_once_until_it_is_cleared():
    state = position(buildings=["mine-1"])
    work(state, "mine-1")
    assert not can_use(state, "mine-1")


def test_a_cost_must_be_affordable_and_is_paid_even_if_the_output_is_declined():
    assert not can_use(position(money=4), "mine-left")
    state = position(money=5)
    go(state, "mine-left")
    state.apply(m.DECLINE)
    assert (state.nations[0].money, state.nations[0].yellowcake) == (0, 0)
    assert "mine-left" in state.board


@pytest.mark.parametrize(
    ("goods", "after"), [(Goods(fighters=1), (2, 10)), (Goods(money=2), (1, 12))]
)
def test_of_two_alternative_outputs_just_the_chosen_one_arrives(goods, after):
    state = position(buildings=["factory-1"])
    go(state, "factory-1")
    state.apply(m.Take(goods))
    assert (state.nations[0].fighters, state.nations[0].money) == after
    assert not listed(state, m.Take)


def test_an_output_is_taken_whole_or_not_at_all():
    state = position(buildings=["factory-4"])
    go(state, "factory-4")
    assert list(state.legal_moves()) == [m.Take(Goods(money=2, fighters=1)), m.DECLINE]


@pytest.mark.parametrize(
    ("site", "track", "limit"),
    [
        ("fighter-factory", "fighters", 10),
        ("bomber-factory", "bombers", 10),
        ("enrichment-1", "uranium", 8),
        ("reactor-4", "plutonium", 8),
    ],
)
def test_what_overflows_a_track_is_lost(site, track, limit):
    state = position(workers="SS", yellowcake=9, buildings=["enrichment-1", "reactor-4"])
    nation = give(state, 0, **{track: limit - 1})
    work(state, site)
    assert getattr(nation, track) == limit
    assert e.Gained(0, Goods(**{track: 1})) in state.events(None)


def test_money_yellowcake_and_bribes_have_no_limit():
    state = position(money=5000, yellowcake=5000, buildings=["mine-1"])
    state.bribes = 5000
    work(state, "factory-middle")
    work(state, "mine-1")
    assert (state.nations[0].money, state.nations[0].yellowcake, state.bribes) == (5005, 5001, 5001)


def test_recruits_may_be_any_mix_of_permanent_workers_and_contractors():
    state = position(workers="EEE", buildings=["university-8"])
    go(state, "university-8")
    state.apply(m.Take(Goods(engineers=3)))
    assert list(state.legal_moves()) == [m.Recruit("engineer", 1, 2), m.Recruit("engineer", 0, 3)]
    state.apply(m.Recruit("engineer", 1, 2))
    assert supply_of(state.nations[0]) == "EEEee"


@pytest.mark.parametrize(("taken", "supply"), [("", "LLLlll"), ("lll", "LLLl"), ("llll", "LLL")])
def test_new_laborers_are_contractors_and_only_as_many_as_are_left(taken, supply):
    state = position()
    give(state, 1, workers="LLLL" + taken)
    work(state, "university-laborers")
    assert supply_of(state.nations[0]) == supply


@pytest.mark.parametrize(
    ("site", "good", "after", "bribes"),
    [("factory-middle", "money", [10, 12, 12], 1), ("mine-middle", "yellowcake", [0, 1, 1], 0)],
)
def test_rivals_and_the_bribe_pile_gain_even_if_the_action_is_declined(site, good, after, bribes):
    state = position(3)
    go(state, site)
    state.apply(m.DECLINE)
    assert ([getattr(nation, good) for nation in state.nations], state.bribes) == (after, bribes)


def changes(state, site):
    """What working a site does to seat 0's goods, to the bribe pile, and to its own staff."""

    def stock():
        nation = state.nations[0]
        names = ("money", "yellowcake", "uranium", "plutonium", "fighters", "bombers")
        staff = {kind: -count for kind, count in nation.unrecruited.items()}
        return {name: getattr(nation, name) for name in names} | staff | {"bribes": state.bribes}

    before = stock()
    work(state, site)
    return {name: now - before[name] for name, now in stock().items() if now != before[name]}


@pytest.mark.parametrize(
    ("site", "expected"),
    {
        "factory-left": {"yellowcake": -3, "money": 5, "bribes": 1},
        "factory-middle": {"money": 5, "bribes": 1},
        "factory-right": {"money": 3, "bribes": 1},
        "fighter-factory": {"fighters": 2},
        "bomber-factory": {"bombers": 2},
        "mine-left": {"money": -5, "yellowcake": 4},
        "mine-middle": {"yellowcake": 3},
        "mine-right": {"yellowcake": 2},
        "university-engineer": {"engineer": 1},
        "university-scientist": {"scientist": 1},
        "university-choice": {"money": -3, "engineer": 1},
        "reactor": {"yellowcake": -2, "plutonium": 1},
        "enrichment": {"yellowcake": -2, "money": -3, "uranium": 1},
        "factory-6": {"money": 5},
        "factory-8": {"fighters": 2, "bombers": 2},
        "mine-9": {"yellowcake": 4},
        "university-9": {"scientist": 2},
        "enrichment-2": {"yellowcake": -6, "money": -7, "uranium": 3},
        "reactor-8": {"yellowcake": -6, "plutonium": 3},
    }.items(),
)
def test_spaces_and_buildings_cost_and_pay_as_printed(site, expected):
    state = position(workers="LEESS", yellowcake=6, buildings=list(GAME.catalogue.buildings))
    assert changes(state, site) == expected


@pytest.mark.parametrize("card", GAME.components.buildings, ids=lambda card: card.id)
def test_every_building_takes_its_crew_and_offers_its_outputs(card):
    state = position(workers="LLLEEESSS", yellowcake=8, uranium=1, buildings=[card.id])
    go(state, card.id)
    if state.decision == "pay":
        state.apply(m.Pay(card.costs[-1]))
    assert len(state.nations[0].placed[card.id]) == len(card.workers)
    assert listed(state, m.Take) == [m.Take(output) for output in card.outputs]


def test_some_reactors_take_uranium_in_place_of_yellowcake():
    state = position(workers="S", yellowcake=2, uranium=1, buildings=["reactor-2"])
    go(state, "reactor-2")
    assert list(state.legal_moves()) == [m.Pay(Goods(uranium=1)), m.Pay(Goods(yellowcake=2))]
    play(state, m.Pay(Goods(uranium=1)), m.Take(Goods(plutonium=1)))
    nation = state.nations[0]
    assert (nation.yellowcake, nation.uranium, nation.plutonium) == (2, 0, 1)


def test_one_reactor_takes_only_uranium():
    assert not can_use(position(workers="S", yellowcake=9, buildings=["reactor-3"]), "reactor-3")
    state = position(workers="S", uranium=1, buildings=["reactor-3"])
    assert changes(state, "reactor-3") == {"uranium": -1, "plutonium": 2}


def test_outputs_and_recruits_can_be_used_in_the_same_turn():
    state = position(buildings=["mine-1", "reactor-1"])
    for site in ("university-scientist", "mine-1", "reactor-1"):
        work(state, site)
    assert state.nations[0].plutonium == 1


def spying(spies):
    state = position(3, workers="LLLLllll", spies=spies, buildings=["factory-1"])
    give(state, 1, buildings=["mine-1", "mine-2", "mine-4", "mine-5"], damage={"mine-5": 1})
    give(state, 2, buildings=["mine-3", "reactor-1"])
    return state


def test_spies_count_rival_buildings_in_total_and_the_new_one_counts_at_once():
    state = spying(spies=1)
    for site in ("espionage", "mine-2", "factory-1", "mine-3"):
        work(state, site)
    spy = state.nations[0]
    assert (spy.money, spy.spies, supply_of(spy)) == (7, 2, "l")
    assert [nation.yellowcake for nation in state.nations] == [5, 0, 0]
    assert not can_use(state, "mine-1")


def test_a_spy_meets_a_rival_buildings_usual_conditions_and_pays_its_cost():
    state = spying(spies=3)
    give(state, 0, workers="LLLLS", yellowcake=1)
    stand(state, "mine-1", 1, "E", host=1)
    work(state, "espionage")
    assert not can_use(state, "mine-1")
    assert not can_use(state, "mine-5")
    work(state, "reactor-1")
    assert (state.nations[0].yellowcake, state.nations[0].plutonium) == (0, 1)


def test_espionage_still_works_with_six_spies():
    state = spying(spies=6)
    work(state, "espionage")
    assert (state.nations[0].spies, state.view(0).spy_visits) == (6, 6)


def test_spies_are_kept_but_open_rival_buildings_for_one_turn_only():
    state = spying(spies=2)
    work(state, "espionage")
    state.apply(m.END_TURN)
    idle_turn(state)
    idle_turn(state)
    assert state.nations[0].spies == 3
    assert listed(state, m.UseBuilding) == [m.UseBuilding("factory-1")]


def test_declining_espionage_costs_the_fee_and_gives_no_spy_and_no_access():
    state = spying(spies=2)
    go(state, "espionage")
    state.apply(m.DECLINE)
    assert (state.nations[0].money, state.nations[0].spies) == (7, 2)
    assert not can_use(state, "mine-1")
