"""What a person is asked at each prompt, and why the game ended as it did."""

from engines.manila.components import Components
from engines.manila.labels import ACTION_TITLES, course_label, island_label, shape_label
from engines.manila.position import Position, Prompt, PromptKind
from engines.manila.view import ManilaView
from engines.records import counted

_QUESTIONS: dict[PromptKind, str] = {
    "start": "At which anchor will you start? You get a trading post there, and a plant beside it.",
    "action": "Which action will you take, with {ap} AP (action points)?",
    "boost": "You have {ap} AP for the {action} action. Will you pay for up to 2 more?",
    "sail": "Which way will you sail? You have {ap} AP, and a move of any length costs 1.",
    "destination": "Where will you stop, heading {course}? A free anchor gives you a trading post.",
    "field": "On which island will you place a field? You have {ap} AP.",
    "shape": "Which field will you place on {island}? You have {ap} AP, each good for 2 cells. "
    "Larger fields score more.",
    "orientation": "Which way round will you lay the {shape} field on {island}?",
    "placement": "Where on {island} will you lay the {shape} field? You gain the plants under it.",
    "warehouse": "From which column will you build a warehouse? You have {ap} AP, and it raises "
    "what that plant scores.",
    "warehouse_site": "On which field will you build the {plant} warehouse?",
    "trade": "What will you trade? You have {ap} AP, and each trade costs 1.",
    "manila": "Will you take a step on the Manila track? You have {ap} AP. {path}",
    "tile": "You have reached a path. Which of its Manila tiles will you take?",
    "copy_instant": "Which instant tile will you use? It stays on the Manila board.",
    "copy_end_game": "Which end-game tile will you score now? It stays on the Manila board.",
    "black_ship_side": "On which edge of the map will you launch your black ship?",
    "black_ship_cell": "Where on the {edge} will you launch your black ship?",
    "landing_island": "On which island will you build your free trading post?",
    "landing_anchor": "To which anchor of {island} will you move a ship, to build a trading post?",
    "free_plant": "The columns are about to score. Will you take your free plant now?",
    "lose_post": "The typhoon has flooded you. Which trading post will you give up?",
}


def question(view: ManilaView, components: Components) -> str:
    prompt = view.prompts[0]
    player = view.players[prompt.seat]
    if prompt.boost_left and not prompt.ap:
        return f"You have no AP left. Will you pay for up to {prompt.boost_left} more, or stop?"
    if prompt.kind == "field" and prompt.large_only:
        return "On which island will you place your large field?"
    text = _QUESTIONS[prompt.kind].format(
        **_details(prompt), path=_next_path(player.track, components)
    )
    if prompt.kind == "action" and player.has_free_plant:
        text += " You may first take your free plant from the supply."
    return text


def _details(prompt: Prompt) -> dict[str, object]:
    course = course_label(prompt.course) if prompt.course else ""
    return {
        "ap": prompt.ap,
        "action": prompt.action and ACTION_TITLES[prompt.action],
        "course": f"for the {course}" if course.endswith("edge") else course,
        "edge": course,
        "island": prompt.island is not None and island_label(prompt.island),
        "shape": prompt.shape and shape_label(prompt.shape),
        "plant": prompt.plant,
    }


def _next_path(step: int, components: Components) -> str:
    ahead = [path - step for path in components.track.paths if path > step]
    if ahead:
        return f"Your next tile is {counted(ahead[0], 'step')} away."
    return "A step past the end scores points."


def ending_text(position: Position) -> str:
    sentences = ["The game ended with the final scoring, after the third typhoon."]
    for score in sorted({player.score for player in position.seats}, reverse=True):
        steps = {seat: p.track for seat, p in enumerate(position.seats) if p.score == score}
        if len(steps) > 1:
            sentences.append(_tie_break(score, steps))
    return " ".join(sentences)


def _tie_break(score: int, steps: dict[int, int]) -> str:
    tie = f"the tie at {counted(score, 'point')}"
    if len(set(steps.values())) == 1:
        return f"The Manila track did not break {tie}: each pawn is on step {max(steps.values())}."
    furthest_first = sorted(steps, key=lambda seat: -steps[seat])
    pawns = ", ".join(f"seat {seat} is on step {steps[seat]}" for seat in furthest_first)
    return f"The pawn further along the Manila track wins {tie}: {pawns}."
