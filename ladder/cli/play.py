"""`ladder play`: matches on this machine, with no server."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
import typer
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Column, Table

from engines import get_game
from engines.faults import Cause
from engines.records import winning_place
from ladder.cli import local_play as local
from ladder.cli import replay_files
from ladder.cli.bot_argument import exists
from ladder.cli.errors import WrongCall
from ladder.cli.parallel import MAX_PROCESSES, Pool
from workers.referee import Result

app = typer.Typer(add_completion=False)

T = TypeVar("T")
HUMAN = "human"


class GameResult(msgspec.Struct):
    """The lists are in the order that the bots were given, wherever they sat."""

    places: list[int]
    scores: list[int]
    reason: str
    faults: list[Cause | None]
    decisions: list[int]


class Extremes(msgspec.Struct):
    """How near one bot came to its limits, over all its games. None is unknown."""

    name: str
    slowest_move_ms: int = 0
    lowest_bank_ms: int | None = None
    peak_memory_mb: int | None = None

    def add(self, result: Result, seat: int) -> None:
        self.slowest_move_ms = max(self.slowest_move_ms, result.slowest_move_ms[seat])
        bank = result.lowest_bank_ms[seat]
        self.lowest_bank_ms = (
            bank if self.lowest_bank_ms is None else min(self.lowest_bank_ms, bank)
        )
        if (memory := result.usage[seat].peak_memory_mb) is not None:
            self.peak_memory_mb = max(self.peak_memory_mb or 0, memory)


@app.command()
def play(
    game: local.GameArgument,
    bots: Annotated[
        list[str],
        typer.Argument(metavar="BOT...", help=f"{local.BOT_HELP} {HUMAN} is you, in the browser."),
    ],
    games: Annotated[int, typer.Option(min=1, help="Seats rotate from game to game.")] = 1,
    jobs: Annotated[int, typer.Option(min=1, max=MAX_PROCESSES, help="Games at once.")] = 1,
    seed: local.SeedOption = None,
    rules: local.RulesOption = None,
    options: local.OptionsOption = None,
    clock: local.ClockOption = local.DEFAULT_CLOCK,
    memory: local.MemoryOption = None,
    replay: Annotated[Path | None, typer.Option(help="Save the one game's replay here.")] = None,
    replays: local.ReplaysOption = None,
    logs: Annotated[bool, typer.Option("--logs", help="Show what the bots printed.")] = False,
    as_json: local.JsonOption = False,
    sandbox: Annotated[
        bool, typer.Option("--sandbox", help="Build and run bots as the site does, in its limits.")
    ] = False,
    data: Annotated[
        Path | None, typer.Option(file_okay=False, help="The first bot's data folder.")
    ] = None,
    browser: Annotated[
        bool, typer.Option(help=f"Open the page of a {HUMAN}'s seat, or only print its address.")
    ] = True,
) -> None:
    terms = local.parse_terms(game, rules, len(bots), options, clock, memory, seed)
    _prepare_for_replays(replay, replays, games)
    contenders = _load(bots, game, sandbox, capped=bool(memory))
    if data:
        contenders[0] = contenders[0]._replace(data=_data_folder(data, jobs > 1 or sandbox))
    shared_wins = get_game(game, rules).ties_win
    tally = Tally([contender.name for contender in contenders], logs, shared_wins)

    def record(number: int, result: Result) -> None:
        tally.add(result, terms.deal(number))
        if replays:
            name = replay_files.file_name(terms, bots, number)
            replay_files.save(replays / name, result.replay)
        elif replay:
            replay_files.save(replay, result.replay)

    def report_one(result: Result) -> None:
        record(0, result)
        tally.report(terms, as_json)

    if any(each.is_human for each in contenders):
        if games > 1 or data:
            raise WrongCall(
                f"A {HUMAN} plays one game, with no data folder: leave out --games and --data."
            )
        from ladder.cli import human_play

        human_play.play(terms, contenders, browser, report_one)
        return
    progress = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=tally.notes,
        transient=True,
        disable=not tally.notes.is_terminal,
    )
    one_game = partial(terms.play, keep_replay=bool(replay or replays))
    todo = (partial(one_game, _rotated(contenders, -n), terms.deal(n)) for n in range(games))
    try:
        with progress, Pool(jobs) as pool:
            results = pool.in_order(todo) if jobs > 1 else (job() for job in todo)
            for number, result in enumerate(progress.track(results, games, description="Playing")):
                record(number, result)
    finally:
        # The games that were finished still count after Ctrl-C.
        if tally.games:
            tally.report(terms, as_json)


def _data_folder(path: Path, clashes: bool) -> Path:
    if clashes:
        raise WrongCall("--data lends the folder itself, so not with --jobs or --sandbox.")
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WrongCall(f"--data cannot make that folder: {error.strerror}.") from None
    return path.resolve()


def _load(bots: list[str], game: str, sandboxed: bool, capped: bool) -> list[local.Contender]:
    build = rehearsal = None
    if sandboxed:
        from ladder.cli.rehearsal import Sandbox

        sandbox = Sandbox(game)
        build, rehearsal = sandbox.build, sandbox.rehearsal
    loaded = {
        # A bot may have that name.
        bot: local.Contender(HUMAN, None, is_human=True)
        if bot == HUMAN and not exists(bot)
        else local.load_contender(bot, build, capped)
        for bot in dict.fromkeys(bots)
    }
    return [loaded[bot]._replace(rehearsal=rehearsal) for bot in bots]


class Tally:
    def __init__(self, names: list[str], show_logs: bool, shared_wins: bool) -> None:
        self.games: list[GameResult] = []
        self.bots = [Extremes(name) for name in names]
        self.notes = local.console(stderr=True)
        self._names = names
        self._show_logs = show_logs
        self._shared_wins = shared_wins
        self._time_ms = [0] * len(names)

    def add(self, result: Result, seed: str) -> None:
        shift = len(self.games)
        for bot, name in enumerate(self._names):
            seat = (bot + shift) % len(self._names)
            fault, log = result.faults[seat], result.logs[seat]
            self._time_ms[bot] += result.time_ms[seat]
            self.bots[bot].add(result, seat)
            who = f"Game {shift + 1} (seed {seed}): {name} in seat {seat}"
            if self._show_logs:
                local.show_log(self.notes, f"{who} printed:", log.splitlines())
            # A bot that fails the same way in every game is explained once.
            if fault and not any(game.faults[bot] == fault.cause for game in self.games):
                local.show_fault(
                    self.notes, f"{who} forfeits", fault, "" if self._show_logs else log
                )
        self.games.append(
            GameResult(
                places=_rotated(result.outcome.places, shift),
                scores=_rotated(result.outcome.scores, shift),
                reason=result.outcome.reason,
                faults=_rotated([fault.cause if fault else None for fault in result.faults], shift),
                decisions=_rotated(result.decisions, shift),
            )
        )

    def report(self, terms: local.Terms, as_json: bool) -> None:
        if as_json:
            report = {"games": self.games, "bots": self.bots, "rules_version": terms.rules_version}
            typer.echo(msgspec.json.encode(report))
        else:
            self._show(terms)

    def _show(self, terms: local.Terms) -> None:
        figures = ("Wins", "Mean place", "Mean score", "ms a move")
        columns = (Column(header, justify="right") for header in figures)
        table = Table(Column("Bot", overflow="fold"), *columns, "Forfeits")
        for bot in range(len(self._names)):
            table.add_row(*self._row(bot))
        out = local.console()
        out.print(table)
        out.print(self._extremes())
        for bot, each in enumerate(self.bots):
            stopped = any(game.faults[bot] == Cause.OVER_LIMIT for game in self.games)
            if (each.peak_memory_mb or 0) > (limit := terms.limits.memory_mb) and not stopped:
                out.print(f"{each.name} held over {limit} MB, for which a hosted bot forfeits.")
        played = f"{len(self.games)} game{'s' * (len(self.games) != 1)}"
        endings = _counted(Counter(game.reason for game in self.games))
        flags = f"--rules {terms.rules_version} --seed {terms.seed}"
        out.print(f"{played} of {terms.game} with {flags}. Ended by: {endings}.")

    def _extremes(self) -> Table:
        figures = ("Slowest move", "Lowest bank", "Peak memory")
        columns = (Column(header, justify="right") for header in figures)
        table = Table(Column("Bot", overflow="fold"), *columns)
        for bot in self.bots:
            memory = "" if bot.peak_memory_mb is None else f"{bot.peak_memory_mb:,} MB"
            table.add_row(
                bot.name, f"{bot.slowest_move_ms:,} ms", f"{bot.lowest_bank_ms:,} ms", memory
            )
        return table

    def _row(self, bot: int) -> list[str]:
        games = self.games
        wins = sum(
            game.places[bot] == winning_place(game.places, self._shared_wins)
            and not game.faults[bot]
            for game in games
        )
        decisions = sum(game.decisions[bot] for game in games)
        return [
            self._names[bot],
            f"{wins} ({wins / len(games):.0%})",
            f"{sum(game.places[bot] for game in games) / len(games):.2f}",
            f"{sum(game.scores[bot] for game in games) / len(games):.1f}",
            f"{self._time_ms[bot] / decisions:.2f}" if decisions else "",
            _counted(Counter(str(game.faults[bot]) for game in games if game.faults[bot])),
        ]


def _rotated(items: list[T], shift: int) -> list[T]:
    shift %= len(items)
    return items[shift:] + items[:shift]


def _counted(counter: Counter[str]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in counter.most_common())


def _prepare_for_replays(replay: Path | None, replays: Path | None, games: int) -> None:
    if replay and replays:
        raise WrongCall("Give --replay FILE or --replays DIR, not both.")
    if replay and games > 1:
        raise WrongCall("--replay holds one game. For several, give --replays DIR.")
    if replay and replay.is_dir():
        raise WrongCall(f"{replay} is a folder. Give --replay FILE, or --replays DIR.")
    if folder := replay.parent if replay else replays:
        replay_files.make_folder(folder)
