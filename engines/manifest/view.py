"""What a seat or a spectator may know, built field by field."""

from collections.abc import Sequence

from msgspec import UNSET, Struct, UnsetType

from engines.contract import View
from engines.manifest.components import Face
from engines.manifest.position import (
    Company,
    Ids,
    ManifestOptions,
    Position,
    Ship,
    Turn,
    copied,
    merged,
)
from engines.manifest.prompts import AnyPrompt


class CompanyView(Struct, kw_only=True):
    """One player. `hand`, `contracts` and `donation` are null unless they are yours to see."""

    score: int
    ships: list[Ship]
    hand: Ids | None
    hand_size: int
    played: Ids
    contracts: Ids | None
    contract_prices: list[int]
    known_contracts: Ids
    donation: str | None
    donation_price: int | None
    completed: Ids
    cash_crisis: str | None
    spare_defence: bool
    # The Expert game's personal deck. What it holds is public, but not which cards are in hand.
    hand_and_deck: Ids
    deck_size: int
    discards: Ids
    # Each is absent unless there is one.
    donation_pile: int | UnsetType = UNSET
    debt: int | UnsetType = UNSET


class ManifestView(View, kw_only=True):
    """Piles and prompts are listed top first: `prompts[0]` is what `to_act` must answer."""

    options: ManifestOptions
    target: int
    round: int
    last_turn: int | None
    idle_turns: int
    prompts: list[AnyPrompt]
    current: Turn
    companies: list[CompanyView]
    display: list[Ids]
    contract_deck_prices: list[int]
    supply: dict[str, int]
    market: list[str | None]
    # The common deck: action cards in the Standard game, the market's in the Expert game.
    deck_size: int
    discards: Ids
    dice: tuple[Face, Face] | None


def build_view(state: Position, seat: int | None, revealed: Sequence[int]) -> ManifestView:
    points = state.board.points
    return ManifestView(
        seat=seat,
        to_act=state.to_act,
        turn=state.turn,
        options=state.options,
        target=state.target,
        round=state.round,
        last_turn=state.last_turn,
        idle_turns=state.idle_turns,
        prompts=state.prompts[::-1],
        current=copied(state.current),
        companies=[
            _company_view(state, company, number in revealed)
            for number, company in enumerate(state.companies)
        ],
        display=state.display.copy(),
        contract_deck_prices=[points[contract] for contract in state.contract_deck],
        supply=state.supply.copy(),
        market=state.market.copy(),
        deck_size=len(state.deck.draw),
        discards=state.deck.discards,
        dice=state.dice,
    )


def _company_view(state: Position, company: Company, revealed: bool) -> CompanyView:
    points = state.board.points
    first, second = company.ships
    return CompanyView(
        score=company.score,
        ships=[copied(first), copied(second)],
        hand=company.hand if revealed else None,
        hand_size=len(company.hand),
        played=company.played,
        contracts=company.contracts if revealed else None,
        contract_prices=sorted(map(points.__getitem__, company.contracts)),
        known_contracts=company.known_contracts,
        donation=company.donation if revealed else None,
        donation_price=points[company.donation] if company.donation else None,
        completed=company.completed,
        cash_crisis=company.cash_crisis,
        spare_defence=company.spare_defence,
        hand_and_deck=merged(company.hand, company.deck.draw) if state.expert else (),
        deck_size=len(company.deck.draw),
        discards=company.deck.discards,
        donation_pile=company.donation_pile,
        debt=company.debt or UNSET,
    )
