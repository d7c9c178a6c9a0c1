"""`ladder replay debug`: give a local bot what one seat of a replay received."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from rich.console import Console

from engines.faults import Cause, Fault
from engines.messages import Decide
from engines.records import Move, counted
from engines.replay import ReplayError
from engines.verify import Question, Rerun
from ladder.cli import local_play as local
from ladder.cli.errors import Refusal, WrongCall
from ladder.cli.replay_verify import require_file
from workers.referee import chosen_move
from workers.seats.base import BotFault, PlatformFault, Seat

# No clock runs, but a seat needs some deadline.
PATIENCE_SECONDS = 7 * 86_400


class Difference(msgspec.Struct):
    decision: int
    line: int
    turn: int
    # Null where the seat forfeited in the replay.
    recorded: Move | None
    chosen: Move | None = None


class Report(msgspec.Struct):
    # How many decisions the bot answered as the replay did.
    agreed: int = 0
    # These five are about the first decision at which it did not, if there is one.
    decision: int | None = None
    line: int | None = None
    turn: int | None = None
    recorded: Move | None = None
    chosen: Move | None = None
    fault: Fault | None = None
    log: str = ""
    # That decision, and with --keep-going each later one.
    differences: list[Difference] = []
    # With --at: the message that the seat was sent there, and the move that it made.
    asked: Decide | None = None
    played: Move | None = None


def debug(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The replay.")],
    bot: Annotated[str, typer.Argument(metavar="BOT", help=local.BOT_HELP)],
    seat: Annotated[int, typer.Option(help="The seat to take, counted from 0.")],
    at: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Look at the seat's Nth decision, and no earlier."),
    ] = None,
    keep_going: Annotated[
        bool, typer.Option("--keep-going", help="Show every move that differs.")
    ] = False,
    as_json: local.JsonOption = False,
) -> None:
    """Feed a bot one seat's input, with no clock, and show the first move that differs."""
    require_file(file)
    try:
        rerun = Rerun(file)
        seats = rerun.header.seats
        if seat not in range(len(seats)):
            names = ", ".join(f"{number} ({info.bot!r})" for number, info in enumerate(seats))
            raise WrongCall(f"There is no seat {seat}. The seats are {names}.")
        if at and at > (last := sum(each.seat == seat for each in Rerun(file).questions())):
            raise WrongCall(f"Seat {seat} has {last} decisions in this replay, not {at}.")
        player = local.load_contender(bot).seat(rerun.header.seed)
        report = _follow(rerun, seat, player, at, keep_going)
    except (ReplayError, PlatformFault) as error:
        raise Refusal(f"{file}: {error}") from None
    if as_json:
        typer.echo(msgspec.json.encode(report))
    else:
        _show(local.console(), report, rerun.match.faults[seat])
    if report.fault or report.differences:
        raise typer.Exit(1)


def _follow(rerun: Rerun, number: int, seat: Seat, at: int | None, keep_going: bool) -> Report:
    report, logged_before = Report(), ""
    with closing(seat):
        try:
            seat.start(rerun.match.start_message(number), PATIENCE_SECONDS)
            for question in (each for each in rerun.questions() if each.seat == number):
                if question.message.id == at:
                    report.asked, report.played = question.message, question.chosen
                    logged_before = seat.log()
                # Earlier ones are put to it too, as a bot may keep count of what it has seen.
                counts = question.message.id >= (at or 0)
                _ask(seat, question, report, counts)
                if counts and not keep_going and (at or report.differences):
                    break
            else:
                seat.end(rerun.match.end_message(number))
        except BotFault as error:
            report.fault = error.fault
    report.log = seat.log().removeprefix(logged_before)
    first = msgspec.structs.asdict(report.differences[0]) if report.differences else {}
    return msgspec.structs.replace(report, **first)


def _ask(seat: Seat, question: Question, report: Report, counts: bool) -> None:
    message = question.message
    answer = Difference(message.id, question.line, message.view.turn, question.chosen)
    try:
        answer.chosen = chosen_move(
            message, seat.decide(message, PATIENCE_SECONDS), PATIENCE_SECONDS
        )
    except BotFault:
        report.differences.append(answer)
        raise
    if counts and answer.chosen == answer.recorded:
        report.agreed += 1
    elif counts:
        report.differences.append(answer)


def _show(out: Console, report: Report, recorded_fault: Cause | None) -> None:
    if asked := report.asked:
        out.print(
            f"At decision {asked.id}, the seat saw: {msgspec.json.encode(asked.view).decode()}"
        )
        out.print("Its moves were:")
        for index, move in enumerate(asked.moves):
            out.print(f"{'>' if move == report.played else ' '}{index:3} {move.text()}")
    local.show_log(out, "The bot printed:", report.log.splitlines())
    for each in report.differences:
        out.print(f"Decision {each.decision} (turn {each.turn}, line {each.line}):")
        was = _described(each.recorded) if each.recorded else f"forfeits: {recorded_fault}"
        out.print(f"  In the replay, the seat {was}")
        if each.chosen:
            out.print(f"  This bot {_described(each.chosen)}")
    if report.fault:
        local.show_fault(out, "  This bot forfeits", report.fault, "")
    elif report.differences:
        out.print(f"Decisions that agree: {report.agreed}. That differ: {len(report.differences)}.")
    elif recorded_fault and not report.agreed:
        out.print(f"This bot starts. In the replay, the seat did not: {recorded_fault}.")
    else:
        out.print(f"The bot makes the same {counted(report.agreed, 'decision')} as the replay.")


def _described(move: Move) -> str:
    return f"{move.text()}: {msgspec.json.encode(move).decode()}"
