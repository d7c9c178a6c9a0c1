"""Pirate attacks and other hazards: defence, the dice, losses, sinking and loot."""

from typing import NamedTuple

from msgspec.structs import replace

from engines.manifest.components import Card
from engines.manifest.events import CargoLost, Rolled, Sank
from engines.manifest.moves import (
    ACCEPT,
    ROLL,
    Accept,
    ChooseShip,
    ChooseVictim,
    DeclineLoot,
    Defend,
    DefendAgain,
    GiveUp,
    Roll,
    Stow,
)
from engines.manifest.position import Position, Ship, without
from engines.manifest.prompts import (
    ChoosingVictim,
    Defending,
    Hazard,
    Looting,
    Losing,
    Pushing,
    Targeting,
)
from engines.manifest.rules.cards import as_hand, draw_cards, play_card
from engines.manifest.rules.cargo import stow
from engines.manifest.rules.movement import lose_wind
from engines.records import Move


class DiceHazard(NamedTuple):
    piracy: bool
    sinks: bool
    loot: bool


DICE_HAZARDS: dict[Hazard, DiceHazard] = {
    "red_water": DiceHazard(piracy=True, sinks=True, loot=False),
    "roaming_pirate": DiceHazard(piracy=True, sinks=True, loot=True),
    "pirate_attack": DiceHazard(piracy=True, sinks=True, loot=True),
    "pirate_attacks": DiceHazard(piracy=True, sinks=True, loot=True),
    "dockside_theft": DiceHazard(piracy=True, sinks=False, loot=True),
    "rough_seas": DiceHazard(piracy=False, sinks=False, loot=False),
}
DOUBLE_PIRATE = ("pirate", "pirate")


def attack(state: Position, seat: int, card: Card, target: ChooseShip) -> None:
    state.prompts.append(Defending(target.seat, card.ability, target.ship, seat, card.id))


def pirate_attacks(state: Position, seat: int, card: Card) -> None:
    state.prompts += (Targeting(seat, card.id, optional=True), Targeting(seat, card.id))


def mutiny(state: Position, seat: int, card: Card, target: ChooseShip) -> None:
    if target.seat == seat:
        state.prompts.append(Pushing(seat, card.ability, seat, target.ship))
    else:
        attack(state, seat, card, target)


def cash_crisis(state: Position, seat: int, card: Card) -> None:
    state.prompts.append(ChoosingVictim(seat, card.id))


def solvent_rivals(state: Position, seat: int) -> list[int]:
    return [n for n, rival in enumerate(state.companies) if n != seat and not rival.cash_crisis]


def victims(state: Position, prompt: ChoosingVictim) -> list[Move]:
    return [ChooseVictim(seat) for seat in solvent_rivals(state, prompt.seat)]


def choose_victim(state: Position, prompt: ChoosingVictim, move: ChooseVictim) -> None:
    state.prompts.append(Defending(move.seat, "cash_crisis", None, prompt.seat, prompt.card))


# The victim's answer.


def responses(state: Position, threat: Defending) -> list[Move]:
    company, dice = state.companies[threat.seat], DICE_HAZARDS.get(threat.hazard)
    moves: list[Move] = [ROLL if dice and not threat.rolled else ACCEPT]
    defences: tuple[str, ...] = ("coast_guard_rescue",)
    if dice and dice.piracy:
        defences += ("pirate_defence", "double_defence")
        if company.spare_defence:
            moves.append(DefendAgain())
    for role in as_hand(state, company.hand).roles:
        if role.ability in defences:
            moves.append(Defend(role.use.card, role.use.rented))
    return moves


def respond(state: Position, threat: Defending, move: Move) -> None:
    match move:
        case Roll():
            _roll(state, threat)
        case Accept():
            _suffer(state, threat)
        case Defend():
            _defend(state, threat.seat, move)
        case DefendAgain():
            state.companies[threat.seat].spare_defence = False


