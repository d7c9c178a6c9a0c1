"""What `play`, `compare`, `tune` and `replay debug` share: the bots and terms of a local match."""

import re
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, Self

import msgspec
import typer
from rich.console import Console
from rich.text import Text

from engines import get_game
from engines.chance import nth_seed, seed_hash
from engines.faults import Fault
from engines.house import HOUSE_BOTS
from engines.messages import Clock, Data, Limits, Params
from engines.replay import SeatInfo
from ladder.cli.bot_argument import exists, parse_params, split_bot
from ladder.cli.errors import Refusal, WrongCall
from ladder.cli.parallel import MAX_PROCESSES
from workers.hosting.params import as_words
from workers.referee import Plan, Result, play_match
from workers.seats import tail
from workers.seats.base import PlatformFault, Seat
from workers.seats.house import HouseSeat

if TYPE_CHECKING:
    from workers.hosting.program import Program
    from workers.hosting.rehearsal import Rehearsal

INTERRUPTED = 130
LOG_LINES_SHOWN = 15
MAX_CLOCK_SECONDS = 86_400
BOT_HELP = (
    f"{', '.join(HOUSE_BOTS)}, or the path of a source file, folder or archive, "
    'with any parameters inside the same quotes: "mybot depth=3".'
)

GameArgument = Annotated[str, typer.Argument(metavar="GAME", help="The game's id.")]
SeedOption = Annotated[str | None, typer.Option(help="Any text; the same seed deals the same.")]
RulesOption = Annotated[
    int | None,
    typer.Option(metavar="N", help="The version of the game's rules.", show_default="the newest"),
]
OptionsOption = Annotated[
    list[str] | None, typer.Option("--option", metavar="K=V", help="An option of the game.")
]
ClockOption = Annotated[
    str, typer.Option(help="Seconds in each seat's bank, plus seconds added per decision.")
]
MemoryOption = Annotated[
    int | None,
    typer.Option(
        min=16,
        help="A bot that holds more MB forfeits.",
        show_default=f"bots are told {Limits().memory_mb}, and not held to it",
    ),
]
PlayersOption = Annotated[
    int | None, typer.Option(help="Seats at the table.", show_default="the game's fewest")
]
JobsOption = Annotated[
    int | None,
    typer.Option(min=1, max=MAX_PROCESSES, help="Games at once.", show_default="all cores"),
]
ResumeOption = Annotated[
    bool, typer.Option("--resume", help="Go on from where the same command was stopped.")
]
ReplaysOption = Annotated[Path | None, typer.Option(help="Save every replay in this folder.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the results as JSON.")]

DEFAULT_CLOCK = f"{Clock().bank_ms / 1000:g}+{Clock().increment_ms / 1000:g}"
DEFAULT_MEMORY = Limits().memory_mb


class Contender(NamedTuple):
    name: str
    # None for a house bot or a person.
    program: "Program | None"
    path: Path | None = None
    # The parameters that take the place of its defaults.
    given: Params = {}
    # Whether it is held to the memory limit. In a rehearsal it is, and to the site's others.
    capped: bool = False
    rehearsal: "Rehearsal | None" = None
    data: Path | None = None
    is_human: bool = False
    # What a template runs before the bot starts as a fork of it. None if it cannot start so.
    preamble: str | None = None

    @property
    def info(self) -> SeatInfo:
        if self.is_human:
            return SeatInfo(self.name, None, "human")
        return SeatInfo(self.name, None, "local" if self.program else "house")

    @property
    def params(self) -> Params:
        return self.program.params if self.program else {}

    def with_params(self, params: Params) -> Self:
        assert self.program and self.path
        given = self.given | params
        name = printable(f"{self.path.resolve().name} {as_words(given)}".rstrip())
        program = self.program._replace(params=self.params | params)
        return self._replace(name=name, program=program, given=given)

    def seat(self, seed: str, game: str | None = None) -> Seat:
        """Given the game that it is about to play, it may start more quickly."""
        if self.program is None:
            # Bots are told the hash anyway, so this gives nothing away and repeats with the seed.
            return HouseSeat(self.name, luck=seed_hash(seed))
        if self.rehearsal:
            return self.rehearsal.seat(self.program)
        from ladder.cli.quick_start import starter_for
        from workers.hosting.local import local_seat

        start = starter_for(self.preamble, game) if self.preamble and game else None
        seat = local_seat(self.program, one_thread=True, capped=self.capped, start=start)
        seat.data = Data(str(self.data), kept=True) if self.data else None
        return seat


