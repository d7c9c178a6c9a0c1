"""`ladder replay debug`: give a local bot what one seat of a replay received."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from rich.console import Console

from engines.faults import Cause, Fault
from engines.records import Move
from engines.replay import ReplayError
from engines.verify import Question, Rerun
from ladder.cli import local_play as local
from ladder.cli.errors import Refusal, WrongCall
from ladder.cli.replay_verify import require_file
from workers.referee import chosen_move
from workers.seats.base import BotFault, PlatformFault, Seat

# No clock runs, but a seat needs some deadline.
PATIENCE_SECONDS = 7 * 86_400


class Report(msgspec.Struct):
    # How many decisions the bot answered as the replay did.
    agreed: int = 0
    # The rest is about the decision at which it stopped agreeing, if it did.
    decision: int | None = None
    line: int | None = None
    turn: int | None = None
    # Null where the seat forfeited in the replay.
    recorded: Move | None = None
    chosen: Move | None = None
    fault: Fault | None = None
    log: str = ""


def debug(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The replay.")],
    bot: Annotated[str, typer.Argument(metavar="BOT", help=local.BOT_HELP)],
    seat: Annotated[int, typer.Option(help="The seat to take, counted from 0.")],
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
        report = _follow(rerun, seat, local.load_contender(bot).seat(rerun.header.seed))
    except (ReplayError, PlatformFault) as error:
        raise Refusal(f"{file}: {error}") from None
    if as_json:
        typer.echo(msgspec.json.encode(report))
    else:
        _show(local.console(), report, rerun.match.faults[seat])
    if report.fault or report.chosen:
        raise typer.Exit(1)


def _follow(rerun: Rerun, number: int, seat: Seat) -> Report:
    report = Report()
    with closing(seat):
        try:
            seat.start(rerun.match.start_message(number), PATIENCE_SECONDS)
            questions = (question for question in rerun.questions() if question.seat == number)
            if all(_agrees(seat, question, report) for question in questions):
                seat.end(rerun.match.end_message(number))
                report = Report(report.agreed)
        except BotFault as error:
            report.fault = error.fault
    report.log = seat.log()
    return report


def _agrees(seat: Seat, question: Question, report: Report) -> bool:
    message = question.message
    report.decision, report.line, report.turn = message.id, question.line, message.view.turn
    report.recorded = question.chosen
    move = chosen_move(message, seat.decide(message, PATIENCE_SECONDS), PATIENCE_SECONDS)
    if move != question.chosen:
        report.chosen = move
        return False
    report.agreed += 1
    return True


def _show(out: Console, report: Report, recorded_fault: Cause | None) -> None:
    local.show_log(out, "The bot printed:", report.log.splitlines())
    if report.decision is not None:
        out.print(
            f"Decision {report.decision} (turn {report.turn}, line {report.line}), "
            f"after {report.agreed} that agreed:"
        )
        was = _described(report.recorded) if report.recorded else f"forfeits: {recorded_fault}"
        out.print(f"  In the replay, the seat {was}")
    if report.fault:
        local.show_fault(out, "  This bot forfeits", report.fault, "")
    elif report.chosen:
        out.print(f"  This bot {_described(report.chosen)}")
    elif recorded_fault:
        out.print(f"This bot starts. In the replay, the seat did not: {recorded_fault}.")
    else:
        out.print(f"The bot makes the same {report.agreed} decisions as the replay.")


def _described(move: Move) -> str:
    return f"{move.text()}: {msgspec.json.encode(move).decode()}"
