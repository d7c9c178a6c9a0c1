"""`ladder compare`: is the new bot stronger than the old one?"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer

from ladder.cli import local_play as local
from ladder.cli import replay_files
from ladder.cli.errors import WrongCall
from ladder.cli.parallel import Pool, usable_cores
from ladder.cli.status_line import StatusLine

if TYPE_CHECKING:
    from ladder.cli.comparison import Comparison, PlayedSet

app = typer.Typer(add_completion=False)


@app.command()
def compare(
    game: local.GameArgument,
    new: Annotated[str, typer.Argument(metavar="NEW", help=local.BOT_HELP)],
    old: Annotated[str, typer.Argument(metavar="OLD", help="It fills all the other seats.")],
    players: local.PlayersOption = None,
    elo0: Annotated[float, typer.Option(help="A gain that should fail the test.")] = 0,
    elo1: Annotated[float, typer.Option(help="A gain that should pass it.")] = 20,
    alpha: Annotated[float, typer.Option(help="The chance that elo0 passes.")] = 0.05,
    beta: Annotated[float, typer.Option(help="The chance that elo1 fails.")] = 0.05,
    max_games: Annotated[int, typer.Option(help="Stop here, even if undecided.")] = 20_000,
    jobs: local.JobsOption = None,
    seed: local.SeedOption = None,
    rules: local.RulesOption = None,
    options: local.OptionsOption = None,
    clock: local.ClockOption = local.DEFAULT_CLOCK,
    memory: local.MemoryOption = None,
    replays: local.ReplaysOption = None,
    resume: local.ResumeOption = False,
    as_json: local.JsonOption = False,
) -> None:
    from ladder.cli.comparison import Comparison, SetJob
    from ladder.cli.journal import Journal
    from ladder.rating.sprt import Sprt

    terms = local.parse_terms(game, rules, players, options, clock, memory, seed)
    players = terms.players
    if max_games < players:
        raise WrongCall(f"--max-games must allow one set, which is {players} games.")
    try:
        comparison = Comparison(Sprt(elo0, elo1, alpha, beta), players)
    except ValueError as error:
        raise WrongCall(str(error)) from None
    if replays:
        replay_files.make_folder(replays)
    bots = [local.load_contender(bot, capped=bool(memory)) for bot in (new, old)]
    names = {"new": local.printable(new), "old": local.printable(old)}
    test = {"--elo0": elo0, "--elo1": elo1, "--alpha": alpha, "--beta": beta, "--players": players}
    journal = Journal("compare", terms, bots, test, seed=seed, resume=resume)
    terms = journal.terms
    todo = (
        SetJob(terms, bots[0], bots[1], players, terms.deal(number), bool(replays))
        for number in range(max_games // players)
    )
    exit_code = 0
    try:
        with Pool(jobs or usable_cores()) as pool:
            sets = journal.sets(todo, pool)
            if replays:
                sets = _saved(sets, replays, terms, [new, old])
            _follow(comparison, sets, names)
    except KeyboardInterrupt:
        exit_code = local.INTERRUPTED
        journal.say_how_to_resume()
    if comparison.verdict != "undecided":
        journal.discard()
    summary = comparison.summary() | {"seed": terms.seed, "rules_version": terms.rules_version}
    typer.echo(msgspec.json.encode(summary) if as_json else _in_words(summary, names))
    raise typer.Exit(exit_code)


def _saved(
    sets: Iterator["PlayedSet"], folder: Path, terms: local.Terms, bots: list[str]
) -> Iterator["PlayedSet"]:
    for number, played in enumerate(sets):
        for game, replay in enumerate(played.replays, number * len(played.replays)):
            # `play` seats the same bots otherwise, so its replays must have other names.
            name = replay_files.file_name(terms, ["compare", str(len(played.replays)), *bots], game)
            replay_files.save(folder / name, replay)
        yield played


def _follow(comparison: "Comparison", sets: Iterator["PlayedSet"], names: dict[str, str]) -> None:
    from ladder.cli.comparison import ForfeitNotes

    with StatusLine("Playing the first set") as status:
        forfeits = ForfeitNotes(status.notes, comparison.players)
        for played in sets:
            forfeits.add(played, names)
            comparison.add(played)
            if comparison.verdict != "undecided":
                return
            if status.due():
                status.show(_figures(comparison.summary()))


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
