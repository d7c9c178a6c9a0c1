"""`ladder replay verify`: play replays again, and check every line."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

import engines.verify
from engines.replay import ReplayError
from ladder.cli.errors import WrongCall
from ladder.cli.local_play import JsonOption, printable


def verify(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Gzipped or not.")],
    as_json: JsonOption = False,
) -> None:
    """Check that a replay is what its seed and moves give."""
    for file in files:
        require_file(file)
    sound = True
    for file in files:
        report = _report(file)
        sound &= report["valid"]
        if as_json:
            typer.echo(msgspec.json.encode(report))
        else:
            typer.echo(printable(_sentence(report)), err=not report["valid"])
    if not sound:
        raise typer.Exit(1)


def require_file(file: Path) -> None:
    if file.is_dir():
        raise WrongCall(f"{file} is a folder. Name the replays in it.")
    if not file.exists():
        raise WrongCall(f"There is no file {file}.")


def _report(file: Path) -> dict[str, Any]:
    name = printable(str(file))
    try:
        header, outcome, faults, decisions = engines.verify.verify(file)
    except ReplayError as error:
        return {"file": name, "valid": False, "line": error.line, "cause": error.cause}
    return {
        "file": name,
        "valid": True,
        "game": header.game,
        "rules_version": header.rules_version,
        "options": header.options,
        "seed": header.seed,
        "bots": [seat.bot for seat in header.seats],
        **msgspec.structs.asdict(outcome),
        "faults": faults,
        "decisions": decisions,
    }


def _sentence(report: dict[str, Any]) -> str:
    if not report["valid"]:
        return f"ladder: {report['file']}: {ReplayError(report['cause'], report['line'])}"
    ranking = sorted(zip(report["places"], report["bots"], report["scores"], strict=True))
    finish = ", ".join(f"{place}. {bot} ({score})" for place, bot, score in ranking)
    deal = ["--rules", str(report["rules_version"]), f"--seed={report['seed']}"]
    deal += [f"--option={name}={value}" for name, value in report["options"].items()]
    return (
        f"{report['file']}: verified. {report['decisions']} decisions of {report['game']}: {finish}"
        f". Its deal: {shlex.join(deal)}"
    )
