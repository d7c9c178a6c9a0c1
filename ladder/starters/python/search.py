"""A bot that searches. Greedy's move stands unless another does better in the same imagined deals.

bot.toml sets the effort. To judge positions yourself, play on from `turn.imagine()`.
"""

from time import monotonic
from typing import Any

from engines.contract import View
from ladder.sdk import Turn, run


def worth(result: dict[str, Any], seat: int) -> float:
    """The seat's lead over its best rival where a playout stopped. Winning outweighs any lead."""
    values = result["values"]
    if "outcome" in result:
        values = [values[s] - 100 * place for s, place in enumerate(result["outcome"]["places"])]
    return values[seat] - max(value for s, value in enumerate(values) if s != seat)


def choose(turn: Turn) -> int:
    view: View = turn.view
    if turn.id == 1:
        print(f"Turn {view.turn}: {len(turn.moves)} moves, such as {turn.moves[0]}")
    # A tenth of the clock, less its last second, so that it lasts however long the match is.
    deadline = monotonic() + (turn.time_left_ms - 1000) / 10 / 1000
    challengers, deals, rounds = (int(turn.params[k]) for k in ("challengers", "deals", "rounds"))
    turns = 1 + rounds * turn.start.players

    seed = str(turn.id)
    state = turn.simulate("imagine", seed=seed)["state"]
    advice = turn.simulate("suggest", state=state, seed=seed)
    favourite = advice["index"]
    others = [index for index in advice["shortlist"] if index != favourite]
    totals = dict.fromkeys([favourite, *others[:challengers]], 0.0)

    for deal in range(deals):
        if len(totals) == 1:
            break
        seed = f"{turn.id}/{deal}"
        state = turn.simulate("imagine", seed=seed)["state"]
        for index in totals:
            if monotonic() >= deadline:
                return favourite
            result = turn.simulate(
                "playout", state=state, index=index, policy="greedy", turns=turns, seed=seed
            )
            totals[index] += worth(result, turn.seat)
        # A challenger drops out as soon as it is not ahead.
        par = totals[favourite] + 0.01
        totals = {i: total for i, total in totals.items() if i == favourite or total > par}
    return max(totals, key=lambda index: totals[index])


if __name__ == "__main__":
    run(choose)
