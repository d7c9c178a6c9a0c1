import pytest

from engines.manhattan_project import events as e
from engines.manhattan_project import moves as m
from engines.manhattan_project.position import Deal, Worker
from tests.engines.manhattan_project.support import (
    can_use,
    give,
    go,
    idle_turn,
    listed,
    play,
    position,
    stand,
    supply_of,
)


def at_war(players=3, **attacker):
    state = position(players, **{"fighters": 3, "bombers": 3} | attacker)
    give(state, 1, buildings=["mine-1", "mine-2"])
    return state


def striking(state):
    state.apply(listed_air_strike(state))
    state.apply(m.DONE_OFFERING)
    return state


def listed_air_strike(state):
    (move,) = [move for move in listed(state, m.UseSpace) if move.space.startswith("air-strike")]
    return move


def targets(state):
    return {move.rival for move in listed(state, m.FighterAttack, m.BombingRun)}


def test_the_two_spaces_are_offered_one_at_a_time_and_zero_strikes_is_legal():
    state = at_war()
    for space in ("air-strike-left", "air-strike-right"):
        assert listed_air_strike(state) == m.UseSpace(space)
        play(striking(state), m.DONE_STRIKING, m.END_TURN)
    assert not can_use(state, "air-strike-left")
    assert not can_use(state, "air-strike-right")


def test_a_fighter_destroys_an_aircraft_of_the_attackers_choice_among_any_rivals():
    state = striking(at_war())
    play(state, m.FighterAttack(1, "bomber"), m.FighterAttack(2, "fighter"))
    assert [(n.fighters, n.bombers) for n in state.nations] == [(1, 3), (1, 0), (0, 1)]
    attacks = [m.FighterAttack(1, "fighter"), m.FighterAttack(2, "bomber")]
    assert list(state.legal_moves()) == [*attacks, m.DONE_STRIKING]


def test_bombing_needs_a_sky_clear_of_fighters_and_damage_stacks():
    state = striking(at_war())
    assert not listed(state, m.BombingRun)
    play(state, m.FighterAttack(1, "fighter"), *[m.BombingRun(1, "mine-1")] * 3)
    assert (state.nations[0].bombers, state.nations[1].damage) == (0, {"mine-1": 3})
    assert not listed(state, m.BombingRun)


def test_only_rivals_buildings_are_targets_never_bombs():
    state = at_war(2, fighters=0, buildings=["factory-1"])
    give(state, 1, fighters=0, bombs=["U01"])
    runs = [m.BombingRun(1, "mine-1"), m.BombingRun(1, "mine-2")]
    assert list(striking(state).legal_moves()) == [*runs, m.DONE_STRIKING]


def test_damage_closes_a_building_and_its_workers_come_home_as_usual():
    state = at_war(2)
    stand(state, "mine-1", 1, "E", host=1)
    play(striking(state), m.FighterAttack(1, "fighter"), m.BombingRun(1, "mine-1"))
    play(state, m.DONE_STRIKING, m.END_TURN)
    assert state.nations[1].placed == {"mine-1": (Worker("engineer", 1),)}
    state.apply(m.RETRIEVE)
    idle_turn(state)
    assert supply_of(state.nations[1]) == "LLLLE"
    assert listed(state, m.UseBuilding) == [m.UseBuilding("mine-2")]


def test_each_rival_gets_at_most_one_public_offer_and_only_before_the_strikes():
    state = at_war()
    go(state, "air-strike-left")
    state.apply(m.OfferTruce(1))
    assert (state.to_act, list(state.legal_moves())) == (1, [m.ACCEPT, m.REJECT])
    assert state.view(2).prompt.offer == Deal(0, 1)
    state.apply(m.REJECT)
    offers = [m.OfferTruce(2), m.OfferJointStrike(2, 1), m.DONE_OFFERING]
    assert (state.deals, list(state.legal_moves())) == ((), offers)
    state.apply(m.DONE_OFFERING)
    assert targets(state) == {1, 2}
    assert not listed(state, m.OfferTruce, m.OfferJointStrike)


