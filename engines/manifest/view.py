"""What a seat or a spectator may know, built field by field.

No struct here is ever part of a cycle, and with `gc=False` they are quicker to make and to change.
"""

from collections.abc import Sequence

from msgspec import UNSET, Struct, UnsetType

from engines.contract import View, blank_view
from engines.manifest.components import Face
from engines.manifest.position import (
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


_BLANK = blank_view(ManifestView)


def build_view(state: Position, seat: int | None, revealed: Sequence[int]) -> ManifestView:
    view = copied(_BLANK)
    view.seat = seat
    view.to_act = state.to_act
    view.turn = state.turn
    view.options = state.options
    view.target = state.target
    view.round = state.round
    view.last_turn = state.last_turn
    view.idle_turns = state.idle_turns
    view.prompts = state.prompts[::-1]
    view.current = copied(state.current)
    view.companies = _company_views(state, revealed)
    view.display = state.display.copy()
    view.contract_deck_prices = [*state.board.prices[state.contract_deck]]
    view.supply = state.supply.copy()
    view.market = state.market.copy()
    view.deck_size = len(state.deck.draw)
    view.discards = state.deck.discards
    view.dice = state.dice
    return view


def _company_views(state: Position, revealed: Sequence[int]) -> list[CompanyView]:
    board, views = state.board, []
    for seat, company in enumerate(state.companies):
        deck, is_open = company.deck, seat in revealed
        first, second = company.ships
        # By position: Python passes more than 15 keywords through a dict, at six times the cost.
        view = CompanyView(
            company.score,
            [copied(first), copied(second)],
            company.hand if is_open else None,
            len(company.hand),
            company.played,
            company.contracts if is_open else None,
            [*board.sorted_prices[company.contracts]],
            company.known_contracts,
            company.donation if is_open else None,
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
        views.append(view)
    return views
