"""What the referee asks of a seat, whoever sits in it."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from engines.faults import Cause, Fault
from engines.messages import Data, Decide, End, Start
from workers.tickets import LogLines


class BotFault(Exception):
    """The bot is to blame: its seat forfeits, and the match has a result."""

    def __init__(self, cause: Cause, detail: str, quoting: str = "") -> None:
        """`quoting` is the end of the bot's log."""
        super().__init__(cause, detail, quoting)
        quoted = Fault(cause, f"{detail} Its output ended:\n{quoting}", summary=detail)
        self.fault = quoted if quoting else Fault(cause, detail)


class PlatformFault(Exception):
    """We are to blame: the attempt is dropped, and nobody wins or loses by it."""

    # No bot can have brought it about, so it costs no attempt and no demerit.
    excused = False

    def __init__(self, detail: str, seat: int | None = None) -> None:
        super().__init__(detail)
        # The seat that we were serving at the time, if any.
        self.seat = seat


class GameFault(PlatformFault):
    """The game's package is to blame, and neither a bot nor this worker."""


class Overloaded(PlatformFault):
    """Other work leaves a bot or a build next to no CPU."""

    excused = True


class Answer(NamedTuple):
    # As the bot gave it: the referee checks it against the moves.
    move_index: int
    # The time to charge. Waits that were our fault are left out.
    seconds: float


class CalledOff(PlatformFault):
    """The service wants no more of this attempt, so a seat has nothing to wait for."""


class Seat(ABC):
    """One bot in one match. The referee calls it from a single thread.

    `start` and `decide` raise BotFault or PlatformFault, and never wait much longer than the
    `seconds` that the bot is given.
    """

    # A remote seat gets the clock's allowance for lag.
    remote = False
    # Its data folder, if it has one. It is then told whom it plays.
    data: Data | None = None
    # Whether it ended by itself, and so cannot have been cut off while writing a file.
    left_in_time = False
    # Measured where the seat can, and complete once it is closed. Start-up takes no CPU time here.
    cpu_seconds: float | None = None
    peak_memory_kb: int | None = None

    @abstractmethod
    def start(self, message: Start, seconds: float) -> None:
        """Return once the bot is ready."""

    @abstractmethod
    def decide(self, message: Decide, seconds: float) -> Answer: ...

    def end(self, message: End) -> None:  # noqa: B027
        """Tell the bot the outcome, if it still listens, even after a fault. Never raises."""

    def close(self) -> None:  # noqa: B027
        """Release everything. Called once, last, however far the match got. Never raises."""

    def log(self) -> str:
        """The end of what the bot printed, complete once the seat is closed."""
        return ""

    def log_lines(self) -> LogLines:
        return {}
