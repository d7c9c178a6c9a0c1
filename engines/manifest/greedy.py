"""The `greedy` house bot, which gives each ship its best contract and scores moves by that plan.

A move scores above 0 only if it beats doing nothing: ending the turn, rolling, or declining.
"""

from collections.abc import Callable, Sequence
from math import inf
from typing import Any

from msgspec import UNSET

from engines.chance import Chance
from engines.manifest import moves as m
from engines.manifest import prompts
from engines.manifest.outlook import Outlook
from engines.manifest.tactics import RESERVES, ability_score, push_score, ship_score
from engines.manifest.view import ManifestView
from engines.records import Move

NEVER = -1.0
# An Expert deck comes before sailing only while the leader is this far from the target.
POINTS_TO_INVEST = 7
ROUNDS_TO_UPGRADE = 5
GOOD_CARD = 3.5
MOST_CARDS = 10
# A Standard card with less Move, its reserve included, is worth less than a fresh draw.
MOVE_TO_KEEP = 3

# For each type of move, what scores one from an outlook.
Scores = dict[type[Move], Callable[[Any, Any], float]]


def choose(outlook: Outlook, moves: Sequence[Move], chance: Chance, scoring: Scores) -> Move:
    best, leaders = -inf, []
    for move in moves:
        score = scoring[type(move)](outlook, move)
        if score > best:
            best, leaders = score, [move]
        elif score == best:
            leaders.append(move)
    return chance.choice(leaders)


def choose_hold(view: ManifestView, moves: Sequence[Any], chance: Chance) -> Move:
    """An empty one if there is one. This common decision needs no plan."""
    assert view.seat is not None
    holds = view.companies[view.seat].ships[moves[0].ship].holds
    return chance.choice([move for move in moves if not holds[move.hold - 1]] or moves)


def shortlist(outlook: Outlook, moves: Sequence[Move]) -> list[Move]:
    """The dice treat all holds alike, and ending a turn early only puts off its risks."""
    if isinstance(outlook.view.prompts[0], prompts.Stowing):
        return []
    active = (move for move in moves if not isinstance(move, m.EndTurn))
    return sorted(active, key=lambda move: -SCORES[type(move)](outlook, move))


def _donate(outlook: Outlook, move: m.Donate) -> float:
    """The cheapest contract, in the pile where the least lies over it."""
    over = sum(
        company.donation_price or 0
        for company in outlook.view.companies
        if move.pile is not UNSET and company.donation_pile == move.pile
    )
    return -outlook.board.points[move.contract] - over / 100


def _sail(outlook: Outlook, move: m.Sail) -> float:
    if outlook.courses.get(move.ship) != move.to:
        return NEVER
    ship = outlook.ships[move.ship]
    assert ship.at is not None
    paid = ship.move + ship.doubled_move >= outlook.board.legs[ship.at][move.to].cost
    return 20 + outlook.plan[move.ship].rate + 5 * (paid or ship.wind is not None)


def _load(outlook: Outlook, move: m.Load) -> float:
    ship, current = outlook.ships[move.ship], outlook.view.current
    if move.cargo in outlook.to_load(move.ship) and move.cargo not in current.quay:
        return 60
    # Cargo for a later job, or a spare against pirates, is worth small change only.
    if current.purse <= 0 or ship.move or ship.wind or len(ship.open_holds()) < 2:
        return NEVER
    aboard = (ship.cargo + current.quay).count(move.cargo)
    return 45 - aboard if aboard < 2 and outlook.cargo_worth(move.cargo) else NEVER


def _dump(outlook: Outlook, move: m.Dump) -> float:
    return 55 if outlook.to_load(move.ship) and not outlook.ships[move.ship].open_holds() else NEVER


def buy_contract(outlook: Outlook, move: m.BuyContract, wanted: int = 2) -> float:
    if outlook.view.current.purse >= outlook.view.contract_deck_prices[0]:
        return 30
    return 22 if len(outlook.contracts) < wanted and outlook.points_to_go > 2 else 5


def _buy_card(outlook: Outlook, move: m.BuyCard) -> float:
    company, worth = outlook.company, outlook.planner.card_worths[move.card]
    if worth < GOOD_CARD:
        return NEVER
    if len(company.hand_and_deck) + len(company.discards) + len(company.played) >= MOST_CARDS:
        return NEVER
    early = worth >= GOOD_CARD + 1 and outlook.points_to_go >= POINTS_TO_INVEST
    return (23 if early else 6) + worth / 10


def _upgrade(outlook: Outlook, move: m.Upgrade) -> float:
    worths = outlook.planner.card_worths
    gain = worths[outlook.board.upgrades[move.card]] - worths[move.card]
    return (75 if outlook.view.round <= ROUNDS_TO_UPGRADE else 7) + gain / 10


def _cycle(outlook: Outlook, move: m.Cycle) -> float:
    if outlook.view.current.purse <= 0:
        return NEVER
    for card in outlook.view.market:
        if card and outlook.planner.card_worths[card] >= GOOD_CARD:
            return NEVER
    return 1


