"""`ladder replay download`: fetch replays from a site, one or thousands."""

import os
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer
from rich.progress import track

from ladder.cli import match_filters
from ladder.cli.errors import Refusal, WrongCall
from ladder.cli.local_play import JsonOption, console, printable

if TYPE_CHECKING:
    from ladder.cli.site import Site

PAGE_SIZE = 500

DEFAULT_FOLDER = Path("replays")


@match_filters.as_flags
def download(
    matches: Annotated[
        list[int] | None,
        typer.Argument(
            metavar="[MATCH]...", min=1, help="Numbers. Without any, the filters choose."
        ),
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Only the latest so many.")] = None,
    to: Annotated[Path, typer.Option(metavar="DIR", help="The folder to fill.")] = DEFAULT_FOLDER,
    as_json: JsonOption = False,
    **flags: Any,
) -> None:
    """Download replays. Those already in the folder are kept, so running it again resumes."""
    from ladder.cli.site import current_site
    from workers.hosting.manifest import MANIFEST

    filters = match_filters.given(flags)
    if bool(matches) == bool(filters):
        raise WrongCall("Give either match numbers, or filters such as --mine, --bot or --ladder.")
    site, folder = current_site(), to.expanduser()
    rows = [_find(site, match) for match in matches or []] or _list_matches(site, filters, limit)
    wanted = [int(row["id"]) for row in rows]
    uncounted = [int(row["id"]) for row in rows if row.get("void") or row.get("replaced")]
    files = {match: folder / f"match-{match}.jsonl.gz" for match in wanted}
    progress = console(stderr=True)
    try:
        is_new = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        if is_new and folder == DEFAULT_FOLDER and Path(MANIFEST).exists():
            (folder / "CACHEDIR.TAG").write_text("This file keeps the folder out of uploads.\n")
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
    site: "Site", filters: match_filters.Query, limit: int | None
) -> list[dict[str, Any]]:
    queries = [{"status": ["finished"]} | query for query in match_filters.queries(site, filters)]
    rows = match_filters.found(site, queries, PAGE_SIZE)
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
