"""`ladder play`: matches on this machine, with no server."""

from collections import Counter
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
import typer
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Column, Table

from engines.chance import seed_hash
from engines.faults import Cause
from ladder.cli import local_play as local
from ladder.cli.errors import Refusal, WrongCall
from workers.referee import Result

app = typer.Typer(add_completion=False)

T = TypeVar("T")


class GameResult(msgspec.Struct):
    """The lists are in the order that the bots were given, wherever they sat."""

    places: list[int]
    scores: list[int]
    reason: str
    faults: list[Cause | None]
    decisions: list[int]


@app.command()
def play(
    game: local.GameArgument,
    bots: Annotated[list[str], typer.Argument(metavar="BOT...", help=local.BOT_HELP)],
    games: Annotated[int, typer.Option(min=1, help="Seats rotate from game to game.")] = 1,
    seed: local.SeedOption = None,
    rules: local.RulesOption = None,
    options: local.OptionsOption = None,
    clock: local.ClockOption = local.DEFAULT_CLOCK,
    memory: local.MemoryOption = local.DEFAULT_MEMORY,
    replay: Annotated[Path | None, typer.Option(help="Save the one game's replay here.")] = None,
    replays: Annotated[Path | None, typer.Option(help="Save every replay in this folder.")] = None,
    logs: Annotated[bool, typer.Option("--logs", help="Show what the bots printed.")] = False,
    as_json: local.JsonOption = False,
) -> None:
    """Play games between bots on this machine."""
    terms = local.parse_terms(game, rules, len(bots), options, clock, memory, seed)
    _prepare_for_replays(replay, replays, games)
    loaded = {bot: local.load_contender(bot) for bot in dict.fromkeys(bots)}
    contenders = [loaded[bot] for bot in bots]
    tally = Tally([contender.name for contender in contenders], logs)
    progress = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=tally.notes,
        transient=True,
        disable=not tally.notes.is_terminal,
    )
    try:
        with progress:
            for number in progress.track(range(games), description="Playing"):
                result = terms.play(_rotated(contenders, -number), terms.deal(number))
                tally.add(result, terms.deal(number))
                if replays:
                    _save(replays / f"{_file_stem(terms, bots, number)}.jsonl.gz", result.replay)
                elif replay:
                    _save(replay, result.replay)
    finally:
        # The games that were finished still count after Ctrl-C.
        if tally.games and as_json:
            typer.echo(
                msgspec.json.encode({"games": tally.games, "rules_version": terms.rules_version})
            )
        elif tally.games:
            tally.show(terms)


class Tally:
    def __init__(self, names: list[str], show_logs: bool) -> None:
        self.games: list[GameResult] = []
        self.notes = local.console(stderr=True)
        self._names = names
        self._show_logs = show_logs
        self._time_ms = [0] * len(names)

    def add(self, result: Result, seed: str) -> None:
        shift = len(self.games)
        for bot, name in enumerate(self._names):
            seat = (bot + shift) % len(self._names)
            fault, log = result.faults[seat], result.logs[seat]
            self._time_ms[bot] += result.time_ms[seat]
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

    def show(self, terms: local.Terms) -> None:
        figures = ("Wins", "Mean place", "Mean score", "ms a move")
        columns = (Column(header, justify="right") for header in figures)
        table = Table(Column("Bot", overflow="fold"), *columns, "Forfeits")
        for bot in range(len(self._names)):
            table.add_row(*self._row(bot))
        out = local.console()
        out.print(table)
        played = f"{len(self.games)} game{'s' * (len(self.games) != 1)}"
        endings = _counted(Counter(game.reason for game in self.games))
        flags = f"--rules {terms.rules_version} --seed {terms.seed}"
        out.print(f"{played} of {terms.game} with {flags}. Ended by: {endings}.")

    def _row(self, bot: int) -> list[str]:
        games = self.games
        wins = sum(game.places[bot] == 1 and not game.faults[bot] for game in games)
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


def _file_stem(terms: local.Terms, bots: list[str], number: int) -> str:
    """Only a repeat of the same command overwrites a replay."""
    return f"{terms.game}-{seed_hash(repr((terms, bots)))[:8]}-{number + 1:04}"


def _prepare_for_replays(replay: Path | None, replays: Path | None, games: int) -> None:
    if replay and replays:
        raise WrongCall("Give --replay FILE or --replays DIR, not both.")
    if replay and games > 1:
        raise WrongCall("--replay holds one game. For several, give --replays DIR.")
    if replay and replay.is_dir():
        raise WrongCall(f"{replay} is a folder. Give --replay FILE, or --replays DIR.")
    if folder := replay.parent if replay else replays:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise WrongCall(f"{folder} cannot hold replays: {error.strerror}.") from None


def _save(path: Path, replay: bytes) -> None:
    if not replay:
        raise Refusal("The game was too long for a replay. Give a lower --option round_cap=N.")
    try:
        path.write_bytes(replay)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from None