def test_a_truce_binds_both_sides_moves_nothing_and_ends_with_the_dealers_next_turn():
    state = at_war()
    go(state, "air-strike-left")
    before = state.snapshot().nations
    play(state, m.OfferTruce(1), m.ACCEPT, m.DONE_OFFERING)
    assert (targets(state), state.snapshot().nations) == ({2}, before)
    play(state, m.DONE_STRIKING, m.END_TURN)
    assert targets(striking(state)) == {2}
    play(state, m.DONE_STRIKING, m.END_TURN)
    assert state.deals == (Deal(0, 1),)
    idle_turn(state)
    assert state.deals == ()
    assert e.DealEnded(0, 1) in state.events(None)


def allied(players=3, partner=1, target=2):
    state = at_war(players)
    give(state, target, fighters=2, bombers=2)
    go(state, "air-strike-left")
    play(state, m.OfferJointStrike(partner, target), m.ACCEPT)
    return state


def test_a_joint_strike_makes_both_partners_open_on_the_target():
    state = allied(4)
    give(state, 1, fighters=2)
    attacks = [m.FighterAttack(2, "fighter"), m.FighterAttack(2, "bomber")]
    for seat in (0, 1):
        if seat == 1:
            assert list(state.legal_moves()) == [m.UseSpace("air-strike-right")]
            go(state, "air-strike-right")
        state.apply(m.DONE_OFFERING)
        assert list(state.legal_moves()) == attacks
        state.apply(attacks[0])
        assert targets(state) == {2, 3}
        play(state, m.DONE_STRIKING, m.END_TURN)
    assert [nation.owes_strike_on for nation in state.nations] == [None] * 4


def test_a_joint_strike_is_offered_only_if_both_sides_could_carry_it_out():
    blocked, unarmed = at_war(), at_war(fighters=0)
    stand(blocked, "air-strike-right", 2, "E")
    for state in (blocked, unarmed):
        go(state, "air-strike-left")
        assert list(state.legal_moves()) == [m.OfferTruce(1), m.OfferTruce(2), m.DONE_OFFERING]


def test_a_debtor_can_make_no_second_joint_strike_and_no_truce_with_the_target():
    assert list(allied(4).legal_moves()) == [m.OfferTruce(3), m.DONE_OFFERING]


def test_the_target_cannot_offer_a_truce_to_a_debtor():
    state = allied(partner=2, target=1)
    play(state, m.FighterAttack(1, "bomber"), m.DONE_STRIKING, m.END_TURN)
    go(state, "air-strike-right")
    assert list(state.legal_moves()) == [m.OfferTruce(0), m.DONE_OFFERING]


def test_no_joint_strike_is_offered_against_a_truce_or_to_a_debtor():
    state = at_war(5)
    state.deals = (Deal(4, 0), Deal(3, 1))
    give(state, 2, owes_strike_on=4)
    go(state, "air-strike-left")
    pairs = {(move.rival, move.target) for move in listed(state, m.OfferJointStrike)}
    assert pairs == {(1, 2), (3, 2), (4, 1), (4, 2), (4, 3)}


@pytest.mark.parametrize("lacking", ["space", "worker", "aircraft"])
def test_a_partner_who_cannot_strike_is_released(lacking):
    state = allied(4)
    if lacking == "space":
        stand(state, "air-strike-right", 3, "E")
    elif lacking == "worker":
        give(state, 1, workers="")
        stand(state, "construction", 1, "LLLL")
    else:
        give(state, 1, fighters=0)
    play(state, m.DONE_OFFERING, m.FighterAttack(2, "bomber"), m.DONE_STRIKING, m.END_TURN)
    assert e.Released(1, 2) in state.events(None)
    assert (state.nations[1].owes_strike_on, state.deals) == (None, (Deal(0, 1, 2),))
