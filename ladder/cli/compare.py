"""`ladder compare`: is the new bot stronger than the old one?"""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from engines import get_game
from ladder.cli import local_play as local
from ladder.cli.errors import Refusal, WrongCall
from ladder.cli.parallel import MAX_PROCESSES, in_order, usable_cores

if TYPE_CHECKING:
    from ladder.cli.comparison import Comparison, PlayedSet

app = typer.Typer(add_completion=False)

INTERRUPTED = 130
# Seconds between lines of progress: on a terminal, and in a log.
LIVE_SECONDS, LOGGED_SECONDS = 0.5, 15


@app.command()
def compare(
    game: local.GameArgument,
    new: Annotated[str, typer.Argument(metavar="NEW", help=local.BOT_HELP)],
    old: Annotated[str, typer.Argument(metavar="OLD", help="It fills all the other seats.")],
    players: Annotated[
        int | None, typer.Option(help="Seats at the table.", show_default="the game's fewest")
    ] = None,
    elo0: Annotated[float, typer.Option(help="A gain that should fail the test.")] = 0,
    elo1: Annotated[float, typer.Option(help="A gain that should pass it.")] = 20,
    alpha: Annotated[float, typer.Option(help="The chance that elo0 passes.")] = 0.05,
    beta: Annotated[float, typer.Option(help="The chance that elo1 fails.")] = 0.05,
    max_games: Annotated[int, typer.Option(help="Stop here, even if undecided.")] = 20_000,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_PROCESSES, help="Games at once.", show_default="all cores"),
    ] = None,
    seed: local.SeedOption = None,
    rules: local.RulesOption = None,
    options: local.OptionsOption = None,
    clock: local.ClockOption = local.DEFAULT_CLOCK,
    memory: local.MemoryOption = local.DEFAULT_MEMORY,
    as_json: local.JsonOption = False,
) -> None:
    """Play NEW against OLD until it is clear whether NEW is stronger."""
    from ladder.cli.comparison import Comparison, play_set
    from ladder.rating.sprt import Sprt

    players = get_game(game).player_counts[0] if players is None else players
    terms = local.parse_terms(game, rules, players, options, clock, memory, seed)
    if max_games < players:
        raise WrongCall(f"--max-games must allow one set, which is {players} games.")
    try:
        comparison = Comparison(Sprt(elo0, elo1, alpha, beta), players)
    except ValueError as error:
        raise WrongCall(str(error)) from None
    job = partial(play_set, terms, local.load_contender(new), local.load_contender(old), players)
    names = {"new": local.printable(new), "old": local.printable(old)}
    exit_code = 0
    try:
        with closing(in_order(job, max_games // players, jobs or usable_cores())) as sets:
            _follow(comparison, sets, names)
    except KeyboardInterrupt:
        exit_code = INTERRUPTED
    summary = comparison.summary() | {"seed": terms.seed, "rules_version": terms.rules_version}
    typer.echo(msgspec.json.encode(summary) if as_json else _in_words(summary, names))
    raise typer.Exit(exit_code)


def _follow(comparison: "Comparison", sets: Iterator["PlayedSet"], names: dict[str, str]) -> None:
    notes = local.console(stderr=True)
    live = notes.is_terminal
    columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=notes, transient=True, disable=not live) as progress:
        task = progress.add_task("Playing the first set")
        shown, explained = monotonic(), set()
        for played in sets:
            for side, seat, fault, log in played.forfeits:
                if (side, fault.cause) not in explained:
                    explained.add((side, fault.cause))
                    heading = f"{names[side]} forfeits in seat {seat} with seed {played.seed}"
                    local.show_fault(notes, heading, fault, log)
            if not comparison.games and (broken := comparison.broken_side(played)):
                raise Refusal(f"{names[broken]} forfeited every game of the first set.")
            comparison.add(played)
            if comparison.verdict != "undecided":
                return
            if monotonic() - shown > (LIVE_SECONDS if live else LOGGED_SECONDS):
                shown, figures = monotonic(), _figures(comparison.summary())
                progress.update(task, description=figures)
                if not live:
                    notes.print(figures)


def _figures(summary: dict[str, Any]) -> str:
    return (
        "{games} games: {elo:+.0f} Elo (95%: {low:+.0f} to {high:+.0f}), "
        "LLR {llr:.2f} ({bounds[0]:.2f} to {bounds[1]:.2f})"
    ).format_map(summary)


def _in_words(summary: dict[str, Any], names: dict[str, str]) -> str:
    lines = [summary["test"].in_words(summary["verdict"], **names), _figures(summary)]
    for side, causes in summary["forfeits"].items():
        lines += [f"Forfeits by {names[side]}: {cause} ({n})" for cause, n in causes.items()]
    lines.append(
        "Tables of {players}, with --rules {rules_version} --seed {seed}.".format_map(summary)
    )
    return "\n".join(lines)
