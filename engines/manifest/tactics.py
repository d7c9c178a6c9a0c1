"""When `greedy` plays a card for its ability, and where it aims it.

Scores are on `greedy`'s scale: loading is about 60, sailing 20 to 26, and a last use for a card 2.
"""

from collections.abc import Callable

from engines.manifest.components import WINDS, Ability, Card
from engines.manifest.moves import ChooseShip, Push, UseAbility
from engines.manifest.outlook import Outlook
from engines.manifest.position import Ship
from engines.manifest.prompts import Pushing, Targeting

LEFT_OVER = 2
# How reluctant it is, in Move, to spend a card on paying.
RESERVES: dict[Ability, float] = {
    "coast_guard_rescue": 1,
    "contract_up": 0.5,
    "double_defence": 1,
    "pirate_defence": 1,
    "putting_on_the_ritz": 0.5,
    "tail_wind": 1,
}


def ability_score(outlook: Outlook, move: UseAbility) -> float:
    card = outlook.board.cards[move.rented or move.card]
    return ABILITY_SCORES[card.ability](outlook, card)


def _wind(outlook: Outlook, card: Card) -> float:
    waiting = [ship for ship in outlook.courses if not outlook.ships[ship].wind]
    if not waiting:
        return -1
    cards = map(outlook.board.cards.__getitem__, outlook.hand + outlook.whammies)
    others = sorted([other.move for other in cards if other.ability not in WINDS])
    gain = sum(others if card.ability == "tail_wind" else others[-1:])
    return 27 if card.move <= gain < outlook.run_ahead(waiting[0]) else -1


def _double_whammy(outlook: Outlook, card: Card) -> float:
    """Before loading if its Move can wait, so that its dollars pay for the cargo."""
    if outlook.ruleset.whammy_move_waits and outlook.plan:
        return 76
    return 26.5 if outlook.courses else LEFT_OVER


def _new_contract(outlook: Outlook, card: Card) -> float:
    return 70 if outlook.view.contract_deck_prices[0] > 1 or not outlook.contracts else LEFT_OVER


def _contract_shuffle(outlook: Outlook, card: Card) -> float:
    cheapest = min(outlook.company.contract_prices, default=None)
    return 28 if cheapest and outlook.view.contract_deck_prices[0] > cheapest + 1 else -1


def _renegotiate(outlook: Outlook, card: Card) -> float:
    gain = max(map(outlook.rate, outlook.public)) / (
        min(map(outlook.rate, outlook.contracts)) + 0.01
    )
    return 28 if gain > 2 else LEFT_OVER


def _confusion(outlook: Outlook, card: Card) -> float:
    buried = [outlook.rate(contract) for pile in outlook.view.display for contract in pile[1:]]
    best = max((job.rate for job in outlook.plan.values()), default=0)
    return 28 if max(buried, default=0) > best else LEFT_OVER


def _is_short_of_room(outlook: Outlook, ship: int) -> bool:
    return bool(outlook.to_load(ship)) and not outlook.ships[ship].open_holds()


def _make_room(outlook: Outlook, card: Card) -> float:
    return 65 if any(_is_short_of_room(outlook, ship) for ship in outlook.plan) else LEFT_OVER


def _free_trade(outlook: Outlook, card: Card) -> float:
    for ship in outlook.plan:
        if outlook.to_load(ship) and not all(map(outlook.cargo_worth, outlook.ships[ship].cargo)):
            return 65
    return -1


def _hedging(outlook: Outlook, card: Card) -> float:
    return 65 if any(map(outlook.to_load, outlook.plan)) else LEFT_OVER


def _attack(outlook: Outlook, card: Card) -> float:
    """Only a rival who is about to win is worth a card that could have moved a ship."""
    view = outlook.view
    for rival in view.companies:
        if view.target - rival.score <= 3 and rival is not outlook.company:
            return 26 if view.last_turn is None else LEFT_OVER
    return LEFT_OVER


def _crash(outlook: Outlook, card: Card) -> float:
    aboard = [cargo for ship in outlook.ships for cargo in ship.cargo]
    return 26 if not aboard or len(aboard) > len(set(aboard)) else -1


ABILITY_SCORES: dict[Ability, Callable[[Outlook, Card], float]] = {
    "bees_knees": lambda outlook, card: 80,
    "cash_crisis": lambda outlook, card: 19,
    "contract_confusion": _confusion,
    "contract_shuffle": _contract_shuffle,
    "contract_up": _new_contract,
    "dockside_theft": _attack,
    "double_stacked": _make_room,
    "double_whammy": _double_whammy,
    "free_trade": _free_trade,
    "hedging": _hedging,
    "mutiny": _attack,
    "on_the_level": lambda outlook, card: LEFT_OVER,
    "on_the_up_and_up": lambda outlook, card: 40,
    "pirate_attack": _attack,
    "pirate_attacks": _attack,
    "putting_on_the_ritz": _wind,
    "refuel": lambda outlook, card: 80,
    "renegotiate": _renegotiate,
    "roaming_pirate": _attack,
    "rough_seas": _attack,
    "stock_market_crash": _crash,
    "storm": _attack,
    "tail_wind": _wind,
    "whirlpool": _attack,
}


def ship_score(outlook: Outlook, move: ChooseShip) -> float:
    if move.seat != outlook.seat:
        rival = outlook.view.companies[move.seat]
        return 1 + rival.score + 3 * bool(rival.ships[move.ship].cargo)
    prompt, job = outlook.view.prompts[0], outlook.plan.get(move.ship)
    assert isinstance(prompt, Targeting)
    if job is None:
        return 0
    if outlook.board.cards[prompt.card].ability in (*WINDS, "double_whammy"):
        return (move.ship in outlook.courses) + job.rate
    return (bool(outlook.to_load(move.ship)) + _is_short_of_room(outlook, move.ship)) / 3


def push_score(outlook: Outlook, move: Push) -> float:
    """Our own ship goes towards its port, and a rival's away from the contracts that we can see."""
    prompt = outlook.view.prompts[0]
    assert isinstance(prompt, Pushing)
    if prompt.owner == outlook.seat:
        job = outlook.plan.get(prompt.ship)
        return -outlook.planner.distance[move.to][job.port] if job else 0
    rival = outlook.view.companies[prompt.owner]
    moved = [Ship(move.to, rival.ships[prompt.ship].holds)]
    seen = (*rival.known_contracts, *outlook.public)
    return -max((outlook.rate(contract, moved) for contract in seen), default=0)
