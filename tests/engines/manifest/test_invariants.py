"""Properties of every position in seeded games, played partly at random and partly by `greedy`."""

import pickle
import random
from collections import Counter
from itertools import chain, product

import msgspec
import pytest

from engines.manifest import GAME
from engines.manifest.components import copies
from engines.manifest.position import Turn
from engines.manifest.prompts import GivingContract, Stowing
from engines.manifest.scramble import scramble
from engines.records import TurnBegan
from tests.engines.manifest.support import BOARD
from tests.engines.playing import decisions, play_out

STANDARD_CARDS = Counter(copies(GAME.components.standard_deck))
MARKET_CARDS = Counter(copies(GAME.components.market_deck))
TABLES = list(product(GAME.rules_versions, ("standard", "expert"), (2, 3, 5)))


@pytest.fixture(scope="module", params=TABLES, ids=str)
def steps(request):
    """The position before each move, the position after it, and the events between."""
    rules, mode, players = request.param
    state = GAME.under(rules).start(players, "invariants", {"mode": mode})
    seen = [(state.clone(), state.all_events()) for _ in decisions(GAME, state, "moves", 0.65)]
    seen.append((state, state.all_events()))
    return [(seen[n][0], *seen[n + 1]) for n in range(len(seen) - 1)]


def all_ships(state):
    return [ship for company in state.companies for ship in company.ships]


def cards_of(company):
    crisis = [company.cash_crisis] if company.cash_crisis else []
    return [*company.hand, *company.played, *company.deck.draw, *company.deck.discards, *crisis]


def test_no_token_is_made_or_lost(steps):
    for _, state, _ in steps:
        away = Counter([*state.current.quay, *(c for s in all_ships(state) for c in s.cargo)])
        totals = {count + away[cargo] for cargo, count in state.supply.items()}
        assert totals == {min(6, state.players + 2)}
        assert min(state.supply.values()) >= 0


def test_each_contract_is_in_one_place_and_scores_only_rise(steps):
    for before, state, _ in steps:
        found = [*state.contract_deck, *sum(state.display, ()), *state.current.lifted]
        shuffling = state.prompts and isinstance(state.prompts[-1], GivingContract)
        for was, company in zip(before.companies, state.companies, strict=True):
            found += filter(None, [*company.contracts, *company.completed, company.donation])
            assert was.score <= company.score == sum(BOARD.points[c] for c in company.completed)
            assert len(company.contracts) <= (4 if shuffling else 3)
            assert set(company.known_contracts) <= set(company.contracts)
        assert sorted(found) == sorted(BOARD.contracts)


def test_every_card_is_accounted_for(steps):
    for _, state, _ in steps:
        found = [*state.deck.draw, *state.deck.discards, *filter(None, state.market)]
        # A Starter leaves the game as its Upgrade is ordered, a moment before that is paid for.
        ordered = [p.purchase for p in state.prompts if p.type == "paying_money"]
        for seat, company in enumerate(state.companies):
            cards = cards_of(company)
            if state.expert:
                cards += [o.card for o in ordered if o.type == "upgrade" and seat == state.to_act]
                for starter, upgrade in BOARD.upgrades.items():
                    cards.remove(starter if starter in cards else upgrade)
            found += cards
        assert Counter(found) == (MARKET_CARDS if state.expert else STANDARD_CARDS)


def test_holds_stack_only_by_double_stacked_or_hedging_and_sunken_ships_are_empty(steps):
    for before, state, events in steps:
        prompt = before.prompts[-1]
        hedged = isinstance(prompt, Stowing) and prompt.hedging
        for was, ship in zip(all_ships(before), all_ships(state), strict=True):
            assert ship.at in BOARD.places or (ship.at, ship.cargo) == (None, ())
            for old, new in zip(was.holds, ship.holds, strict=True):
                assert len(new) <= (2 if hedged or was.double_stacked or len(old) == 2 else 1), (
                    events
                )


def test_nothing_carries_over_between_turns(steps):
    for before, state, events in steps:
        if before.turn and isinstance(events[-1], TurnBegan):
            assert state.current == Turn(state.to_act, -before.companies[state.to_act].debt)
            assert not any(s.move or s.doubled_move or s.wind for s in all_ships(state))
            assert not any(company.played or company.spare_defence for company in state.companies)
            refilled = len(state.companies[before.current.seat].hand)
            assert refilled == 3 if state.expert else refilled >= 4
            assert all(state.display) or not state.contract_deck


def test_a_view_sent_as_json_loses_nothing_at_any_kind_of_prompt(steps):
    for state in {type(state.prompts[-1]): state for state, _, _ in steps}.values():
        view = state.view(state.to_act)
        imagined = GAME.imagine(msgspec.json.decode(msgspec.json.encode(view)), "guess")
        assert imagined.view(state.to_act) == view
        assert imagined.legal_moves() == state.legal_moves()


def test_an_imagined_deal_has_each_contract_once():
    state = GAME.start(3, "once")
    while state.turn < 2:
        guess = GAME.imagine(state.view(state.to_act), "guess")
        held = [(*each.contracts, *each.completed, each.donation) for each in guess.companies]
        dealt = filter(None, chain(guess.contract_deck, *guess.display, *held))
        assert sorted(dealt) == sorted(GAME.board.points)
        state.apply(state.default_move())


def test_who_is_asked_what_never_depends_on_hidden_cards(steps):
    rng = random.Random(4)
    for before, state, events in steps[::3]:
        twin, move = before.clone(), events[0].move
        scramble(twin, before.to_act, rng)
        twin.apply(move)
        # Other dice are seen by all, and may rightly lead elsewhere.
        if twin.dice == state.dice:
            assert twin.prompts == state.prompts


def test_a_pickled_state_has_the_same_future():
    state = GAME.start(2, "pickled", {"mode": "expert", "round_cap": 5})
    twin = pickle.loads(pickle.dumps(state))
    assert play_out(GAME, twin, "on").snapshot() == play_out(GAME, state, "on").snapshot()
