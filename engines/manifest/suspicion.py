"""Reads rivals' private contracts from the cargo that they carry.

Dealt at random, they would make that cargo look useless, and an attack on it a waste of a card.
"""

from engines.manifest.position import Company, Ids, Position, merged, tops, without
from engines.manifest.prospects import Forecaster


def fit_contracts_to_cargo(forecaster: Forecaster, state: Position) -> None:
    """In an imagined state, swap hidden contracts for likelier ones of their price in the deck."""
    for seat, company in enumerate(state.companies):
        if seat != state.to_act:
            _fit(forecaster, state, company)


def _fit(forecaster: Forecaster, state: Position, company: Company) -> None:
    contracts, points = state.board.contracts, state.board.points
    hidden = [name for name in company.contracts if name not in company.known_contracts]
    in_sight = (*company.known_contracts, *tops(state.display))
    explained = {cargo for name in in_sight for cargo in contracts[name].cargo}
    for ship in company.ships:
        clues, prices = set(ship.cargo) - explained, {points[name] for name in hidden}
        suspects: Ids = tuple(
            name
            for name in (*hidden, *state.contract_deck)
            if points[name] in prices and not clues.isdisjoint(contracts[name].cargo)
        )
        if offers := forecaster.offers(ship.at, ship.cargo, suspects, (), ()):
            _, likeliest = offers[0]
            if likeliest in hidden:
                hidden.remove(likeliest)
                continue
            dealt = next(name for name in hidden if points[name] == points[likeliest])
            hidden.remove(dealt)
            company.contracts = merged(without(company.contracts, dealt), [likeliest])
            state.contract_deck = tuple(
                dealt if name == likeliest else name for name in state.contract_deck
            )
