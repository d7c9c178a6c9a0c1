"""Every card ability that is played on one's own turn: when it may be, and what it does.

Defences answer a hazard instead (see `hazards`), and the cards left over are only Move and $.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache

from msgspec import Struct

from engines.manifest.board import SHIPS
from engines.manifest.components import Ability, Card
from engines.manifest.hands import Hand
from engines.manifest.moves import DONE, ChooseShip, Done, UseAbility
from engines.manifest.position import Position, Ship
from engines.manifest.prompts import Targeting
from engines.manifest.rules import cargo, contracts, hazards, market, movement
from engines.manifest.rules.cards import draw_cards, play_card
from engines.records import Move

ShipTest = Callable[[Position, Ship], bool]
# For each of some ships, its seat and its number.
Fleet = Sequence[tuple[int, int]]


def refuel(state: Position, seat: int, card: Card) -> None:
    draw_cards(state, seat, 2)


def on_the_up_and_up(state: Position, seat: int, card: Card) -> None:
    draw_cards(state, seat, 1)


def bees_knees(state: Position, seat: int, card: Card) -> None:
    draw_cards(state, seat, 1)
    state.current.purse += card.money


def ask_for_ship(state: Position, seat: int, card: Card) -> None:
    state.prompts.append(Targeting(seat, card.id))


def own(state: Position, seat: int) -> Fleet:
    current = state.current
    return ((seat, current.voyage),) if current.rolls_owed else ((seat, 0), (seat, 1))


def rivals(state: Position, seat: int) -> Fleet:
    return _all_but(seat, state.players)


def anyones(state: Position, seat: int) -> Fleet:
    return _all_but(None, state.players)


@lru_cache(maxsize=32)
def _all_but(seat: int | None, players: int) -> Fleet:
    return [(owner, number) for owner in range(players) if owner != seat for number in SHIPS]


def any_ship(state: Position, ship: Ship) -> bool:
    return True


def windless(state: Position, ship: Ship) -> bool:
    return ship.wind is None


def at_sea(state: Position, ship: Ship) -> bool:
    return ship.at not in state.board.ports


def laden_at_sea(state: Position, ship: Ship) -> bool:
    return ship.at not in state.board.ports and any(ship.holds)


def laden_in_port(state: Position, ship: Ship) -> bool:
    return ship.at in state.board.ports and any(ship.holds)


def near_other_seas(state: Position, ship: Ship) -> bool:
    return at_sea(state, ship) and bool(state.board.pushes["whirlpool"][ship.at or ""])


def can_drift(state: Position, ship: Ship) -> bool:
    return bool(state.board.pushes["mutiny"][ship.at or ""])


def may_whammy(state: Position, seat: int) -> bool:
    """Move that waits needs no ship yet."""
    return state.ruleset.whammy_move_waits or AIMS["double_whammy"].has_target(state, seat)


class Aim(Struct, frozen=True):
    """An ability's targets are the ships of the fleet that are afloat and pass the test."""

    fleet: Callable[[Position, int], Fleet]
    test: ShipTest
    effect: Callable[[Position, int, Card, ChooseShip], None]

    def has_target(self, state: Position, seat: int, among: Fleet = ()) -> bool:
        """In the whole fleet, unless some of its ships are given."""
        for owner, number in among or self.fleet(state, seat):
            ship = state.companies[owner].ships[number]
            if ship.at and self.test(state, ship):
                return True
        return False

    def targets(self, state: Position, seat: int) -> Fleet:
        return [ship for ship in self.fleet(state, seat) if self.has_target(state, seat, [ship])]


class Use(Struct, frozen=True):
    # True, or not empty, when the ability has something to act on.
    possible: Callable[[Position, int], object]
    effect: Callable[[Position, int, Card], None]


AIMS: dict[Ability, Aim] = {
    "dockside_theft": Aim(rivals, laden_in_port, hazards.attack),
    "double_stacked": Aim(own, cargo.may_double_stack, cargo.double_stacked),
    "double_whammy": Aim(own, any_ship, movement.aim_whammy),
    "free_trade": Aim(own, cargo.may_trade, cargo.free_trade),
    "hedging": Aim(own, any_ship, cargo.hedging),
    "mutiny": Aim(anyones, can_drift, hazards.mutiny),
    "pirate_attack": Aim(rivals, laden_at_sea, hazards.attack),
    "pirate_attacks": Aim(rivals, laden_at_sea, hazards.attack),
    "putting_on_the_ritz": Aim(own, windless, movement.raise_wind),
    "roaming_pirate": Aim(rivals, laden_at_sea, hazards.attack),
    "rough_seas": Aim(rivals, laden_at_sea, hazards.attack),
    "storm": Aim(rivals, at_sea, hazards.attack),
    "tail_wind": Aim(own, windless, movement.raise_wind),
    "whirlpool": Aim(rivals, near_other_seas, hazards.attack),
}
USES: dict[Ability, Use] = {
    **{ability: Use(aim.has_target, ask_for_ship) for ability, aim in AIMS.items()},
    "bees_knees": Use(lambda state, seat: True, bees_knees),
    "cash_crisis": Use(hazards.solvent_rivals, hazards.cash_crisis),
    "contract_confusion": Use(lambda state, seat: any(state.display), contracts.contract_confusion),
    "contract_shuffle": Use(lambda state, seat: state.contract_deck, contracts.contract_shuffle),
    "contract_up": Use(contracts.may_take_contract, contracts.take_contract),
    "double_whammy": Use(may_whammy, movement.double_whammy),
    "on_the_level": Use(lambda state, seat: any(state.market), market.on_the_level),
    "on_the_up_and_up": Use(lambda state, seat: True, on_the_up_and_up),
    "pirate_attacks": Use(AIMS["pirate_attacks"].has_target, hazards.pirate_attacks),
    "refuel": Use(lambda state, seat: True, refuel),
    "renegotiate": Use(contracts.may_renegotiate, contracts.renegotiate),
    "stock_market_crash": Use(cargo.seats_with_cargo, cargo.stock_market_crash),
}
# While rolls are owed, only the abilities that carry the ship further may be used.
VOYAGE_USES: dict[Ability, Use] = {
    ability: use
    for ability, use in USES.items()
    if ability in ("double_whammy", "putting_on_the_ritz", "tail_wind")
}


def usable(state: Position, seat: int, hand: Hand, uses: dict[Ability, Use]) -> list[Move]:
    moves: list[Move] = []
    for role in hand.roles:
        if role.ability in uses and uses[role.ability].possible(state, seat):
            moves.append(role.use)
    return moves


def use_ability(state: Position, seat: int, move: UseAbility) -> None:
    state.current.idle = False
    card = play_card(state, seat, move.card, move.rented)
    USES[card.ability].effect(state, seat, card)


def ships_to_target(state: Position, prompt: Targeting) -> list[Move]:
    targets = AIMS[state.board.cards[prompt.card].ability].targets(state, prompt.seat)
    moves: list[Move] = [ChooseShip(seat, ship) for seat, ship in targets if seat != prompt.spared]
    return [DONE, *moves] if prompt.optional else moves


def target_ship(state: Position, prompt: Targeting, move: ChooseShip | Done) -> None:
    if isinstance(move, ChooseShip):
        card = state.board.cards[prompt.card]
        AIMS[card.ability].effect(state, prompt.seat, card, move)
