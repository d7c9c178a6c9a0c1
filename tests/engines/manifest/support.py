"""Positions for Manifest's tests."""

from functools import cache

from engines.chance import Chance
from engines.manifest import GAME
from engines.manifest.moves import (
    ACCEPT,
    DONE,
    END_TURN,
    ROLL,
    ChooseShip,
    Defend,
    Pay,
    Sail,
    UseAbility,
)
from engines.manifest.position import Ship
from engines.manifest.prompts import Acting
from tests.engines.playing import Rigged

BOARD = GAME.board


def card(ability, **values):
    """The id of the first card with this ability and these values."""
    return next(
        found.id
        for found in BOARD.cards.values()
        if ability in (None, found.ability)
        and all(getattr(found, field) == value for field, value in values.items())
    )


def ship(at, *holds):
    """Each hold is a cargo, a tuple for a stack, or None."""
    filled = [(hold,) if isinstance(hold, str) else tuple(sorted(hold or ())) for hold in holds]
    return Ship(at, tuple(filled + [()] * (4 - len(filled))))


def position(players=2, rules=GAME.rules_version, **options):
    """Seat 0's first turn, with every hand empty, no contracts dealt and all ships in Lisbon."""
    state = GAME.under(rules).start(players, "test", options)
    while state.turn == 0:
        state.apply(state.default_move())
    for company in state.companies:
        company.hand = company.contracts = ()
        company.ships = [ship("Lisbon"), ship("Lisbon")]
    state.display = [(), (), ()]
    state._moves = None
    return state


def arrange(state, seat=0, hand=None, ships=(), contracts=None, **table):
    """Set a seat's pieces and anything on the table. Cargo put aboard leaves the supply."""
    company = state.companies[seat]
    if hand is not None:
        company.hand = tuple(sorted(hand))
    if contracts is not None:
        company.contracts = tuple(sorted(contracts))
    for number, placed in enumerate(ships):
        company.ships[number] = placed
        for cargo in placed.cargo:
            state.supply[cargo] -= 1
    for name, value in table.items():
        setattr(state, name, value)
    state._moves = None
    return state


def rig_dice(state, *faces):
    state.dice_chance = Rigged(*map(GAME.components.die.index, faces))


def play(state, *moves):
    """Apply the moves, and return every event that they caused."""
    events = []
    for move in moves:
        state.apply(move)
        events += state.all_events()
    return events


def pay(state, action, *cards):
    return play(state, action, *map(Pay, cards))


def use(state, name, seat=None, number=0, rented=None):
    """Play a card's ability, and name the ship if there is a choice of them."""
    state.apply(UseAbility(name, rented))
    if seat is not None and offered(state, ChooseShip):
        state.apply(ChooseShip(seat, number))


def end_turn(state):
    events = play(state, END_TURN)
    return events + (play(state, DONE) if DONE in state.legal_moves() else [])


def offered(state, kind):
    return [move for move in state.legal_moves() if isinstance(move, kind)]


def is_acting(state, seat=0):
    return state.prompts == [Acting(seat)]


@cache
def varied_positions():
    """These hold every prompt and type of move. Tests share them, so play on a clone."""
    positions = []
    for players, rules, mode in [(5, 2, "standard"), (5, 2, "expert"), (2, 1, "expert")]:
        game, chance = GAME.under(rules), Chance("varied", "moves")
        state = game.start(players, "varied", {"mode": mode, "length": "long"})
        while state.to_act is not None:
            positions.append(state.clone())
            moves = state.legal_moves()
            best = game.greedy(state.view(state.to_act), moves, chance)
            state.apply(chance.choice(moves) if chance.below(3) == 0 else best)
    return positions + list(_rare_positions())


def _rare_positions():
    rent, defence, hedging = card("rent_a_card"), card("double_defence"), card("hedging")
    for ability in ("contract_shuffle", "free_trade", "hedging", "stock_market_crash"):
        state = position(mode="expert")
        arrange(state, hand=[card(ability), rent], contracts=["wool to Havana"])
        arrange(state, ships=[ship("Havana", "tea", "wool")], market=[hedging, None, None])
        yield state.clone()
        use(state, card(ability), 0)
        yield state
    state = arrange(position(), hand=[defence], ships=[ship("Naples", ("tea", "wool"))])
    state.companies[0].ships[0].move = 4
    rig_dice(state, 1, "blank")
    voyage = [Sail(0, "Alexandria"), Sail(0, "Aden"), Defend(defence), ROLL, ACCEPT]
    for move in voyage:
        state.apply(move)
        yield state.clone()
    yield arrange(position(), ships=[ship(None)])
