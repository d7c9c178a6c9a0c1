"""Buying and completing contracts, and the cards that move them about."""

from engines.manifest.components import Card, Contract
from engines.manifest.events import (
    ContractCompleted,
    ContractRevealed,
    DrewContract,
    TargetReached,
)
from engines.manifest.moves import (
    DONE,
    BuyContract,
    Deliver,
    DeliverHalf,
    Done,
    NextPile,
    PutContract,
    SwapContract,
    Unload,
)
from engines.manifest.position import Company, Position, merged, tops, without
from engines.manifest.prompts import (
    GivingContract,
    Rearranging,
    Renegotiating,
    Unloading,
    UnloadingExtras,
)
from engines.manifest.rules.cargo import unload
from engines.manifest.rules.movement import utmost_reach
from engines.records import Move

CONTRACT_LIMIT = 3


def receive_contract(state: Position, seat: int, contract: str) -> None:
    company, points = state.companies[seat], state.board.points[contract]
    company.contracts = merged(company.contracts, [contract])
    state.confide(seat, DrewContract(seat, points, contract), DrewContract(seat, points, None))


def give_up_contract(company: Company, contract: str) -> None:
    company.contracts = without(company.contracts, contract)
    if contract in company.known_contracts:
        company.known_contracts = without(company.known_contracts, contract)


def _take_top(state: Position) -> str:
    top, state.contract_deck = state.contract_deck[0], state.contract_deck[1:]
    return top


def may_take_contract(state: Position, seat: int) -> bool:
    return bool(state.contract_deck) and len(state.companies[seat].contracts) < CONTRACT_LIMIT


def price(state: Position) -> int:
    """Of the top contract."""
    return state.board.points[state.contract_deck[0]]


def take_contract(state: Position, seat: int, means: BuyContract | Card) -> None:
    """The top contract, bought or had for nothing with Contract Up."""
    receive_contract(state, seat, _take_top(state))


def fill_display(state: Position) -> None:
    for number, pile in enumerate(state.display):
        if not pile and state.contract_deck:
            contract = _take_top(state)
            state.display[number] = (contract,)
            state.announce(ContractRevealed(number, contract))


def _pile_under(state: Position, top: str) -> int:
    return next(number for number, pile in enumerate(state.display) if top in pile)


# Delivering.


def _ships_at(company: Company, port: str) -> tuple[int, ...]:
    return tuple(number for number, ship in enumerate(company.ships) if ship.at == port)


def _still_needed(state: Position, contract: Contract) -> list[str]:
    halves = state.current.halves
    return [cargo for cargo in contract.cargo if (contract.destination, cargo) not in halves]


def deliveries(state: Position, seat: int) -> list[Move]:
    company, contracts = state.companies[seat], state.board.contracts
    first, second = company.ships
    moves: list[Move] = []
    places = first.at, second.at
    for name in company.contracts + tops(state.display):
        if contracts[name].destination in places:
            for move in _deliveries_of(state, seat, contracts[name]):
                if move not in moves:
                    moves.append(move)
    return moves


def _deliveries_of(state: Position, seat: int, contract: Contract) -> list[Move]:
    company, port = state.companies[seat], contract.destination
    first, second = company.ships
    if not state.current.halves and set(contract.cargo).isdisjoint(first.cargo + second.cargo):
        return []
    needed = _still_needed(state, contract)
    halves = [
        DeliverHalf(ship, cargo)
        for ship in _ships_at(company, port)
        for cargo in needed
        if cargo in company.ships[ship].cargo
    ]
    if len({half.cargo for half in halves}) == len(needed):
        return [Deliver(contract.id), *(halves if len(needed) == 2 else ())]
    if halves and state.ruleset.halves_must_follow:
        (other,) = (cargo for cargo in needed if cargo != halves[0].cargo)
        if not _within_reach(state, seat, other, port):
            return []
    return [*halves]


def _within_reach(state: Position, seat: int, cargo: str, port: str) -> bool:
    """Whether the Move in hand might bring the cargo, from a hold or from a port that has it."""
    board = state.board
    sources = board.sources[cargo] if state.supply[cargo] else []
    return any(
        board.distance[ship.at][call] + board.distance[call][port]
        <= utmost_reach(state, seat, ship)
        for ship in state.companies[seat].ships
        if ship.at
        for call in ([ship.at] if cargo in ship.cargo else sources)
    )


def deliver(state: Position, seat: int, move: Deliver) -> None:
    current, contract = state.current, state.board.contracts[move.contract]
    port = contract.destination
    current.idle = False
    _score(state, seat, contract)
    company, ships = state.companies[seat], _ships_at(state.companies[seat], port)
    needed = _still_needed(state, contract)
    used = [(port, cargo) for cargo in contract.cargo]
    current.halves = tuple(half for half in current.halves if half not in used)
    aboard = [cargo for ship in ships for cargo in company.ships[ship].cargo]
    if sum(map(aboard.count, contract.cargo)) > len(needed):
        state.prompts.append(UnloadingExtras(seat, contract.id))
    state.prompts += [Unloading(seat, ships, cargo) for cargo in reversed(needed)]


