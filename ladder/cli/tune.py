"""`ladder tune`: which values of its parameters make a bot strongest?"""

from collections.abc import Iterator
from math import ceil
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer

from engines.messages import Params
from ladder.cli import local_play as local
from ladder.cli.errors import WrongCall
from ladder.cli.parallel import Pool, usable_cores
from ladder.cli.status_line import StatusLine
from ladder.cli.tune_space import parse_space, require_optuna
from workers.hosting.errors import BadBot
from workers.hosting.params import as_toml, as_words

if TYPE_CHECKING:
    from ladder.cli.tune_stages import Candidate, Confirmation

app = typer.Typer(add_completion=False)

MAX_TRIALS, MAX_GAMES, MAX_CONFIRMING_GAMES = 2_000, 10_000, 100_000
# With fewer, the interval would not keep its 95%.
MIN_CONFIRMING_GAMES = 100
SHOWN = 5
VERDICTS = {
    "stronger": "is stronger than the defaults",
    "weaker": "is weaker than the defaults",
    "unclear": "is not clearly stronger than the defaults",
}


@app.command()
def tune(
    game: local.GameArgument,
    bot: Annotated[
        str, typer.Argument(metavar="BOT", help="The path of a bot whose bot.toml has parameters.")
    ],
    ranges: Annotated[
        list[str],
        typer.Argument(metavar="NAME=RANGE...", help="As in depth=1..6, risk=0..0.5 or style=a,b."),
    ],
    opponent: Annotated[
        str | None,
        typer.Option(metavar="BOT", help="It fills the other seats.", show_default="BOT itself"),
    ] = None,
    trials: Annotated[int, typer.Option(min=2, max=MAX_TRIALS, help="Values to try.")] = 40,
    games: Annotated[int, typer.Option(min=1, max=MAX_GAMES, help="Games for each trial.")] = 60,
    confirm: Annotated[
        int,
        typer.Option(
            min=MIN_CONFIRMING_GAMES,
            max=MAX_CONFIRMING_GAMES,
            help="Games of the winner against the defaults.",
        ),
    ] = 600,
    players: local.PlayersOption = None,
    jobs: local.JobsOption = None,
    seed: local.SeedOption = None,
    rules: local.RulesOption = None,
    options: local.OptionsOption = None,
    clock: local.ClockOption = local.DEFAULT_CLOCK,
    memory: local.MemoryOption = None,
    resume: local.ResumeOption = False,
    as_json: local.JsonOption = False,
) -> None:
    from ladder.cli.comparison import ForfeitNotes, PlayedSet, SetJob
    from ladder.cli.journal import Journal
    from ladder.cli.tune_stages import Budget, Tuning

    terms = local.parse_terms(game, rules, players, options, clock, memory, seed)
    players = terms.players
    tuned = local.load_contender(bot, capped=bool(memory))
    if tuned.program is None:
        raise WrongCall(f"The house bot {bot} has no parameters to tune.")
    try:
        space = parse_space(tuned.params, ranges)
    except BadBot as error:
        raise WrongCall(local.printable(f"{bot}: {error}")) from None
    rival = tuned if opponent is None else local.load_contender(opponent, capped=bool(memory))
    require_optuna()
    budget = Budget(trials, ceil(games / players), ceil(confirm / players))
    settings = {
        "the ranges": repr(space),
        "--opponent": str(rival.path.resolve()) if rival.path else rival.name,
        "--players": players,
        **dict(zip(("--trials", "--games", "--confirm"), budget, strict=True)),
    }
    journal = Journal("tune", terms, [tuned, rival], settings, seed=seed, resume=resume)
    terms, status, played_games = journal.terms, StatusLine("Checking the bots"), 0
    pool, forfeits = Pool(jobs or usable_cores()), ForfeitNotes(status.notes, players)

    def play(todo: list[SetJob]) -> Iterator[PlayedSet]:
        nonlocal played_games
        for job, played in zip(todo, journal.sets(todo, pool), strict=True):
            forfeits.add(played, {"new": job.new.name, "old": job.old.name})
            played_games += players
            if status.due():
                status.show(f"{played_games:,} games. {tuning.stage}{_leader(tuning.ranking)}.")
            yield played

    tuning = Tuning(terms, tuned, rival, players, play)
    try:
        with status, pool:
            winner, confirmation = tuning.run(space, budget)
    except KeyboardInterrupt:
        status.notes.print(f"{played_games:,} games. {tuning.stage}{_leader(tuning.ranking)}.")
        journal.say_how_to_resume()
        raise typer.Exit(local.INTERRUPTED) from None
    if as_json:
        run = {"games": played_games, "seed": terms.seed, "rules_version": terms.rules_version}
        summary = _summary(tuned, tuning.ranking, winner, confirmation)
        typer.echo(msgspec.json.encode(summary | run | {"players": players}))
    else:
        typer.echo(
            f"{played_games:,} games at tables of {players}, "
            f"with --rules {terms.rules_version} --seed {terms.seed}."
        )
        typer.echo("\n".join(_search_in_words(tuning.ranking, rival)))
        typer.echo("\n".join(_winner_in_words(tuned, winner, confirmation)))
    journal.discard()


def _leader(ranking: list["Candidate"]) -> str:
    return f"; the search's best is {as_words(ranking[0].params)}" if ranking else ""


def _summary(
    bot: local.Contender, ranking: list["Candidate"], winner: Params, found: "Confirmation | None"
) -> dict[str, Any]:
    return {
        "verdict": found.verdict if found else "unchanged",
        "winner": winner,
        "params": bot.params | winner,
        "confirmation": found
        and {**found.gain._asdict(), "games": found.games, "forfeits": found.forfeits},
        "trials": [{"params": each.params, "score": each.search_score} for each in ranking],
    }


def _search_in_words(ranking: list["Candidate"], rival: local.Contender) -> Iterator[str]:
    yield f"The best of {len(ranking)} tried against {rival.name}, before the play-off:"
    for each in ranking[:SHOWN]:
        yield f"  {each.search_score:6.1%}  {as_words(each.params)}"
    if ranking[0].search_score == ranking[-1].search_score:
        yield "All scored the same. Does the bot read its `params`, and is the opponent its match?"


def _winner_in_words(
    bot: local.Contender, winner: Params, found: "Confirmation | None"
) -> Iterator[str]:
    if found is None:
        yield f"\nThe defaults won: {as_words(winner)}. There is nothing to change."
        return
    elo, low, high, *_ = found.gain
    yield f"\nThe winner, {as_words(winner)}, {VERDICTS[found.verdict]}."
    yield f"{found.games:,} fresh games: {elo:+.0f} Elo (95%: {low:+.0f} to {high:+.0f})"
    yield from (f"Forfeits by the winner: {cause} ({n})" for cause, n in found.forfeits.items())
    advice = "Put" if found.verdict == "stronger" else "To use it all the same, put"
    yield f"\n{advice} this in bot.toml:\n\n{as_toml(bot.params | winner)}"
