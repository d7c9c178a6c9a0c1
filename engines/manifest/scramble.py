"""Deals again what a watcher cannot see, so that the conformance suite can look for leaks."""

import random
from typing import Any

from engines.chance import Chance
from engines.manifest.position import Company, Deck, Position


def scramble(state: Position, watcher: int | None, rng: random.Random) -> None:
    rivals = [company for seat, company in enumerate(state.companies) if seat != watcher]
    if state.expert:
        _redeal(state.deck, [], rng)
        for seat, company in enumerate(state.companies):
            _redeal(company.deck, [] if seat == watcher else [company], rng)
    else:
        _redeal(state.deck, rivals, rng)
    _swap_contract_faces(state, rivals, rng)
    state.dice_chance = Chance(str(rng.random()), "dice")
    state.shuffle_chance = Chance(str(rng.random()), "shuffles")


def _redeal(deck: Deck, companies: list[Company], rng: random.Random) -> None:
    cards = [*deck.draw, *(card for company in companies for card in company.hand)]
    rng.shuffle(cards)
    for company in companies:
        company.hand = tuple(sorted(cards.pop() for _ in company.hand))
    deck.draw = tuple(cards)


def _swap_contract_faces(state: Position, rivals: list[Company], rng: random.Random) -> None:
    hidden = list(state.contract_deck)
    for company in rivals:
        hidden += [name for name in company.contracts if name not in company.known_contracts]
        hidden += [company.donation] if company.donation else []
    swapped: dict[Any, str] = {}
    for price in range(1, 6):
        same_back = [name for name in hidden if state.board.points[name] == price]
        swapped |= zip(same_back, rng.sample(same_back, len(same_back)), strict=True)
    state.contract_deck = tuple(swapped[name] for name in state.contract_deck)
    for company in rivals:
        company.contracts = tuple(sorted(swapped.get(name, name) for name in company.contracts))
        company.donation = swapped.get(company.donation)