def deliver_half(state: Position, seat: int, move: DeliverHalf) -> None:
    port = state.companies[seat].ships[move.ship].at
    assert port is not None
    state.current.idle = False
    state.current.halves += ((port, move.cargo),)
    state.prompts.append(Unloading(seat, (move.ship,), move.cargo))


def _score(state: Position, seat: int, contract: Contract) -> None:
    company = state.companies[seat]
    if contract.id in company.contracts:
        give_up_contract(company, contract.id)
    else:
        pile = _pile_under(state, contract.id)
        state.display[pile] = state.display[pile][1:]
    company.completed += (contract.id,)
    company.score += contract.points
    state.announce(ContractCompleted(seat, contract.id, contract.points, company.score))
    if state.last_turn is None and company.score >= state.target:
        state.last_turn = state.turn + state.players - 1
        state.announce(TargetReached(seat))


def _matching(company: Company, ships: tuple[int, ...], wanted: tuple[str, ...]) -> list[Move]:
    return [
        Unload(ship, hold, cargo)
        for ship in ships
        for hold, cargo in company.ships[ship].tokens()
        if cargo in wanted
    ]


def tokens_to_deliver(state: Position, prompt: Unloading) -> list[Move]:
    return _matching(state.companies[prompt.seat], prompt.ships, (prompt.cargo,))


def extras(state: Position, prompt: UnloadingExtras) -> list[Move]:
    company, contract = state.companies[prompt.seat], state.board.contracts[prompt.contract]
    return [DONE, *_matching(company, _ships_at(company, contract.destination), contract.cargo)]


def unload_extra(state: Position, prompt: UnloadingExtras, move: Unload | Done) -> None:
    if isinstance(move, Unload):
        unload(state, prompt, move)
        if extras(state, prompt) != [DONE]:
            state.prompts.append(prompt)


# Contract Confusion.


def contract_confusion(state: Position, seat: int, card: Card) -> None:
    current, piles = state.current, len(state.display)
    current.confusions += 1
    current.lifted = sum(state.display, ())
    state.display = [()] * piles
    most_empty = max(min(current.confusions, 2), piles - len(current.lifted))
    state.prompts.append(Rearranging(seat, 0, most_empty))


def arrangements(state: Position, prompt: Rearranging) -> list[Move]:
    """Only the steps after which enough spaces can still be filled."""
    lifted, pile = state.current.lifted, prompt.pile
    later_piles = len(state.display) - 1 - pile
    may_leave = prompt.most_empty - state.display[:pile].count(())
    moves: list[Move] = []
    if later_piles - (len(lifted) - 1) <= may_leave:
        moves += [PutContract(contract, pile) for contract in lifted]
    if later_piles and (state.display[pile] or may_leave):
        moves.append(NextPile())
    return moves


def arrange(state: Position, prompt: Rearranging, move: PutContract | NextPile) -> None:
    if isinstance(move, NextPile):
        state.prompts.append(Rearranging(prompt.seat, prompt.pile + 1, prompt.most_empty))
        return
    state.display[move.pile] += (move.contract,)
    state.current.lifted = without(state.current.lifted, move.contract)
    if state.current.lifted:
        state.prompts.append(prompt)


# Renegotiate.


def may_renegotiate(state: Position, seat: int) -> bool:
    return bool(state.companies[seat].contracts) and any(state.display)


def renegotiate(state: Position, seat: int, card: Card) -> None:
    state.prompts.append(Renegotiating(seat))


def swaps(state: Position, prompt: Renegotiating) -> list[Move]:
    private = state.companies[prompt.seat].contracts
    return [SwapContract(give, take) for give in private for take in tops(state.display)]


def swap(state: Position, prompt: Renegotiating, move: SwapContract) -> None:
    company, pile = state.companies[prompt.seat], _pile_under(state, move.take)
    state.display[pile] = (move.give, *state.display[pile][1:])
    give_up_contract(company, move.give)
    company.contracts = merged(company.contracts, [move.take])
    company.known_contracts = merged(company.known_contracts, [move.take])


# Contract Shuffle.


def contract_shuffle(state: Position, seat: int, card: Card) -> None:
    take_contract(state, seat, card)
    state.prompts.append(GivingContract(seat))


def gifts(state: Position, prompt: GivingContract) -> list[Move]:
    every = range(len(state.display))
    piles = [number for number in every if not state.display[number]][:1] or every
    private = state.companies[prompt.seat].contracts
    return [PutContract(contract, pile) for contract in private for pile in piles]


def give(state: Position, prompt: GivingContract, move: PutContract) -> None:
    give_up_contract(state.companies[prompt.seat], move.contract)
    state.display[move.pile] = (move.contract, *state.display[move.pile])