def _replace(outlook: Outlook, move: m.Replace) -> float:
    card = outlook.view.market[move.slot]
    return GOOD_CARD - outlook.planner.card_worths[card] if card else NEVER


def _pay(outlook: Outlook, move: m.Pay) -> float:
    """Prefer the card that is least use for anything else, and that wastes the least."""
    view, cards = outlook.view, outlook.board.cards
    prompt = view.prompts[0]
    if type(prompt) is prompts.Acting and view.options.mode == "expert":
        # It has discards to be rid of a weak card.
        return NEVER
    card, reserve = cards[move.rented or move.card], RESERVES.get(cards[move.card].ability, 0)
    if type(prompt) is prompts.Acting:
        return 1 if card.move + reserve < MOVE_TO_KEEP else NEVER
    if type(prompt) is prompts.PayingMove:
        if move.card in outlook.whammies:
            # Its Move would lapse with the turn.
            return 10
        ship = outlook.ships[prompt.sail.ship]
        needed = outlook.run_ahead(prompt.sail.ship) - ship.move - ship.doubled_move
        given = card.move * (2 if ship.wind else 1)
        return min(given, needed) - max(0, given - needed) - 0.3 * card.money - reserve
    assert isinstance(prompt, prompts.PayingMoney)
    owed = prompt.cost - view.current.purse
    return 2 * min(card.money, owed) + 0.1 * card.money - card.move - reserve


def _stow(outlook: Outlook, move: m.Stow) -> float:
    """Loot. Any other token goes where `choose_hold` puts it."""
    ship = outlook.ships[move.ship]
    return outlook.cargo_worth(move.cargo) - 0.5 - 5 * (move.cargo in ship.cargo)


def _part_with(outlook: Outlook, move: m.Unload | m.GiveUp) -> float:
    if isinstance(outlook.view.prompts[0], prompts.UnloadingExtras):
        spare = outlook.ships[move.ship].cargo.count(move.cargo) > 1
        return 1 if spare or not outlook.cargo_worth(move.cargo) else NEVER
    return -outlook.token_worth(move.ship, move.cargo)


def _trade(outlook: Outlook, move: m.Trade) -> float:
    prompt = outlook.view.prompts[0]
    assert isinstance(prompt, prompts.Trading)
    gain = 0 if prompt.cargo else 10 * (move.take in outlook.to_load(prompt.ship))
    return gain - 0.1 - outlook.token_worth(prompt.ship, move.give)


def _defend(outlook: Outlook, move: m.Defend | m.DefendAgain) -> float:
    """Wait for the dice, and spend a card only on cargo that is needed."""
    threat = outlook.view.prompts[0]
    if not isinstance(threat, prompts.Defending) or threat.ship is None:
        return NEVER
    if threat.hazard in ("storm", "whirlpool", "mutiny"):
        return 1 if threat.ship in outlook.plan else NEVER
    if not threat.rolled:
        return NEVER
    if isinstance(move, m.DefendAgain):
        return 2
    return 1 if any(map(outlook.cargo_worth, outlook.ships[threat.ship].cargo)) else NEVER


def _put_contract(outlook: Outlook, move: m.PutContract) -> float:
    if isinstance(outlook.view.prompts[0], prompts.GivingContract):
        return -outlook.rate(move.contract)
    last_pile = move.pile == len(outlook.view.display) - 1
    if outlook.view.display[move.pile] and not last_pile:
        return NEVER
    return 1 + outlook.rate(move.contract)


def _discard(outlook: Outlook, move: m.Discard) -> float:
    """A card that found no use this turn is unlikely to be better than a fresh one."""
    card = outlook.board.cards[move.card]
    return NEVER if card.move >= 4 and len(outlook.hand) == 1 else 1


SCORES: Scores = {
    # Any move that is not named below scores 0.
    **dict.fromkeys(m.MOVE_TYPES, lambda outlook, move: 0),
    m.Donate: _donate,
    m.PlaceShip: lambda outlook, move: outlook.berths[move.at],
    m.Deliver: lambda outlook, move: 100 + outlook.board.points[move.contract],
    m.DeliverHalf: lambda outlook, move: NEVER,
    m.Redeploy: lambda outlook, move: 90,
    m.Sail: _sail,
    m.Load: _load,
    m.Dump: _dump,
    m.BuyContract: buy_contract,
    m.UseAbility: ability_score,
    m.BuyCard: _buy_card,
    m.Upgrade: _upgrade,
    m.Cycle: _cycle,
    m.Replace: _replace,
    m.Pay: _pay,
    m.Stow: _stow,
    m.Unload: _part_with,
    m.GiveUp: _part_with,
    m.Trade: _trade,
    m.ChooseShip: ship_score,
    m.ChooseVictim: lambda outlook, move: outlook.view.companies[move.seat].score,
    m.Push: push_score,
    m.Defend: _defend,
    m.DefendAgain: _defend,
    m.PutContract: _put_contract,
    m.SwapContract: lambda outlook, move: outlook.rate(move.take) - outlook.rate(move.give),
    m.Discard: _discard,
}
