"""`ladder versions`: a bot's versions on the site, and which of two is stronger."""

import time
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer
from rich.text import Text

from ladder.cli import own_bot, tables
from ladder.cli.errors import WrongCall
from ladder.cli.local_play import INTERRUPTED, JsonOption, console, printable

if TYPE_CHECKING:
    from ladder.cli.site import Site

POLL_SECONDS = 2.0

app = typer.Typer(add_completion=False)


@app.command()
def versions(
    bot: own_bot.BotArgument = ".",
    compare: Annotated[
        tuple[int, int] | None,
        typer.Option(metavar="NEW OLD", help="Have the site find out whether NEW is stronger."),
    ] = None,
    elo1: Annotated[
        int | None, typer.Option(help="With --compare: a gain that should pass.", show_default="20")
    ] = None,
    max_games: Annotated[
        int | None, typer.Option(help="With --compare: stop here, even if undecided.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    from ladder.cli.site import current_site, route

    given = {"elo1": elo1, "max_games": max_games}
    terms = {name: value for name, value in given.items() if value is not None}
    if terms and not compare:
        raise WrongCall("--elo1 and --max-games go with --compare NEW OLD.")
    site = current_site()
    name = own_bot.find(site, bot)["name"]
    if compare:
        _compare(site, name, {"new": compare[0], "old": compare[1], **terms}, as_json)
        return
    rows = list(site.each(route("bots", name, "versions")))
    if as_json:
        typer.echo(msgspec.json.encode({"bot": name, "versions": rows}))
    elif rows:
        tables.show(name, ["Version", "Status", "Uploaded", "Language", "Note"], map(_cells, rows))
    else:
        typer.echo(printable(f"{name} has no versions yet. `ladder submit` uploads one."))


def _cells(row: dict[str, Any]) -> list[object]:
    status = f"{row['status']}: {row['cause']}" if row["cause"] else row["status"]
    uploaded = tables.moment(row["created_at"])
    return [row["number"], status, uploaded, row["language"], row.get("note") or ""]


def _compare(site: "Site", name: str, asked: dict[str, int], as_json: bool) -> None:
    """The same command follows one that is still running, as after Ctrl-C."""
    from ladder.cli.site import Unreachable, route

    site.user()
    home = route("bots", name, "comparisons")
    running = (row for row in site.get(home)["results"] if not row["finished_at"])
    same = (row for row in running if all(row[term] == value for term, value in asked.items()))
    comparison = next(same, None) or site.post(home, json=asked)
    try:
        with console(stderr=True).status("") as spinner:
            while not comparison["finished_at"]:
                spinner.update(Text(_figures(comparison)))
                time.sleep(POLL_SECONDS)
                with suppress(Unreachable):
                    comparison = site.get(home + route(comparison["id"]))
    except KeyboardInterrupt:
        page = f"{site.url}/{route('bots', name)}"
        typer.echo(f"It goes on. Follow it with the same command, or stop it at {page}", err=True)
        raise typer.Exit(INTERRUPTED) from None
    if as_json:
        typer.echo(msgspec.json.encode(comparison))
        return
    typer.echo(printable(f"{comparison['text']}\n{_figures(comparison)}"))
    if kept := ", ".join(map(str, comparison["forfeited_matches"])):
        counts = "Forfeits: {new_forfeits} by v{new}, {old_forfeits} by v{old}."
        typer.echo(f"{counts.format_map(comparison)} See `ladder logs` of the matches {kept}.")


def _figures(comparison: dict[str, Any]) -> str:
    return "{games} games: {elo:+.0f} Elo (95%: {low:+.0f} to {high:+.0f})".format_map(comparison)
