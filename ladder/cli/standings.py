"""`ladder standings`: the table of a ladder or a tournament."""

from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer
from rich.table import Table

from ladder.cli.errors import Refusal, WrongCall
from ladder.cli.local_play import JsonOption, console, printable

if TYPE_CHECKING:
    from ladder.cli.site import Site

COLUMNS = {
    "ladders": ["rank", "bot", "owner", "version", "elo", "games", "fit", "low", "high"],
    "tournaments": ["rank", "bot", "owner", "version", "points", "games", "wins", "status"],
}
TEXT_COLUMNS = {"bot", "owner", "status", "benched"}

app = typer.Typer(add_completion=False)


@app.command()
def standings(
    slug: Annotated[
        str | None, typer.Argument(help="A ladder or a tournament. By default, every ladder.")
    ] = None,
    tournament: Annotated[
        bool, typer.Option("--tournament", help="The tournament, if a ladder has its name too.")
    ] = False,
    season: Annotated[int | None, typer.Option(min=1, help="A ladder's earlier season.")] = None,
    as_json: JsonOption = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the table as CSV.")] = False,
) -> None:
    from ladder.cli.site import current_site, route

    if as_json and as_csv:
        raise WrongCall("Choose --json or --csv, not both.")
    if slug is None and (as_json or as_csv or tournament):
        raise WrongCall("Name the ladder or the tournament.")
    site = current_site()
    if slug is None:
        contests = [("ladders", row["slug"]) for row in site.each("ladders/")]
    else:
        contests = [_find(site, slug.strip(), ["tournaments"] if tournament else list(COLUMNS))]
    query = {"season": season} if season else {}
    for kind, name in contests:
        if season and kind != "ladders":
            raise WrongCall("Only ladders have seasons.")
        if as_csv:
            typer.echo(site.fetch(f"{route(kind, name)}standings.csv", **query), nl=False)
            continue
        rows = list(site.each(route(kind, name, "standings"), **query))
        if as_json:
            typer.echo(msgspec.json.encode({kind.removesuffix("s"): name, "standings": rows}))
        elif rows:
            console().print(_table(name, COLUMNS[kind], rows))
        else:
            typer.echo(printable(f"{name} has no standings yet."))


def _find(site: "Site", slug: str, kinds: list[str]) -> tuple[str, str]:
    from ladder.cli.site import route

    for kind in kinds:
        if found := site.find(route(kind, slug)):
            return kind, found["slug"]
    known = [row["slug"] for kind in kinds for row in site.get(route(kind))["results"]]
    listed = printable(", ".join(known)) or "none"
    raise Refusal(f"{slug!r} is not among the {' and '.join(kinds)} of {site.url}: {listed}.")


def _table(title: str, columns: list[str], rows: list[dict[str, Any]]) -> Table:
    if any(row.get("benched") for row in rows):
        columns = [*columns, "benched"]
    table = Table(title=printable(title), title_justify="left", box=None)
    for column in columns:
        justify: Any = "left" if column in TEXT_COLUMNS else "right"
        table.add_column(column.capitalize(), justify=justify, overflow="fold")
    for row in rows:
        table.add_row(*(_cell(column, row[column]) for column in columns))
    return table


def _cell(column: str, value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}" if column == "points" else f"{value:.0f}"
    return "-" if value is None else printable(str(value))