def _defend(state: Position, seat: int, move: Defend) -> None:
    card = play_card(state, seat, move.card, move.rented)
    if card.ability == "double_defence":
        state.companies[seat].spare_defence = True
    second_attack = state.prompts[-1] if state.prompts else None
    if card.ability == "coast_guard_rescue" and isinstance(second_attack, Targeting):
        state.prompts[-1] = replace(second_attack, spared=seat)
    if move.rented and seat != state.current.seat:
        draw_cards(state, seat, 1)


def _roll(state: Position, threat: Defending) -> None:
    assert threat.ship is not None
    ship, die = state.companies[threat.seat].ships[threat.ship], state.board.components.die
    state.dice = dice = (state.dice_chance.choice(die), state.dice_chance.choice(die))
    state.announce(Rolled(threat.seat, threat.ship, dice))
    lose_wind(ship)
    if _sinks(state, threat) or any(hold in dice for hold, _ in ship.tokens()):
        state.prompts.append(replace(threat, rolled=True))


def _sinks(state: Position, threat: Defending) -> bool:
    return state.dice == DOUBLE_PIRATE and DICE_HAZARDS[threat.hazard].sinks


def _suffer(state: Position, threat: Defending) -> None:
    if threat.ship is None:
        _hand_over_cash_crisis(state, threat)
    elif threat.hazard not in DICE_HAZARDS:
        assert threat.attacker is not None and threat.hazard != "red_water"
        state.prompts.append(Pushing(threat.attacker, threat.hazard, threat.seat, threat.ship))
    elif _sinks(state, threat):
        _sink(state, threat.seat, threat.ship)
    else:
        _raid_holds(state, threat, threat.ship)


def _hand_over_cash_crisis(state: Position, threat: Defending) -> None:
    assert threat.attacker is not None and threat.card is not None
    attacker = state.companies[threat.attacker]
    attacker.played = without(attacker.played, threat.card)
    state.companies[threat.seat].cash_crisis = threat.card


def _sink(state: Position, seat: int, number: int) -> None:
    ships = state.companies[seat].ships
    wreck, ships[number] = ships[number], Ship()
    assert wreck.at is not None
    for cargo in wreck.cargo:
        state.supply[cargo] += 1
    if seat == state.current.seat:
        state.current.sunk += (number,)
    state.announce(Sank(seat, number, wreck.at))


def _raid_holds(state: Position, threat: Defending, number: int) -> None:
    assert state.dice is not None
    ship, loot = state.companies[threat.seat].ships[number], DICE_HAZARDS[threat.hazard].loot
    choices = []
    for hold, tokens in enumerate(ship.holds, 1):
        lost = tokens[: state.dice.count(hold)]
        if loot and threat.attacker is not None:
            state.prompts += [Looting(threat.attacker)] * len(lost)
        losing = Losing(threat.seat, number, hold, loot)
        if len(lost) == 1 and tokens[0] != tokens[-1]:
            choices.append(losing)
            continue
        for cargo in lost:
            lose_token(state, losing, GiveUp(number, hold, cargo))
            state.announce(CargoLost(threat.seat, number, hold, cargo))
    state.prompts += reversed(choices)


def tokens_to_lose(state: Position, prompt: Losing) -> list[Move]:
    stack = state.companies[prompt.seat].ships[prompt.ship].holds[prompt.hold - 1]
    return [GiveUp(prompt.ship, prompt.hold, cargo) for cargo in stack]


def lose_token(state: Position, prompt: Losing, move: GiveUp) -> None:
    state.companies[prompt.seat].ships[move.ship].remove(move.hold, move.cargo)
    if prompt.loot:
        state.current.quay += (move.cargo,)
    else:
        state.supply[move.cargo] += 1


def places_for_loot(state: Position, prompt: Looting) -> list[Move]:
    cargo = state.current.quay[0]
    moves: list[Move] = [DeclineLoot(cargo)]
    for number, ship in enumerate(state.companies[prompt.seat].ships):
        if ship.at:
            moves += [Stow(number, hold, cargo) for hold in ship.open_holds()]
    return moves


def take_loot(state: Position, prompt: Looting, move: Stow | DeclineLoot) -> None:
    if isinstance(move, Stow):
        stow(state, prompt, move)
    else:
        state.current.quay = state.current.quay[1:]
        state.supply[move.cargo] += 1
