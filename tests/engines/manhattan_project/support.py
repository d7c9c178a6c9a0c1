"""Building positions."""

import msgspec

from engines.chance import Chance
from engines.manhattan_project import GAME
from engines.manhattan_project import moves as m
from engines.manhattan_project.position import Progress, Worker
from engines.manhattan_project.rules import scoring

V1, V2 = GAME.under(1), GAME.under(2)
# Capitals are permanent workers, and small letters contractors.
LETTERS = {"L": "laborer", "E": "engineer", "S": "scientist"}


def position(players=2, game=GAME, options=None, **first_nation):
    """Seat 0's first turn. All have the starting goods and no bonus; keywords change seat 0."""
    state = game.start(players, "position", options)
    state.first_player, state.turn, state.progress = 0, 1, Progress(owner=0)
    state.ask(state.nations[0], "turn")
    for seat in range(players):
        give(state, seat, money=10)
    give(state, 0, **first_nation)
    return state


def give(state, seat, workers=None, **fields):
    """Set a nation's fields. `workers` is its whole supply, such as "LLEs"."""
    nation = state.nations[seat]
    for name, value in fields.items():
        setattr(nation, name, tuple(value) if isinstance(value, list) else value)
    nation.fuel_record = max(nation.fuel_record, nation.fuel)
    if workers is not None:
        for letter, kind in LETTERS.items():
            own, grey = workers.count(letter), workers.count(letter.lower())
            nation.unrecruited[kind] += nation.workers[kind] - own
            state.contractors[kind] += nation.contractors[kind] - grey
            nation.workers[kind], nation.contractors[kind] = own, grey
    if "bombs" in fields:
        scoring.rescore(state, nation)
    state._moves = None
    return nation


def stand(state, site, seat, letters, host=None):
    """Move workers from the general supply to a space, or to a card of the seat `host`."""
    placed = state.board if host is None else state.nations[host].placed
    for letter in letters:
        kind = LETTERS[letter.upper()]
        if letter.isupper():
            state.nations[seat].unrecruited[kind] -= 1
            state.nations[seat].workers_out += 1
        else:
            state.contractors[kind] -= 1
        placed[site] = (*placed.get(site, ()), Worker(kind, seat if letter.isupper() else None))
    state._moves = None


def supply_of(nation):
    own = [letter * nation.workers[kind] for letter, kind in LETTERS.items()]
    grey = [letter.lower() * nation.contractors[kind] for letter, kind in LETTERS.items()]
    return "".join(own + grey)


def site_move(site):
    return GAME.catalogue.sites[site].move


def can_use(state, site):
    return site_move(site) in state.legal_moves()


def play(state, *moves):
    for move in moves:
        state.apply(move)


def go(state, site, crew=""):
    """Choose a site, and answer each question about its crew from `crew`, else with the first."""
    state.apply(site_move(site))
    letters = list(crew)
    while state.to_act is not None and state.decision == "crew":
        if letters:
            letter = letters.pop(0)
            state.apply(m.Assign(LETTERS[letter.upper()], contractor=letter.islower()))
        else:
            state.apply(state.legal_moves()[0])


def work(state, site, crew=""):
    """Go to a site and take its first output."""
    go(state, site, crew)
    while state.decision in ("pay", "output", "recruit"):
        state.apply(state.legal_moves()[0])


def idle_turn(state):
    """Spend a whole turn on Construction, buying nothing."""
    go(state, "construction")
    if state.decision == "buy":
        state.apply(m.DECLINE)
    state.apply(m.END_TURN)


def listed(state, *types):
    return [move for move in state.legal_moves() if isinstance(move, types)]


def variant(game=GAME, **components):
    """The game with some of its components replaced."""
    return type(game)(msgspec.structs.replace(game.components, **components), game.rules_version)


def wander(players, seed, game=GAME, luck=3):
    """One state, at each decision of a game. One move in `luck` is random, and the rest greedy."""
    state, chance = game.start(players, seed), Chance(seed, "moves")
    while state.to_act is not None:
        yield state
        moves = state.legal_moves()
        if chance.below(luck):
            state.apply(game.greedy(state.view(state.to_act), moves, chance))
        else:
            state.apply(chance.choice(moves))
