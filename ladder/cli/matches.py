"""`ladder matches`: a list of the site's matches, a summary of a bot's, or one match."""

import re
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer

from ladder.cli import match_filters, own_bot, tables
from ladder.cli.errors import WrongCall
from ladder.cli.local_play import JsonOption, printable

if TYPE_CHECKING:
    from ladder.cli.site import Site

MOST_LISTED = 100_000
TALLY = ["played", "won", "tied", "lost", "forfeited", "score"]
# Of a summary: each table's title and columns.
SUMMARY = {
    "by_opponent": ("By opponent", ["opponent", "version", "ahead", "level", "behind", "margin"]),
    "by_seat": ("By seat", ["players", "seat", *TALLY]),
    "by_version": ("By version", ["version", *TALLY]),
    "points": (
        "Points a match, over {matches_with_points} of them",
        ["cause", "own", "rivals", "difference"],
    ),
}

app = typer.Typer(add_completion=False)


@app.command()
@match_filters.as_flags
def matches(
    subject: Annotated[
        str, typer.Argument(metavar="MATCH|BOT", help="A match's number; a bot's name or folder.")
    ] = "",
    summary: Annotated[
        bool, typer.Option("--summary", help="Results by opponent, seat and version, and points.")
    ] = False,
    limit: Annotated[int, typer.Option(min=1, max=MOST_LISTED, help="List so many.")] = 20,
    as_json: JsonOption = False,
    **flags: Any,
) -> None:
    from ladder.cli.site import current_site, route

    site, asked = current_site(), match_filters.given(flags)
    if number := re.fullmatch(r"#?([0-9]{1,18})", subject.strip()):
        if asked or summary:
            raise WrongCall("Give either a match's number, or filters and --summary.")
        match = site.get(route("matches", number[1]))
        typer.echo(msgspec.json.encode(match)) if as_json else _show_match(site, match)
        return
    if subject:
        asked["bot"] = [own_bot.find(site, subject)["name"], *asked.get("bot", [])]
    queries = match_filters.queries(site, asked, needs_a_bot=summary)
    if summary:
        _summarise(site, queries, as_json)
        return
    rows = list(islice(match_filters.found(site, queries, limit + 1), limit + 1))
    rows, more = rows[:limit], len(rows) > limit
    if as_json:
        typer.echo(msgspec.json.encode({"matches": rows, "more": more}))
    elif rows:
        typer.echo(printable("\n".join(map(_line, rows))))
        older = "There are older ones: raise --limit. " if more else ""
        typer.echo(f"{older}`ladder matches {rows[0]['id']}` shows one.")
    else:
        typer.echo("No match fits.")


def _line(match: dict[str, Any]) -> str:
    if match["status"] == "finished":
        result = tables.result(match)
    else:
        result = f"{match['status']}: {', '.join(seat['bot'] for seat in match['seats'])}"
    when = tables.moment(match["finished_at"] or match["created_at"])
    return f"{match['id']:>6}  {when}  {_played_for(match)}  {result}"


def _played_for(match: dict[str, Any]) -> str:
    contest = match["ladder"] or match["tournament"] or match.get("milestone") or ""
    mark = " (void)" if match.get("void") else " (struck)" if match.get("replaced") else ""
    return f"{match['purpose']} {contest}".strip() + mark


def _show_match(site: "Site", match: dict[str, Any]) -> None:
    number, seats = match["id"], tables.by_place(match)
    state = (match.get("progress") or {}).get("text") or match["reason"]
    heading = f"Match {number}: {match['game']}, {_played_for(match)}, {match['status']}"
    typer.echo(printable(f"{heading} ({state})\n{site.url}/matches/{number}/") + "\n")
    columns = ["place", "bot", "version", "seat", "score", "fault"]
    tables.show("", [*map(str.capitalize, columns)], ([s[c] for c in columns] for s in seats))
    if points := match.get("points"):
        rows = [[row["cause"], *(row["points"][s["seat"]] for s in seats)] for row in points]
        heads = ("{bot}\nv{version}, seat {seat}".format_map(seat) for seat in seats)
        typer.echo()
        tables.show(
            "",
            ["Points by cause", *heads],
            [*rows, ["Score", *(seat["score"] for seat in seats)]],
        )
    elif match["withheld"]:
        typer.echo("\nOther matches share its deal, so the rest is withheld until they have ended.")
    if any(seat["fault"] for seat in seats):
        typer.echo(f"\n`ladder logs {number}` tells a bot's owner why it forfeited.")


def _summarise(site: "Site", queries: list[match_filters.Query], as_json: bool) -> None:
    summaries = [
        {"bot": query["bot"][0], **site.get("matches/summary/", **query)} for query in queries
    ]
    for summary in summaries:
        match_filters.warn(summary)
    if as_json:
        typer.echo(msgspec.json.encode({"summaries": summaries}))
        return
    for summary in summaries:
        heading = "{bot}: its latest matches that fit and count: {matches}, of {window} at most."
        typer.echo(printable(heading.format_map(summary)) + "\n")
        for key, (title, columns) in SUMMARY.items():
            if summary[key]:
                rows = ([row[column] for column in columns] for row in summary[key])
                tables.show(title.format_map(summary), [*map(str.capitalize, columns)], rows)
                typer.echo()
