"""A match that waits for its seats' answers for as long as they take, as people need it to.

It follows from its plan and its steps alone, so it can be stored, and made again anywhere.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import Struct

from engines import telling
from engines.chance import Chance
from engines.match import Plan
from engines.messages import Decide, End, Start
from engines.records import Event, Outcome
from engines.search import Search
from workers.referee import Referee, Result
from workers.seats.base import Answer, BotFault, Seat
from workers.tickets import Count, Step

HINT_SECONDS = 1.0
# A page that is opened anew gets the story of this many of the latest moves.
MOMENTS_TOLD = 300
MOVED_ON = "The game had moved on. This is how it stands now."


class OutOfTurn(Exception):
    """The game has moved on, or the move is not one of those offered."""


class Asking(Struct):
    """What a seat's page posts."""

    # As its `Sight` had it.
    at: Count
    index: Count | None = None


class Moment(NamedTuple):
    """The set-up, a move or a forfeit."""

    mover: int | None
    # By seat.
    events: list[list[Event]]
    forfeit: telling.Line | None = None


class Told(Struct):
    mover: int | None
    lines: list[telling.Line]


class Sight(Struct):
    """All that one seat's page is sent."""

    seat: int
    names: list[str]
    # How many moments there have been. A move names it, so that it is made once and in time.
    at: int
    # The latest of them, as far as the page lacked them.
    told: list[Told]
    view: Any
    scores: list[int]
    to_act: int | None
    out: list[int]
    # Only for a page that has nothing yet.
    components: Any = None
    asked: telling.Asked | None = None
    outcome: Outcome | None = None
    verdict: str = ""
    # Why it waits, or why it stopped with no result, if there is more to say.
    note: str = ""
    stopped: bool = False


class _Prompted(Seat):
    """Gives the referee the answer that it is handed."""

    step: Step

    def start(self, message: Start, seconds: float) -> None:
        pass

    def decide(self, message: Decide, seconds: float) -> Answer:
        if self.step.fault:
            raise BotFault(self.step.fault, self.step.detail)
        return Answer(self.step.index, self.step.ms / 1000)


class Sitting:
    def __init__(self, plan: Plan, steps: Iterable[Step] = ()) -> None:
        self._prompted = _Prompted()
        self._referee = Referee(plan, [self._prompted] * len(plan.seats))
        self.match = self._referee.match
        self.steps: list[Step] = []
        self._moments = [self._moment(None)]
        for step in steps:
            self.take(step)

    @property
    def to_act(self) -> int | None:
        return self.match.to_act

    @property
    def at(self) -> int:
        return len(self._moments)

    def take(self, step: Step) -> None:
        """The answer of the seat to act. Seats that have forfeited then move by themselves."""
        self._prompted.step = step
        self.steps.append(step)
        self._step()
        while self.to_act is not None and self.match.faults[self.to_act]:
            self._step()

    def choose(self, seat: int, asking: Asking) -> None:
        """A person's move, which is refused where a bot's would forfeit."""
        self._require_turn(seat, asking.at)
        if asking.index is None or asking.index >= len(self.match.state.legal_moves()):
            raise OutOfTurn("That is not one of your moves.")
        self.take(Step(asking.index))

    def hint(self, seat: int, at: int) -> int:
        """What `search` would play, from that seat's view."""
        self._require_turn(seat, at)
        state, search = self.match.state, Search(self.match.game, Chance(str(at), "hint"))
        moves = state.legal_moves()
        return moves.index(search.choose(state.view(seat), moves, HINT_SECONDS))

    def question(self, heard: int) -> Decide:
        """For the bot to act, which has been told the events of so many moments."""
        seat, state = self.to_act, self.match.state
        assert seat is not None
        events, time_left_ms = self._events(seat, heard), self._referee.clocks[seat].left_ms
        return Decide(self.at, state.view(seat), events, state.legal_moves(), time_left_ms)

    def sight(self, seat: int, since: int) -> Sight:
        """For a page that has the first `since` moments."""
        match, state = self.match, self.match.state
        told = [
            Told(each.mover, [each.forfeit] if each.forfeit else telling.lines(each.events[seat]))
            for each in self._moments[since:][-MOMENTS_TOLD:]
        ]
        names = [info.bot for info in match.plan.seats]
        out = [each for each, fault in enumerate(match.faults) if fault]
        scores = state.outcome().scores
        sight = Sight(seat, names, self.at, told, state.view(seat), scores, self.to_act, out)
        sight.components = None if since else match.game.components
        if self.to_act == seat:
            sight.asked = telling.asked(match.game, state)
        elif self.to_act is None:
            sight.outcome = match.outcome()
            sight.verdict = telling.verdict(match.game, state, sight.outcome, match.faults)
        return sight

    def farewell(self, seat: int, heard: int) -> End:
        return End(self._events(seat, heard), self.match.outcome())

    @cached_property
    def result(self) -> Result:
        assert self.to_act is None
        self.match.finish()
        return self._referee.result()

    def _events(self, seat: int, heard: int) -> list[Event]:
        return [event for moment in self._moments[heard:] for event in moment.events[seat]]

    def _require_turn(self, seat: int, at: int) -> None:
        if (seat, at) != (self.to_act, self.at):
            raise OutOfTurn(MOVED_ON)

    def _step(self) -> None:
        seat, faults = self.to_act, self.match.faults
        assert seat is not None
        was_out = faults[seat]
        self._referee.step(seat)
        if (cause := faults[seat]) and not was_out:
            line = telling.forfeit(seat, cause, self.match.plan.seats[seat])
            self._moments.append(Moment(seat, [[] for _ in faults], line))
        else:
            self._moments.append(self._moment(seat))

    def _moment(self, mover: int | None) -> Moment:
        state = self.match.state
        return Moment(mover, [state.events(seat) for seat in range(state.players)])


class Guest:
    """A bot at a sitting. It starts when first asked, and is then told all that went before."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        # The moments that it has been told of.
        self.heard = 0
        self._asked = 0

    def answer(self, start: Start, question: Decide) -> Step:
        """Raises only PlatformFault."""
        self.heard, self._asked = question.id, self._asked + 1
        question.id = self._asked
        try:
            if self._asked == 1:
                self.seat.start(start, start.clock.start_ms / 1000)
            answer = self.seat.decide(question, question.time_left_ms / 1000)
        except BotFault as error:
            return Step(fault=error.fault.cause, detail=error.fault.detail)
        return Step(answer.move_index, round(answer.seconds * 1000))
