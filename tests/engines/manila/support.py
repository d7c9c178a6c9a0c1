"""Building positions of Manila."""

import msgspec
import pytest

from engines.manila import GAME, events, grid
from engines.manila.components import BONUS_ROUND, framed
from engines.manila.landscape import Landscape
from engines.manila.moves import (
    Boost,
    ChooseAction,
    ChooseIsland,
    ChooseOrientation,
    ChooseShape,
    PlaceField,
    SailTo,
    SetCourse,
    TakeTile,
)
from engines.manila.names import ACTIONS
from engines.manila.position import Field, Prompt

VERSIONS = [GAME.under(version) for version in GAME.rules_versions]
each_version = pytest.mark.parametrize("game", VERSIONS, ids=lambda game: f"v{game.rules_version}")

# Two boards side by side. Inside the frame, this drawing's first cell is (1, 1).
# Island 0 spans both boards; island 1 has four open cells; island 2 has one.
BAY = (
    "............",
    ".<1#####2#>.",
    "..######v#..",
    "............",
    ".<3#.....^..",
    "..##>....#..",
)
# Trading-post spaces. WEST's anchor is (1, 2), EAST's (12, 2), SOUTH's (9, 4),
# SMALL's (1, 5), SMALL_EAST's (6, 6) and ROCK's (10, 4).
WEST, EAST, SOUTH = (2, 2), (11, 2), (9, 3)
SMALL, SMALL_EAST, ROCK = (2, 5), (5, 6), (10, 5)


def with_components(**changes):
    return type(GAME)(msgspec.structs.replace(GAME.components, **changes))


def table(players=2, rows=BAY, game=GAME, **holdings):
    """Seat 0's turn in round 1 on an empty map, with every action on offer at 1 AP.

    Ships wait on the north frame. `holdings` set fields of seat 0's `Player`.
    """
    state = game.start(players, "table")
    state.landscape = Landscape(framed(rows), 6)
    state.free = state.landscape.land & ~state.landscape.post_spaces
    state.phase, state.round, state.first_player, state.turns_begun = "round", 1, 0, 1
    state.action_space = tuple(sorted(ACTIONS))
    for seat, player in enumerate(state.seats):
        player.ships["own"] = grid.spot_of((seat, 0))
    for name, value in holdings.items():
        setattr(state.seats[0], name, value)
    return ask(state, Prompt("action", 0, 1))


def ask(state, *prompts):
    """Replace what is pending, the last prompt being asked first."""
    state.pending = list(prompts)
    state._log = []
    state.find_next_decision()
    return state


def put_posts(state, seat, *cells):
    state.seats[seat].posts |= grid.mask_of(cells)


def put_ship(state, seat, cell, ship="own"):
    state.seats[seat].ships[ship] = grid.spot_of(cell)


def put_field(state, *cells, warehouse=None):
    """`warehouse` is the seat that has one on it."""
    island = state.landscape.island_at(grid.spot_of(cells[0]))
    state.fields += (Field("single", island, cells),)
    state.free &= ~grid.mask_of(cells)
    if warehouse is None:
        state.empty_fields |= grid.mask_of(cells[:1])
    else:
        state.seats[warehouse].warehouses |= grid.mask_of(cells[:1])


def play(state, *moves):
    """Apply the moves, and return all the events."""
    seen = []
    for move in moves:
        state.apply(move)
        seen += state.all_events()
    return seen


def play_chain(state, *moves):
    """The same for a chain of choices, of which the engine may make the later ones itself."""
    seen = []
    for move in moves:
        if move not in [event.move for event in seen if event.type == "played"]:
            seen += play(state, move)
    return seen


def act(state, action, ap=1, coins=0, fish=0):
    """Seat 0 begins an action in a round that gives `ap`."""
    ask(state, Prompt("action", 0, ap))
    return play_chain(state, ChooseAction(action), Boost(coins, fish))


def sail(state, course, cell, ship="own"):
    return play_chain(state, SetCourse(ship, course), SailTo(cell))


def place(state, shape, *cells):
    xs, ys = [x for x, _ in cells], [y for _, y in cells]
    rows = tuple(
        "".join("#" if (x, y) in cells else "." for x in range(min(xs), max(xs) + 1))
        for y in range(min(ys), max(ys) + 1)
    )
    island = state.landscape.island_at(grid.spot_of(cells[0]))
    chain = ChooseIsland(island), ChooseShape(shape), ChooseOrientation(rows), PlaceField(cells)
    return play_chain(state, *chain)


def completions(state, last_types):
    """Every move of the given types that a chain of choices can end with, and its prompt."""
    found = []
    for move in state.legal_moves():
        if isinstance(move, last_types):
            found.append((state.pending[-1], move))
        elif move.type != "stop":
            twin = state.clone()
            twin._step(move)
            assert len(twin.pending) == len(state.pending), f"{move} leads nowhere"
            found += completions(twin, last_types)
    return found


def placements(state, ap):
    ask(state, Prompt("field", 0, ap))
    return {move.cells for _, move in completions(state, PlaceField)}


def destinations(state):
    ask(state, Prompt("sail", 0, 1))
    return {move.cell for _, move in completions(state, SailTo)}


def end_season(state, season, typhoons=()):
    """Run on from the end of a season's last round, with seat 0 getting the figure."""
    state.round = (7, 14, BONUS_ROUND)[season - 1]
    state.turns_begun, state.first_player = state.players, state.players - 1
    state.typhoons = typhoons
    ask(state).play_forced_steps()
    return state.all_events()


def points(seen, reason, seat=0):
    scored = of_type(seen, events.Scored)
    return sum(event.points for event in scored if (event.seat, event.reason) == (seat, reason))


def of_type(things, kind):
    return [thing for thing in things if isinstance(thing, kind)]


def by_plant(*counts):
    return dict(zip(GAME.components.plants, counts, strict=True))


def take(state, tile, others=()):
    """Seat 0 takes a tile from a Manila board that holds only `others` besides."""
    state.slots = [(tile, "trade_ap"), (), (), (), (), (), tuple(others)]
    return play(ask(state, Prompt("tile", 0, slot=0)), TakeTile(tile))
