"""`ladder game`: the games that are installed, and making one more."""

import traceback
from collections import Counter
from typing import Annotated

import typer

from engines import game_ids, get_game, registry
from engines.house import house_bots
from ladder.cli import game_new
from ladder.cli.errors import Refusal

app = typer.Typer(add_completion=False, no_args_is_help=True)

app.command("new")(game_new.new)


@app.command("list")
def list_games() -> None:
    """The games that are installed, and what is wrong with any that is broken."""
    rows = [("Id", "Title", "Players", "Rules", "House bots", "Package")]
    for game in map(get_game, game_ids()):
        players = f"{game.player_counts[0]} to {game.player_counts[-1]}"
        versions, bots = ", ".join(map(str, game.rules_versions)), ", ".join(house_bots(game))
        source = registry.entry_of(game.id).source
        rows.append((game.id, game.title, players, versions, bots, source))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    for broken in registry.broken_games():
        print(broken)


@app.command()
def check(
    game_id: Annotated[str, typer.Argument(metavar="ID", help="The game's id.")],
    timeout: Annotated[
        int, typer.Option(min=0, max=86_400, help="Seconds for a check at one table; 0 for any.")
    ] = 120,
    tracebacks: Annotated[
        bool, typer.Option("--tracebacks", help="Show where each failure came from.")
    ] = False,
) -> None:
    """Run the conformance suite on an installed game, under every version of its rules."""
    from engines import conformance

    broken = [each for each in registry.broken_games() if each.entry.id == game_id]
    # Even if ours has the id and plays on, or the other would seem to pass on its strength.
    if broken:
        if tracebacks and broken[0].error:
            traceback.print_exception(broken[0].error)
        raise Refusal("\n".join(map(str, broken)))
    game, results, version = get_game(game_id), Counter[str](), None
    for verdict in conformance.check(game, timeout):
        if verdict.rules_version != version:
            version = verdict.rules_version
            print(f"{game.title}, version {version} of the rules")
        results[verdict.result] += 1
        result = "FAILED" if verdict.result == "failed" else verdict.result
        print(f"  {result:<12} {verdict.check}", flush=True)
        if verdict.cause:
            print(f"  {'':<12} {verdict.cause}", flush=True)
        if tracebacks and verdict.error:
            traceback.print_exception(verdict.error)
    summary = ", ".join(f"{count} {result}" for result, count in results.items())
    if results["failed"]:
        raise Refusal(f"{game.title} does not conform: {summary}.")
    print(f"{game.title} conforms: {summary}.")
