"""A C++ bot that searches through the protocol, beside the same search on the engine's own states.

Both are put the same questions, and must give the same answers, which shows that they search alike.
"""

import heapq
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.speed.figures import Figure, Scale
from benchmarks.speed.modes import PAIR, Mode, default_modes
from benchmarks.speed.timing import in_turns
from engines import Game, State
from engines.chance import Chance
from engines.match import Match
from engines.messages import Decide, Params
from ladder import starters
from workers.seats.child import Child
from workers.seats.process import ProcessSeat

BATCH, TURNS, NODES = 32, 6, 500
PATIENCE_SECONDS = 600
Searching = Callable[[Game, State, int], int]


def measure(scale: Scale) -> Iterator[Figure]:
    searches = [
        ("playouts", _by_playouts, f"Decisions of {BATCH} playouts", 0.9),
        ("tree", _by_tree, f"Decisions of {NODES} nodes", 0.5),
    ]
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder, "bot"), Path(__file__).with_name("simulating_bot.cpp")
        headers = Path(starters.__file__).with_name("cpp")
        subprocess.run(
            ["g++", "-std=c++17", "-O2", "-I", headers, "-o", program, source], check=True
        )
        for mode in scale.pick(default_modes(), quick=default_modes()[-1:]):
            for name, search, what, target in searches:
                ours, beside = _rates(mode, program, name, search, scale)
                yield Figure(f"{what}, {mode}", ours, "/s", beside, at_least=target)


def _rates(mode: Mode, program: Path, name: str, search: Searching, scale: Scale) -> list[float]:
    questions = list(mode.questions(["a"]))
    questions = questions[:: 1 + len(questions) // scale.pick(12, quick=2)]
    child = Child([str(program)], program.parent, {})
    params: Params = {"search": name, "batch": BATCH, "turns": TURNS, "nodes": NODES}
    with closing(ProcessSeat(lambda limits: child, params)) as seat:
        seat.start(
            Match(mode.plan("a", PAIR), lambda line: None).start_message(0), PATIENCE_SECONDS
        )

        def in_cpp(question: Decide) -> int:
            return seat.decide(question, PATIENCE_SECONDS).move_index

        def in_python(question: Decide) -> int:
            return search(mode.game, mode.game.imagine(question.view, "1"), question.view.seat)

        if list(map(in_cpp, questions)) != list(map(in_python, questions)):
            raise RuntimeError(f"The two {name} searches disagree in {mode}.")
        jobs = [partial(_answer_all, bot, questions) for bot in (in_cpp, in_python)]
        costs = in_turns(jobs, scale.pick(12, quick=1), 0, {"bot": [child.process.pid]})
    return [cost.per_cpu_second for cost in costs]


def _answer_all(bot: Callable[[Decide], int], questions: list[Decide]) -> int:
    return len(list(map(bot, questions)))


def _by_playouts(game: Game, root: State, seat: int) -> int:
    firsts, values = root.legal_moves(), []
    for number in range(BATCH):
        state, chance = root.clone(), Chance(str(number), "playout")
        state.apply(firsts[number % len(firsts)])
        while state.to_act is not None and state.turn < root.turn + TURNS:
            moves = state.legal_moves()
            state.apply(moves[0] if len(moves) == 1 else chance.choice(moves))
        values.append(game.evaluate(state)[seat])
    return values.index(max(values)) % len(firsts)


def _by_tree(game: Game, root: State, seat: int) -> int:
    """Best first: the most promising nodes are expanded, a batch of children at a time."""
    waiting, made = [(0.0, 0, root, -1)], 0
    while made < NODES:
        batch: list[tuple[State, int, int]] = []
        while waiting and len(batch) < BATCH:
            _, _, state, first = heapq.heappop(waiting)
            indices = range(len(state.legal_moves()))
            batch += [(state, index, index if first < 0 else first) for index in indices]
        if not batch:
            return 0
        for parent, index, first in batch:
            child, made = parent.clone(), made + 1
            child.apply(parent.legal_moves()[index])
            heapq.heappush(waiting, (-game.evaluate(child)[seat], made, child, first))
    return waiting[0][-1]