class Terms(NamedTuple):
    """What is the same in all the games of one command."""

    game: str
    rules_version: int
    players: int
    options: dict[str, Any]
    clock: Clock
    limits: Limits
    seed: str

    def deal(self, number: int) -> str:
        return nth_seed(self.seed, number)

    def plan(self, seated: Sequence[Contender], seed: str) -> Plan:
        infos = [each.info for each in seated]
        match = f"local-{seed_hash(repr((seed, infos)))[:12]}"
        return Plan(
            match, self.game, self.options, seed, self.clock, self.limits, infos, self.rules_version
        )

    def play(self, seated: Sequence[Contender], seed: str, keep_replay: bool = True) -> Result:
        try:
            seats = [bot.seat(seed, self.game) for bot in seated]
            return play_match(self.plan(seated, seed), seats, keep_replay=keep_replay)
        except PlatformFault as error:
            raise Refusal(f"The game with seed {seed} could not be played: {error}") from None


def parse_terms(
    game_id: str,
    rules: int | None,
    players: int | None,
    options: list[str] | None,
    clock: str,
    memory: int | None,
    seed: str | None,
) -> Terms:
    game = get_game(game_id, rules)
    players = game.player_counts[0] if players is None else players
    game.check_players(players)
    chosen = msgspec.to_builtins(game.parse_options(parse_pairs(options or [])))
    seed = secrets.token_hex(4) if seed is None else seed
    if not seed.isprintable():
        raise WrongCall("--seed takes printable text.")
    limits = Limits(memory or DEFAULT_MEMORY)
    return Terms(game_id, game.rules_version, players, chosen, parse_clock(clock), limits, seed)


def parse_pairs(pairs: list[str], taker: str = "--option") -> dict[str, str]:
    options: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not equals:
            raise WrongCall(f"{taker} takes NAME=VALUE, not {pair!r}.")
        if options.setdefault(name, value) != value:
            raise WrongCall(f"The option {name!r} is given twice, with different values.")
    return options


def parse_clock(text: str) -> Clock:
    seconds = r"\s*(\d{1,9}(?:\.\d*)?|\.\d+)\s*s?\s*"
    parts = re.fullmatch(rf"{seconds}(?:\+{seconds})?", text)
    if not parts:
        raise WrongCall(f"--clock takes SECONDS+INCREMENT, such as {DEFAULT_CLOCK}, not {text!r}.")
    bank, increment = (round(float(part) * 1000) for part in parts.groups("0"))
    if bank < 1 or max(bank, increment) > MAX_CLOCK_SECONDS * 1000:
        raise WrongCall(f"--clock takes a bank from 0.001 to {MAX_CLOCK_SECONDS} seconds.")
    # A longer clock would mean little under the usual cap on a seat's total.
    usual = Clock()
    scale = max(1, bank / usual.bank_ms, increment / usual.increment_ms)
    return Clock(bank_ms=bank, increment_ms=increment, total_ms=round(usual.total_ms * scale))


def load_contender(
    argument: str, build: "Callable[[Path], Program] | None" = None, capped: bool = False
) -> Contender:
    """A house bot by its name, or else the bot at that path, built, with its parameters."""
    bot, parts = split_bot(argument)
    if bot in HOUSE_BOTS:
        if parts:
            raise WrongCall(f"The house bot {bot} takes no parameters.")
        return Contender(bot, None)
    if not exists(bot):
        raise WrongCall(f"There is no bot {bot!r}. A bot is {BOT_HELP}")
    path = Path(bot).expanduser()
    from ladder.cli.quick_start import preamble_for
    from workers.hosting.local import local_program

    with loading(bot):
        program = (build or local_program)(path)
        contender = Contender(bot, program, path, capped=capped, preamble=preamble_for(program))
        contender = contender.with_params(parse_params(program.params, parts))
    tell(*(f"{bot}: {note}" for note in program.notes))
    return contender


@contextmanager
def loading(bot: str) -> Iterator[None]:
    from workers.hosting.errors import BadBot, BuildFailed

    try:
        yield
    except BadBot as error:
        raise WrongCall(printable(f"{bot}: {error}")) from None
    except BuildFailed as error:
        raise Refusal(printable(f"{bot}: {error}\n{error.log}".rstrip())) from None
    except PlatformFault as error:
        raise Refusal(f"{bot}: {error}") from None


def printable(text: str) -> str:
    """A bot's output, less anything that a terminal would obey."""
    return "\n".join(tail.printable(line.expandtabs(4)) for line in text.splitlines())


def tell(*lines: str) -> None:
    """On stderr, apart from the results."""
    for line in lines:
        typer.echo(printable(line), err=True)


def console(stderr: bool = False) -> Console:
    """Prints text as it is, so that brackets and colons in names and logs stay what they are."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def show_fault(out: Console, heading: str, fault: Fault, log: str) -> None:
    out.print(Text.assemble((f"{heading}: {fault.cause}. ", "red"), printable(fault.detail)))
    lines = log.rstrip().splitlines()[-LOG_LINES_SHOWN:]
    if fault.summary is None:
        show_log(out, "The end of its log:", lines)


def show_log(out: Console, heading: str, lines: list[str]) -> None:
    if lines:
        out.print(heading)
        out.print("\n".join(f"  | {printable(line)}" for line in lines), style="dim")
