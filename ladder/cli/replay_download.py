"""`ladder replay download`: fetch replays from a site, one or thousands."""

import os
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer
from rich.progress import track

from ladder.cli.errors import Refusal, WrongCall
from ladder.cli.local_play import JsonOption, console, printable

if TYPE_CHECKING:
    from ladder.cli.site import Site

PAGE_SIZE = 500
# What the value of each of these filters names.
NAMED = {"bot": "bot", "opponent": "bot", "ladder": "ladder", "tournament": "tournament"}

Values = list[str] | None


def download(
    matches: Annotated[list[int] | None, typer.Argument(metavar="[MATCH]...", min=1)] = None,
    bot: Annotated[Values, typer.Option(help="This bot's matches. Repeated: all sat.")] = None,
    opponent: Annotated[Values, typer.Option(help="The first bot's, against this one.")] = None,
    result: Annotated[Values, typer.Option(help="It won, lost, tied or forfeited.")] = None,
    version: Annotated[Values, typer.Option(help="It played this version.")] = None,
    ladder: Annotated[Values, typer.Option(help="This ladder's matches.")] = None,
    season: Annotated[Values, typer.Option(help="The ladder's, in this season.")] = None,
    tournament: Annotated[Values, typer.Option(help="This tournament's matches.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Only the latest so many.")] = None,
    to: Annotated[Path, typer.Option(metavar="DIR", help="The folder to fill.")] = Path("replays"),
    as_json: JsonOption = False,
) -> None:
    """Download replays. Those already in the folder are kept, so running it again resumes."""
    from ladder.cli.site import current_site

    given = {"bot": bot, "opponent": opponent, "result": result, "version": version}
    given |= {"ladder": ladder, "season": season, "tournament": tournament}
    filters = {
        name: list(filter(None, values)) for name, values in given.items() if values and any(values)
    }
    if bool(matches) == bool(filters):
        raise WrongCall("Give either match numbers, or --bot, --ladder or --tournament.")
    site, folder = current_site(), to.expanduser()
    rows = [_find(site, match) for match in matches or []] or _list_matches(site, filters, limit)
    wanted = [int(row["id"]) for row in rows]
    uncounted = [int(row["id"]) for row in rows if row.get("void") or row.get("replaced")]
    files = {match: folder / f"match-{match}.jsonl.gz" for match in wanted}
    progress = console(stderr=True)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        missing = [match for match, file in files.items() if not file.exists()]
        for match in track(missing, "Replays", console=progress, disable=not progress.is_terminal):
            _save(site, match, files[match])
    except OSError as error:
        raise Refusal(f"Cannot write to {folder}: {error.strerror}.") from None
    kept = len(files) - len(missing)
    if as_json:
        paths = [str(file) for file in files.values()]
        counts = {"downloaded": len(missing), "kept": kept}
        typer.echo(msgspec.json.encode({"files": paths, **counts, "not_counted": uncounted}))
    else:
        place = next(iter(files.values())) if len(files) == 1 else folder
        typer.echo(printable(f"{place}: {len(missing)} downloaded, {kept} already there."))
        if uncounted:
            typer.echo(f"Void or struck, and not counted: {', '.join(map(str, uncounted))}.")


def _find(site: "Site", match: int) -> dict[str, Any]:
    from ladder.cli.site import route

    # One that does not exist is refused when its replay is asked for.
    return site.find(route("matches", match)) or {"id": match}


def _list_matches(
    site: "Site", filters: dict[str, list[str]], limit: int | None
) -> list[dict[str, Any]]:
    from ladder.cli.site import route

    for flag, kind in NAMED.items():
        for name in filters.get(flag, []):
            if site.find(route(f"{kind}s", name)) is None:
                raise Refusal(f"{site.url} has no {kind} called {name!r}.")
    rows = site.each("matches/", status="finished", page_size=PAGE_SIZE, **filters)
    with console(stderr=True).status("Listing the matches"):
        return list(islice((row for row in rows if row["replay"]), limit))


def _save(site: "Site", match: int, file: Path) -> None:
    from ladder.cli.site import route

    try:
        replay = site.fetch(route("matches", match, "replay"))
    except Refusal as refusal:
        raise Refusal(f"Match {match}: {refusal}") from None
    # A file gets its name only when whole, so an interrupted one is fetched again.
    partial = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        partial.write_bytes(replay)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
