"""`ladder versions`: a bot's versions on the site, and which of two is stronger."""

import time
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer
from rich.table import Table
from rich.text import Text

from ladder.cli import own_bot
from ladder.cli.local_play import JsonOption, console, printable

if TYPE_CHECKING:
    from ladder.cli.site import Site

POLL_SECONDS = 2.0
INTERRUPTED = 130

app = typer.Typer(add_completion=False)


@app.command()
def versions(
    bot: own_bot.BotArgument = ".",
    compare: Annotated[
        tuple[int, int] | None,
        typer.Option(metavar="NEW OLD", help="Have the site find out whether NEW is stronger."),
    ] = None,
    elo1: Annotated[int, typer.Option(help="With --compare: a gain that should pass.")] = 20,
    max_games: Annotated[
        int | None, typer.Option(help="With --compare: stop here, even if undecided.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List a bot's versions, or compare two of them on the site."""
    from ladder.cli.site import current_site, route

    site = current_site()
    name = own_bot.find(site, bot)["name"]
    if compare:
        asked = {"new": compare[0], "old": compare[1], "elo1": elo1}
        _compare(
            site, name, asked | ({} if max_games is None else {"max_games": max_games}), as_json
        )
        return
    rows = list(site.each(route("bots", name, "versions")))
    if as_json:
        typer.echo(msgspec.json.encode({"bot": name, "versions": rows}))
    elif rows:
        console().print(_table(name, rows))
    else:
        typer.echo(printable(f"{name} has no versions yet. `ladder submit` uploads one."))


def _table(name: str, rows: list[dict[str, Any]]) -> Table:
    columns = "Version", "Status", "Uploaded", "Language", "Note"
    table = Table(*columns, title=printable(name), title_justify="left", box=None)
    for row in rows:
        status = f"{row['status']}: {row['cause']}" if row["cause"] else row["status"]
        uploaded = f"{datetime.fromisoformat(row['created_at']).astimezone():%d %b %H:%M}"
        cells = str(row["number"]), status, uploaded, row["language"], row.get("note") or ""
        table.add_row(*map(printable, cells))
    return table


def _compare(site: "Site", name: str, asked: dict[str, int], as_json: bool) -> None:
    """The same command follows one that is still running, as after Ctrl-C."""
    from ladder.cli.site import Unreachable, route

    site.user()
    home = route("bots", name, "comparisons")
    running = (row for row in site.get(home)["results"] if not row["finished_at"])
    same = (row for row in running if (row["new"], row["old"]) == (asked["new"], asked["old"]))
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
