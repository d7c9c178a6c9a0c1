"""Game play: what a turn offers, and how it passes on."""

from collections.abc import Container

from engines.manhattan_project.moves import END_TURN, RETRIEVE, EndTurn
from engines.manhattan_project.position import Nation, Position, Progress
from engines.manhattan_project.rules import air_strikes, bombs, negotiations, scoring
from engines.manhattan_project.rules.supply import can_afford
from engines.records import ROUND_CAP, Move, TurnBegan


def begin_turn(state: Position, nation: Nation) -> None:
    state.turn += 1
    state.progress = Progress(nation.seat)
    state.ask(nation, "turn")
    state.announce(TurnBegan(nation.seat, state.round))
    if state.deals:
        negotiations.review_deals(state, nation)


def pass_turn(state: Position, nation: Nation) -> None:
    round_is_over = state.turn % state.players == 0
    if round_is_over and (state.round == state.options.round_cap or scoring.is_stalled(state)):
        scoring.end_game(state, ROUND_CAP)
    else:
        begin_turn(state, state.left_of(nation))


def end_turn(state: Position, nation: Nation, move: EndTurn) -> None:
    nation.place_streak += 1
    pass_turn(state, nation)


def turn_choices(state: Position, nation: Nation) -> list[Move]:
    if nation.owes_strike_on is not None:
        return [air_strikes.free_spaces(state)[0].move]
    stage, own, hired = state.progress.stage, nation.workers, nation.contractors
    staffable = state.catalogue.staffable(
        own["laborer"] + hired["laborer"],
        own["engineer"] + hired["engineer"],
        own["scientist"] + hired["scientist"],
    )
    if stage == "fresh" and (not staffable or state.must_retrieve(nation)):
        return [RETRIEVE]

    moves: list[Move] = []
    if staffable:
        if stage != "board_closed":
            moves += _open_spaces(state, nation, staffable)
        moves += _open_buildings(state, nation, nation, staffable)
        if state.progress.spy_visits:
            for rival in state.rivals(nation):
                moves += _open_buildings(state, nation, rival, staffable)
        if nation.hand:
            moves += bombs.buildable(state, nation, staffable)
    if nation.bombs:
        moves += bombs.loads_and_tests(state, nation)

    if stage == "fresh":
        if nation.workers_out:
            moves.append(RETRIEVE)
    elif stage != "must_place":
        moves.append(END_TURN)
    return moves


def _open_spaces(state: Position, nation: Nation, staffable: Container[str]) -> list[Move]:
    closed = set(state.board)
    closed.discard(state.catalogue.construction.id)
    # The Air Strike spaces are alike, so only the first free one is offered.
    for spare in air_strikes.free_spaces(state)[1:]:
        closed.add(spare.id)
    return [
        site.move
        for site in state.catalogue.board
        if site.id not in closed
        and site.id in staffable
        and (not site.costs or can_afford(nation, site))
    ]


def _open_buildings(
    state: Position, nation: Nation, host: Nation, staffable: Container[str]
) -> list[Move]:
    sites, occupied, damaged = state.catalogue.sites, host.placed, host.damage
    return [
        sites[card].move
        for card in host.buildings
        if card in staffable
        and card not in occupied
        and card not in damaged
        and can_afford(nation, sites[card])
    ]
