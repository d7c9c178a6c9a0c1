"""`ladder replay export`: replays as training data."""

import gzip
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import msgspec
import typer
from rich.progress import track

from engines import SetupError
from engines.records import counted
from engines.replay import ReplayError
from ladder.cli.errors import Refusal, WrongCall
from ladder.cli.local_play import JsonOption, console, printable
from ladder.cli.replay_verify import require_file
from ladder.sdk.exports import Arrays, CannotExport, JsonLines
from ladder.sdk.training import read_record

LINES = (".jsonl", ".jsonl.gz")


def export(
    sources: Annotated[
        list[Path], typer.Argument(metavar="REPLAY...", help="Files, or folders of them.")
    ],
    to: Annotated[Path, typer.Option(metavar="FILE", help="A .jsonl, .jsonl.gz or .npz.")],
    bot: Annotated[str | None, typer.Option(help="Only the decisions of this bot.")] = None,
    encoded: Annotated[
        bool, typer.Option("--encoded", help="Add observations and action ids to JSON Lines.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Turn replays into training data: each decision, with its match's outcome."""
    to = to.expanduser()
    if not (name := to.name.lower()).endswith((*LINES, ".npz")):
        raise WrongCall(f"The name {to} must end in .jsonl, .jsonl.gz or .npz, for its format.")
    try:
        files = _replays_in(sources)
        if to.resolve() in map(Path.resolve, files):
            raise WrongCall(f"{to} is among the replays to read. Export to another place.")
        with TemporaryDirectory(prefix=".export", dir=to.parent) as scratch:
            # It takes its place only when whole, so a failure leaves an earlier export as it was.
            partial = Path(scratch, to.name)
            opener: Any = gzip.open if name.endswith(".gz") else open
            with opener(partial, "wb") as file:
                writer = Arrays(file) if name.endswith(".npz") else JsonLines(file, encoded)
                decisions = _write(writer, files, bot)
            partial.replace(to)
    except OSError as error:
        raise Refusal(f"Cannot export to {to}: {error.strerror}.") from None
    if as_json:
        report = {"file": printable(str(to)), "replays": len(files), "decisions": decisions}
        typer.echo(msgspec.json.encode(report))
    else:
        amount = f"{counted(decisions, 'decision')} from {counted(len(files), 'replay')}"
        typer.echo(printable(f"{to}: {amount}."))


def _replays_in(sources: list[Path]) -> list[Path]:
    """Each once, however often it is named."""
    files = []
    for source in map(Path.expanduser, sources):
        if not source.is_dir():
            require_file(source)
            files.append(source)
            continue
        # macOS leaves a hidden `._` twin beside each file that it copies.
        shown = sorted(path for path in source.glob("*") if not path.name.startswith("."))
        if not (found := [path for path in shown if path.name.lower().endswith(LINES)]):
            raise WrongCall(f"{source} holds no .jsonl.gz or .jsonl file.")
        files += found
    return list({file.resolve(): file for file in files}.values())


def _write(writer: Arrays | JsonLines, files: list[Path], bot: str | None) -> int:
    decisions, names, progress = 0, set[str](), console(stderr=True)
    for file in track(files, "Replays", console=progress, disable=not progress.is_terminal):
        try:
            record = read_record(file, bot)
            writer.add(record)
        except (ReplayError, SetupError, CannotExport) as error:
            raise Refusal(printable(f"{file}: {error}")) from None
        decisions += len(record.examples)
        names.update(seat.bot for seat in record.header.seats)
    if not decisions:
        whose = "" if bot is None else f" of {bot!r}"
        bots = ", ".join(map(repr, sorted(names)[:20]))
        raise Refusal(f"The replays hold no decision{whose}. Their bots include {bots}.")
    writer.finish()
    return decisions
