"""For a person: what a decision is about, and why a game ended as it did."""

from collections.abc import Sequence

from engines.manifest import moves as m
from engines.manifest import prompts as p
from engines.manifest.board import Board
from engines.manifest.components import WINDS
from engines.manifest.names import card_title, contract_name, pile_name, ship_name, slot_name
from engines.manifest.rules.hazards import DICE_HAZARDS, DOUBLE_PIRATE
from engines.manifest.rules.turns import MOST_IDLE_ROUNDS
from engines.manifest.state import ManifestState
from engines.manifest.view import ManifestView
from engines.records import ROUND_CAP, Move, counted

# What a card does to the ship that is picked for it. The rest make a rival's ship roll.
_AIMS = {
    **dict.fromkeys(WINDS, "gets the wind"),
    "double_stacked": "may stack two tokens in a hold",
    "double_whammy": "gets the Move",
    "free_trade": "trades its cargo",
    "hedging": "is restowed",
    "mutiny": "is sent to its closest sea spot",
    "storm": "is pushed off course",
    "whirlpool": "is pushed off course",
}


def question(board: Board, view: ManifestView, moves: Sequence[Move]) -> str:
    prompt, current = view.prompts[0], view.current
    match prompt:
        case p.Donating():
            return "Give one of your contracts to the public piles, where anyone may deliver it."
        case p.Placing(ship=ship) if view.turn:
            return f"Choose the port where your {ship_name(ship)} returns."
        case p.Placing(ship=ship):
            return f"Place your {ship_name(ship)}. A port with cargo that you need is a good start."
        case p.Acting():
            return _acting(view, moves)
        case p.RollsOwed(ship=ship):
            owed = f"Your {ship_name(ship)} owes {counted(current.rolls_owed, 'roll')}"
            sailing = any(isinstance(move, m.Sail) for move in moves)
            ways = f"Roll{_or_defend(moves)}{', or sail on first' * sailing}."
            return f"{owed} for red water, and the holds rolled lose cargo. {ways}"
        case p.PayingMove(sail=sail, cost=cost):
            sailing_ship = view.companies[prompt.seat].ships[sail.ship]
            short = cost - sailing_ship.move - sailing_ship.doubled_move
            leg = f"Your {ship_name(sail.ship)} needs {cost} Move to reach {sail.to}."
            return f"{leg} Pay {_rest(f'{short} Move', short, cost)} with a card."
        case p.PayingMoney(purchase=purchase, cost=cost):
            short = cost - current.purse
            price = f"{_purchase(purchase)} costs you ${cost}."
            return f"{price} Pay {_rest(f'${short}', short, cost)} with a card."
        case p.Stowing(ship=ship):
            return f"Which hold of your {ship_name(ship)} takes the {current.quay[0]}?"
        case p.Dumping(ship=ship):
            return f"Which token do you dump from {ship_name(ship)}?"
        case p.Unloading(cargo=cargo):
            return f"From which hold do you deliver the {cargo}?"
        case p.UnloadingExtras(contract=contract):
            return f"You may unload spare cargo for {contract_name(contract)} free, for no points."
        case p.Targeting(card=card, optional=optional):
            effect = _AIMS.get(board.cards[card].ability, "must roll for its cargo")
            again = " You may attack a second time, or stop." * optional
            return f"Pick a ship for your {card_title(card)}: it {effect}.{again}"
        case p.ChoosingVictim(card=card):
            return f"Pick a rival for your {card_title(card)}: they spend nothing next turn."
        case p.Defending():
            return _defending(view, prompt, moves)
        case p.Losing(ship=ship, hold=hold):
            return f"Hold {hold} of your {ship_name(ship)} is hit. Which token do you lose?"
        case p.Looting():
            return f"You have seized {current.quay[0]}. Stow it in an open hold, or leave it."
        case p.Pushing(owner=owner, ship=ship):
            whose = "your" if owner == prompt.seat else f"seat {owner}'s"
            return f"Where do you send {whose} {ship_name(ship)}?"
        case p.Crashing():
            return "The stock market crashes. Which token do you give up?"
        case p.Trading(ship=ship, cargo=None):
            return f"Which token of your {ship_name(ship)} do you trade for this port's cargo?"
        case p.Trading(cargo=cargo):
            return f"You may trade another token for {cargo}, or stop."
        case p.Hedging(ship=ship, dollars=dollars):
            return f"You may spend ${dollars} on cargo before you restow {ship_name(ship)}."
        case p.Rearranging(pile=pile):
            where = "next, lower down in" if view.display[pile] else "on top of"
            return f"You are rebuilding the piles. Which contract goes {where} {pile_name(pile)}?"
        case p.Renegotiating():
            return "Swap one of your contracts for the top one of a public pile."
        case p.GivingContract():
            return "Put one of your contracts on top of a public pile."
        case p.Cycling(slots=slots) if slots:
            return "You may replace a card on sale with the top one of the deck, or stop."
        case p.Cycling(slot=slot):
            return f"Do you keep the card in {slot_name(slot)}, or replace it?"
    return "Discard any cards that you do not want next turn. You then draw a full hand."


