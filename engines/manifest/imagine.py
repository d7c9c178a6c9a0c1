"""Deals what a seat cannot see, to make a full state that agrees with its view."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, islice

from engines.chance import Chance
from engines.manifest.board import Board
from engines.manifest.components import copies
from engines.manifest.position import Company, Deck, Ids, copied, merged
from engines.manifest.rulesets import ManifestRules
from engines.manifest.state import ManifestState
from engines.manifest.view import CompanyView, ManifestView


def imagine(board: Board, ruleset: ManifestRules, view: ManifestView, seed: str) -> ManifestState:
    state = ManifestState(board, ruleset, len(view.companies), seed, view.options)
    state.to_act = view.to_act
    state.turn = view.turn
    state.last_turn = view.last_turn
    state.idle_turns = view.idle_turns
    state.prompts = view.prompts[::-1]
    state.current = copied(view.current)
    state.companies = [_public_part(company) for company in view.companies]
    state.display = view.display.copy()
    state.supply = view.supply.copy()
    state.market = view.market.copy()
    state.deck.discards = view.discards
    state.dice = view.dice
    chance = Chance(seed, "imagine")
    _deal_contracts(state, view, chance)
    (_deal_expert_cards if state.expert else _deal_standard_cards)(state, view, chance)
    return state


def _public_part(seen: CompanyView) -> Company:
    return Company(
        ships=[copied(ship) for ship in seen.ships],
        deck=Deck(discards=seen.discards),
        hand=seen.hand or (),
        played=seen.played,
        contracts=seen.known_contracts if seen.contracts is None else seen.contracts,
        known_contracts=seen.known_contracts,
        donation=seen.donation,
        donation_pile=seen.donation_pile,
        completed=seen.completed,
        score=seen.score,
        cash_crisis=seen.cash_crisis,
        spare_defence=seen.spare_defence,
        debt=seen.debt or 0,
    )


def _deal_contracts(state: ManifestState, view: ManifestView, chance: Chance) -> None:
    """A contract's price is on its back, so each hidden one is dealt from those of its price."""
    points = state.board.points
    placed: list[str | None] = [*chain(*view.display), *view.current.lifted]
    for company in state.companies:
        placed += (*company.contracts, *company.completed, company.donation)
    by_price = defaultdict(list)
    every = list(points) if state.ruleset.contracts_imagined_once else Counter(points).elements()
    for contract in _shuffled_rest(every, placed, chance):
        by_price[points[contract]].append(contract)

    for company, seen in zip(state.companies, view.companies, strict=True):
        hidden = Counter(seen.contract_prices) - Counter(points[c] for c in company.contracts)
        dealt = [by_price[price].pop() for price in hidden.elements()]
        company.contracts = merged(company.contracts, dealt)
        if seen.donation_price and not seen.donation:
            company.donation = by_price[seen.donation_price].pop()
    state.contract_deck = tuple(by_price[price].pop() for price in view.contract_deck_prices)


def _deal_standard_cards(state: ManifestState, view: ManifestView, chance: Chance) -> None:
    placed: list[str | None] = [*view.discards]
    for company in state.companies:
        placed += (*company.hand, *company.played, company.cash_crisis)
    unseen = iter(_shuffled_rest(copies(state.board.components.standard_deck), placed, chance))
    for company, seen in zip(state.companies, view.companies, strict=True):
        company.hand = merged(company.hand, islice(unseen, seen.hand_size - len(company.hand)))
    state.deck.draw = tuple(unseen)


def _deal_expert_cards(state: ManifestState, view: ManifestView, chance: Chance) -> None:
    placed = [*view.discards, *view.market]
    for company, seen in zip(state.companies, view.companies, strict=True):
        placed += (*seen.hand_and_deck, *seen.discards, *seen.played)
        unseen = _shuffled_rest(seen.hand_and_deck, company.hand, chance)
        company.deck.draw = unseen[: seen.deck_size]
        company.hand = merged(company.hand, unseen[seen.deck_size :])
    state.deck.draw = _shuffled_rest(copies(state.board.components.market_deck), placed, chance)


def _shuffled_rest(every: Iterable[str], placed: Iterable[str | None], chance: Chance) -> Ids:
    rest = Counter(every)
    rest.subtract(filter(None, placed))
    return tuple(chance.shuffled(rest.elements()))
