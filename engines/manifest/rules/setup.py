"""Setting up either game: the deal, the donations and the ships' first places."""

from msgspec import UNSET

from engines.manifest.board import SHIPS
from engines.manifest.components import copies
from engines.manifest.events import ContractRevealed, Donated
from engines.manifest.moves import Donate, PlaceShip
from engines.manifest.position import Position
from engines.manifest.prompts import Donating, Placing
from engines.manifest.rules.cards import refill_hand
from engines.manifest.rules.contracts import fill_display, give_up_contract, receive_contract
from engines.manifest.rules.market import open_market
from engines.manifest.rules.turns import begin_turn
from engines.records import Move

TOKENS_PER_CARGO = {2: 4, 3: 5, 4: 6, 5: 6}


def set_up(state: Position) -> None:
    components, shuffled = state.board.components, state.shuffle_chance.shuffled
    seats = range(state.players)
    state.supply = {cargo.id: TOKENS_PER_CARGO[state.players] for cargo in components.cargo}
    common = components.market_deck if state.expert else components.standard_deck
    state.deck.draw = tuple(shuffled(copies(common)))
    for seat in seats:
        if state.expert:
            state.companies[seat].deck.draw = tuple(shuffled(state.board.upgrades))
        refill_hand(state, seat)
    _deal_contracts(state)
    state.prompts += reversed([Placing(seat, ship) for seat in seats for ship in SHIPS])
    state.prompts += reversed([Donating(seat) for seat in seats])
    state.to_act = 0


def _deal_contracts(state: Position) -> None:
    points = state.board.points
    rest = list(points)
    for seat in range(state.players):
        for price in (1, 2, 3):
            contract = state.shuffle_chance.choice([c for c in rest if points[c] == price])
            rest.remove(contract)
            receive_contract(state, seat, contract)
    state.contract_deck = tuple(state.shuffle_chance.shuffled(rest))


def donations(state: Position, prompt: Donating) -> list[Move]:
    private = state.companies[prompt.seat].contracts
    if not state.ruleset.donors_choose_piles:
        return [Donate(contract) for contract in private]
    every = range(len(state.display))
    taken = [company.donation_pile for company in state.companies]
    piles = [pile for pile in every if pile not in taken] or every
    return [Donate(contract, pile) for contract in private for pile in piles]


def donate(state: Position, prompt: Donating, move: Donate) -> None:
    company = state.companies[prompt.seat]
    give_up_contract(company, move.contract)
    company.donation, company.donation_pile = move.contract, move.pile
    state.announce(Donated(prompt.seat, state.board.points[move.contract], move.pile))


def berths(state: Position, prompt: Placing) -> list[Move]:
    places = state.board.ports if state.turn else state.board.places
    return [PlaceShip(prompt.ship, place) for place in places]


def place_ship(state: Position, prompt: Placing, move: PlaceShip) -> None:
    state.companies[prompt.seat].ships[move.ship].at = move.at
    if state.turn == 0 and not state.prompts:
        _reveal_donations(state)
        fill_display(state)
        if state.expert:
            open_market(state)
        begin_turn(state, 0)


def _reveal_donations(state: Position) -> None:
    for seat, company in enumerate(state.companies):
        assert company.donation is not None
        chosen = company.donation_pile
        pile = seat % len(state.display) if chosen is UNSET else chosen
        state.display[pile] += (company.donation,)
        state.announce(ContractRevealed(pile, company.donation))
        company.donation, company.donation_pile = None, UNSET
