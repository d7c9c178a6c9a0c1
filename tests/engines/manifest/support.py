"""Positions for Manifest's tests."""

from engines.manifest import GAME
from engines.manifest.moves import DONE, END_TURN, ChooseShip, Pay, UseAbility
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