def _acting(view: ManifestView, moves: Sequence[Move]) -> str:
    kinds = {type(move) for move in moves}
    ways = {
        m.Deliver: "deliver",
        m.Redeploy: "bring back your sunken ship",
        m.Sail: "sail",
        m.Load: "load cargo",
        m.BuyContract: "buy a contract",
        m.BuyCard: "buy a card",
        m.UseAbility: "play a card's ability",
    }
    open_ways = [words for kind, words in ways.items() if kind in kinds]
    turn = "This is your last turn. " * (view.last_turn is not None)
    if view.companies[view.current.seat].cash_crisis:
        turn += "A Cash Crisis stops you spending. "
    if not open_ways:
        return f"{turn}You have {'little' if len(moves) > 1 else 'nothing'} left to do this turn."
    return f"{turn}You may {', '.join(open_ways)} or end your turn."


def _rest(amount: str, short: int, cost: int) -> str:
    if short > cost:
        return f"{amount}, with your debt,"
    return amount if short == cost else f"the other {amount}"


def _purchase(purchase: p.Purchase) -> str:
    match purchase:
        case m.Load(cargo=cargo):
            return f"Loading {cargo}"
        case m.Dump():
            return "Dumping a token"
        case m.BuyCard(card=card):
            return card_title(card)
        case m.Upgrade(card=card):
            return f"Upgrading {card_title(card)}"
        case m.Cycle():
            return "Cycling the market"
    return "The top contract"


def _or_defend(moves: Sequence[Move]) -> str:
    return " or defend" * any(isinstance(move, m.Defend | m.DefendAgain) for move in moves)


def _defending(view: ManifestView, threat: p.Defending, moves: Sequence[Move]) -> str:
    victim = "you" if threat.ship is None else f"your {ship_name(threat.ship)}"
    accept = f"Take the blow{_or_defend(moves)}."
    if threat.rolled:
        assert view.dice is not None and threat.ship is not None
        if view.dice == DOUBLE_PIRATE:
            return f"Two pirates will sink {victim}. {accept}"
        ship = view.companies[threat.seat].ships[threat.ship]
        hit = sorted({str(hold) for hold, _ in ship.tokens() if hold in view.dice})
        holds = f"hold{'s' * (len(hit) > 1)} {' and '.join(hit)}"
        return f"The dice will take cargo from {holds} of {victim}. {accept}"
    attack = f"Seat {threat.attacker} plays {card_title(threat.card or '')} on {victim}"
    if threat.hazard in DICE_HAZARDS:
        return f"{attack}, and the holds rolled lose cargo. Roll{_or_defend(moves)}."
    effect = "to stop your spending for a turn" if threat.ship is None else "to move it"
    return f"{attack}, {effect}. {accept}"


def ending_text(state: ManifestState) -> str:
    return f"{_cause(state)} {_tie_break(state)}".rstrip()


def _cause(state: ManifestState) -> str:
    if state.ending == ROUND_CAP:
        rounds = counted(state.options.round_cap, "round")
        return f"Nobody reached {state.target} points in the {rounds} allowed."
    if state.last_turn is None:
        return f"The game ended because nobody did anything for {MOST_IDLE_ROUNDS} rounds."
    # The last turn belongs to the seat before the one that reached the target.
    first = state.last_turn % state.players
    others = "its rival" if state.players == 2 else "the others"
    return f"Seat {first} reached the target of {state.target} first, and {others} had a last turn."


def _tie_break(state: ManifestState) -> str:
    """For each score that seats share, best first."""
    sentences = []
    for score in sorted({company.score for company in state.companies}, reverse=True):
        aboard = {
            seat: company.tokens_aboard
            for seat, company in enumerate(state.companies)
            if company.score == score
        }
        if len(aboard) == 1:
            continue
        seats = sorted(aboard, key=lambda seat: -aboard[seat])
        tie = f"The tie at {counted(score, 'point')}"
        if len(set(aboard.values())) == 1:
            each = counted(aboard[seats[0]], "cargo token")
            level = _listed([f"seat {seat}" for seat in seats])
            sentences.append(f"{tie} stands, as {level} each have {each} aboard.")
        else:
            counts = _listed([f"seat {seat} has {aboard[seat]}" for seat in seats])
            sentences.append(f"{tie} goes to the most cargo tokens aboard: {counts}.")
    return " ".join(sentences)


def _listed(parts: list[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}"
