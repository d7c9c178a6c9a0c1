"""For a person: what a seat is asked, and why the game ended."""

from collections.abc import Sequence

from engines.manhattan_project import moves as m
from engines.manhattan_project.names import name_of
from engines.manhattan_project.position import Position
from engines.manhattan_project.rules import scoring
from engines.manhattan_project.view import ManhattanView
from engines.records import ROUND_CAP, Move, counted

_NEEDS = {
    "any": "a worker of any kind",
    "engineer": "an engineer",
    "scientist": "a scientist",
    "engineer_or_scientist": "an engineer or a scientist",
}


def question(view: ManhattanView, moves: Sequence[Move]) -> str:
    prompt = view.prompt
    assert prompt is not None
    assert view.to_act is not None
    site, owed = name_of(prompt.site or ""), view.nations[view.to_act].owes_strike_on
    match prompt.decision:
        case "bonus":
            return "You start late, so you get an extra worker. Which kind?"
        case "turn" if owed is not None:
            return f"You promised to strike seat {owed}, so you must go to an Air Strike space."
        case "turn":
            return _turn(view, moves)
        case "crew":
            first, *rest = prompt.workers_needed
            more = f", then {len(rest)} more" if rest else ""
            return f"{site} needs {_NEEDS[first]}{more}. Which do you send?"
        case "pay":
            return f"How do you pay for {site}?"
        case "output":
            return f"What do you take from {site}? If you decline, your workers still block it."
        case "recruit":
            return "Whom do you recruit? Permanent workers stay yours; contractors serve once."
        case "buy":
            return "Which building do you buy from the market? You can use it this turn."
        case "offer":
            return "Do you offer a rival a deal before you strike? It binds until your next turn."
        case "answer":
            return _answer(view)
        case "strike" if owed is not None:
            return f"You promised to strike seat {owed} first. What do you hit?"
        case "strike":
            return (
                "What do you strike? Each strike costs you an aircraft, "
                "and you can bomb only a rival with no fighters."
            )
        case "repair":
            price = next((move.price for move in moves if isinstance(move, m.Repair)), 0)
            cost = f"costs ${price}" if price else "is free"
            return f"Which of your buildings do you repair? The next point of damage {cost}."
        case "draft":
            is_designer = view.drafts[-1].designer == view.to_act
            after = (
                "You also get the one that nobody picks." if is_designer else "The rest pass on."
            )
            return f"Which design do you keep, in secret? {after}"


def _turn(view: ManhattanView, moves: Sequence[Move]) -> str:
    kinds = {type(move) for move in moves}
    if kinds == {m.Retrieve}:
        assert view.to_act is not None
        nation = view.nations[view.to_act]
        if any(nation.workers.values()) or any(nation.contractors.values()):
            return f"After {nation.place_streak} Place turns in a row, you must retrieve."
        return "You have no workers at home, so you must retrieve."
    if kinds == {m.EndTurn}:
        return "You can do nothing more this turn."
    visits = counted(view.spy_visits, "rival building")
    ways = {
        "go to one space of the main board": m.UseSpace in kinds,
        f"use a building (your spies open {visits})"
        if view.spy_visits
        else "use one of your buildings": m.UseBuilding in kinds,
        "build a bomb": m.BuildBomb in kinds,
        "load a bomb": m.LoadBomb in kinds,
        "test a bomb": m.TestBomb in kinds,
        "retrieve your workers": m.Retrieve in kinds,
        "end your turn": m.EndTurn in kinds,
    }
    *others, last = [way for way, is_open in ways.items() if is_open]
    listed = f"{', '.join(others)}, or {last}" if others else last
    duty = "You must still place a worker. " * (view.stage == "must_place")
    return f"{duty}You may {listed}."


def _answer(view: ManhattanView) -> str:
    assert view.prompt is not None
    offer = view.prompt.offer
    assert offer is not None
    deal = "a truce until its next turn"
    if offer.target is not None:
        deal += f", if you both strike seat {offer.target}: it now, and you on your next turn"
    return f"Seat {offer.dealer} offers you {deal}. Do you accept?"


def ending_text(state: Position) -> str:
    if state.ending == "goal":
        # The game stops as the first seat gets there, so no rival can be level with it.
        return f"That reaches the goal of {state.goal}, which ends the game at once."
    if scoring.is_stalled(state):
        cause = (
            f"The game stalled: for {state.ruleset.rounds_to_stall} rounds nobody drafted, "
            "scored or beat their fuel record."
        )
    elif state.ending == ROUND_CAP:
        cause = f"Round {state.round} was the last."
    else:
        cause = "The designs ran out, and nobody's bombs could score enough."
    if scoring.is_drawn(state):
        return f"{cause} Only reaching {state.goal} points wins, so it is a draw at any score."
    return f"{cause} Nobody reached {state.goal} points, so the best score wins.{_tie_break(state)}"


def _tie_break(state: Position) -> str:
    best = max(nation.score for nation in state.nations)
    level = [nation for nation in state.nations if nation.score == best]
    if len(level) == 1:
        return ""
    stocks = ", ".join(f"seat {nation.seat} has {nation.fuel}" for nation in level)
    fuels = [nation.fuel for nation in level]
    verb = "breaks" if fuels.count(max(fuels)) == 1 else "does not break"
    return f" Fuel in stock {verb} the tie at {counted(best, 'point')}: {stocks}."
