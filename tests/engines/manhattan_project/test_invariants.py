"""What holds after every move of seeded games, from wholly random to mostly greedy."""

from collections import Counter
from itertools import product

import pytest

from engines.manhattan_project import GAME
from engines.manhattan_project import events as e
from engines.manhattan_project import moves as m
from engines.manhattan_project.components import KINDS, amounts
from engines.records import Played
from tests.engines.playing import decisions

GOODS = ("money", "yellowcake", "uranium", "plutonium", "fighters", "bombers", "spies")
LIMITS = {"uranium": 8, "plutonium": 8, "fighters": 10, "bombers": 10, "spies": 6}


@pytest.fixture(
    scope="module",
    params=list(product(GAME.rules_versions, GAME.player_counts, (0.0, 0.7))),
    ids=str,
)
def steps(request):
    """The state before each move, the events that it caused, and the state after."""
    version, players, greedy_share = request.param
    state = GAME.under(version).start(
        players, f"invariants {greedy_share}", {"round_cap": 80 if greedy_share else 50}
    )
    states, events = [], []
    for _ in decisions(GAME, state, "moves", greedy_share):
        states.append(state.clone())
        events.append(state.all_events())
    states.append(state.clone())
    events.append(state.all_events())
    return list(zip(states[:-1], events[1:], states[1:], strict=True))


@pytest.fixture(scope="module")
def states(steps):
    return [after for _, _, after in steps]


def sites(state):
    return [
        item
        for placed in (state.board, *(n.placed for n in state.nations))
        for item in placed.items()
    ]


def played(events, *types):
    return [
        event for event in events if isinstance(event, Played) and isinstance(event.move, types)
    ]


def test_every_colour_and_grey_keeps_four_workers_of_each_kind(states):
    for state in states:
        placed = Counter((w.owner, w.kind) for _, crew in sites(state) for w in crew)
        for kind in KINDS:
            hired = [nation.contractors[kind] for nation in state.nations]
            piles = [[state.contractors[kind], placed[None, kind], *hired]]
            piles += [
                [n.workers[kind], n.unrecruited[kind], placed[n.seat, kind]] for n in state.nations
            ]
            assert all(sum(pile) == 4 and min(pile) >= 0 for pile in piles)
        for nation in state.nations:
            assert nation.workers_out == sum(placed[nation.seat, kind] for kind in KINDS)


def test_recruits_spies_and_buildings_are_never_lost(steps):
    for before, _, after in steps:
        for was, now in zip(before.nations, after.nations, strict=True):
            assert all(now.unrecruited[kind] <= was.unrecruited[kind] for kind in KINDS)
            assert now.spies >= was.spies
            assert now.buildings[: len(was.buildings)] == was.buildings


def test_every_building_is_in_one_place_and_the_market_is_full_while_the_deck_lasts(states):
    for state in states:
        owned = [card for nation in state.nations for card in nation.buildings]
        assert sorted([*state.market, *state.building_deck, *owned]) == sorted(
            GAME.catalogue.buildings
        )
        assert len(state.market) == 7 or not state.building_deck


def test_every_bomb_is_in_one_place_and_drafts_deal_fairly(states):
    for state in states:
        held = [[*n.hand, *n.bombs, *filter(None, [n.tested_bomb])] for n in state.nations]
        passing = [bomb for draft in state.drafts for bomb in draft.packet(len(draft.picks))]
        everywhere = [*state.bomb_deck, *state.bomb_row, *passing, *(b for h in held for b in h)]
        assert sorted(everywhere) == sorted(GAME.catalogue.bombs)
        if not passing:
            assert len(state.bomb_row) in (0, state.players + 1)
            started = Counter(draft.designer for draft in state.drafts)
            assert all(len(h) == len(state.drafts) + started[seat] for seat, h in enumerate(held))


def test_counters_are_taken_highest_first_and_one_each(states):
    for state in states:
        held = sorted((n.test_counter for n in state.nations if n.tested_bomb), reverse=True)
        assert (*held, *state.test_counters) == GAME.components.table(state.players).test_counters


