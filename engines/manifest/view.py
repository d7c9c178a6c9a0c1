"""What a seat or a spectator may know, built field by field.

No struct here is ever part of a cycle, and with `gc=False` they are quicker to make and to change.
"""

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
from engines.memo import Memo

# A hand and its draw pile, shuffled together as far as anyone else can tell.
_POOLED: Memo[tuple[Ids, Ids], Ids] = Memo(lambda piles: merged(*piles), most=256)


class CompanyView(Struct, gc=False):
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


class ManifestView(View, kw_only=True, gc=False):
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
        contract_deck_prices=[*state.board.prices[state.contract_deck]],
        supply=state.supply.copy(),
        market=state.market.copy(),
        deck_size=len(state.deck.draw),
        discards=state.deck.discards,
        dice=state.dice,
    )


def _company_view(state: Position, company: Company, revealed: bool) -> CompanyView:
    board, deck = state.board, company.deck
    first, second = company.ships
    # By position: Python passes more than 15 keywords through a dict, at six times the cost.
    return CompanyView(
        company.score,
        [copied(first), copied(second)],
        company.hand if revealed else None,
        len(company.hand),
        company.played,
        company.contracts if revealed else None,
        [*board.sorted_prices[company.contracts]],
        company.known_contracts,
        company.donation if revealed else None,
        board.points[company.donation] if company.donation else None,
        company.completed,
        company.cash_crisis,
        company.spare_defence,
        _POOLED[company.hand, deck.draw] if state.expert else (),
        len(deck.draw),
        deck.discards,
        company.donation_pile,
        company.debt or UNSET,
    )