def test_goods_stay_within_their_tracks_and_change_only_as_the_events_say(steps):
    signs = {e.Gained: 1, e.Paid: -1, e.ShotDown: -1}
    for before, events, after in steps:
        change, bribes = Counter(), before.bribes
        damage = [Counter(nation.damage) for nation in before.nations]
        for event in events:
            if type(event) in signs:
                for name, amount in amounts(event.goods):
                    change[event.seat, name] += signs[type(event)] * amount
            elif isinstance(event, e.BribesChanged):
                bribes = event.bribes
        for run in played(events, m.BombingRun):
            damage[run.move.rival][run.move.building] += 1
        for repair in played(events, m.Repair):
            damage[repair.seat][repair.move.building] -= 1
        assert after.bribes == bribes >= 0
        for was, now in zip(before.nations, after.nations, strict=True):
            assert now.damage == {card: n for card, n in damage[now.seat].items() if n}
            for name in GOODS:
                amount = getattr(now, name)
                assert amount == getattr(was, name) + change[now.seat, name]
                assert 0 <= amount <= LIMITS.get(name, amount)


def test_no_site_holds_more_than_its_crew(states):
    for state in states:
        for site, crew in sites(state):
            if site not in ("construction", "test-counter"):
                assert 0 < len(crew) <= len(GAME.catalogue.sites[site].needs)


def test_a_retrieval_leaves_nothing_behind(steps):
    retrievals = [
        (event.seat, after) for _, events, after in steps for event in played(events, m.Retrieve)
    ]
    assert retrievals
    for seat, state in retrievals:
        nation = state.nations[seat]
        assert not nation.placed
        assert not any(nation.contractors.values())
        assert all(nation.workers[kind] + nation.unrecruited[kind] == 4 for kind in KINDS)
        assert all(worker.owner is not None for crew in state.board.values() for worker in crew)


def test_scores_follow_the_cards_and_move_only_by_their_owners_bomb_actions(steps):
    for before, events, after in steps:
        if after.to_act is not None and after.decision == "crew":
            continue  # A bomb is face up, but scores only once its crew is complete.
        scorers = {event.seat for event in events if isinstance(event, e.ScoreChanged)}
        assert scorers <= {before.progress.owner}
        for was, now in zip(before.nations, after.nations, strict=True):
            cards = [GAME.catalogue.bombs[bomb] for bomb in now.bombs]
            points = sum((now.tested_bomb and card.tested_points) or card.points for card in cards)
            assert now.score == points + 5 * len(now.loaded) + now.test_counter
            assert now.score == was.score or now.seat in scorers
            assert now.score < after.goal or after.ending == "goal"
        assert after.ending != "goal-unreachable"


def test_deals_are_honoured_and_expire_within_a_round(steps):
    for before, events, after in steps:
        for strike in played(events, m.FighterAttack, m.BombingRun):
            pair = {strike.seat, strike.move.rival}
            assert all({deal.dealer, deal.partner} != pair for deal in after.deals)
        if strikes := played(events, m.FighterAttack, m.BombingRun):
            assert before.nations[strikes[0].seat].owes_strike_on in (None, strikes[0].move.rival)
        if after.turn != before.turn:
            assert all(deal.dealer != after.progress.owner for deal in after.deals)
            debtors = {n.seat for n in after.nations if n.owes_strike_on is not None}
            assert debtors <= {deal.partner for deal in after.deals if deal.target is not None}


def test_place_streaks_count_the_turns_since_a_retrieval_and_keep_their_limit(steps):
    streaks = Counter()
    for _, events, after in steps:
        for event in played(events, m.EndTurn, m.Retrieve):
            streaks[event.seat] = streaks[event.seat] + 1 if event.move == m.END_TURN else 0
        for nation in after.nations:
            assert nation.place_streak == streaks[nation.seat]
            assert nation.place_streak <= (after.ruleset.longest_place_streak or after.round)


def test_advances_follow_records_drafts_and_points_and_a_stall_is_never_played_on(steps):
    records, last_advance = Counter(), 0
    for before, events, after in steps:
        owner = after.nations[before.progress.owner]
        scored = any(isinstance(event, e.ScoreChanged) for event in events)
        built = scored and not played(events, m.LoadBomb, m.TestBomb)
        drafted = any(isinstance(event, e.LastDesignKept) for event in events)
        record = owner.fuel > records[owner.seat]
        if record or built:
            records[owner.seat] = owner.fuel
        if record or scored or drafted:
            last_advance = before.round
        assert (owner.fuel_record, after.last_advance) == (records[owner.seat], last_advance)
        assert after.round - last_advance <= (after.ruleset.rounds_to_stall or after.round)


def test_imagine_agrees_with_the_view_at_every_kind_of_decision(states):
    for state in states[:-1:7]:
        view = state.view(state.to_act)
        guess = GAME.imagine(view, "guess")
        assert guess.view(state.to_act) == view
        assert guess.view(None) == state.view(None)
        assert list(guess.legal_moves()) == list(state.legal_moves())
