"""What a site answered, for a terminal."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from rich.table import Table

from ladder.cli.local_play import console, printable


def show(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A column of numbers is set to the right. Nothing is cut short."""
    rows = list(rows)
    table = Table(title=printable(title), title_justify="left", box=None, pad_edge=False)
    for number, column in enumerate(columns):
        figures = all(isinstance(row[number], int | float | None) for row in rows)
        table.add_column(printable(column), justify="right" if figures else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    console().print(table)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.1f}"
    return "-" if value is None else printable(str(value))


def by_place(match: dict[str, Any]) -> list[dict[str, Any]]:
    return sorted(match["seats"], key=lambda seat: seat["place"] or 0)


def result(match: dict[str, Any]) -> str:
    return ", ".join(
        f"{seat['place']}. {seat['bot']} v{seat['version']} ({seat['fault'] or seat['score']})"
        for seat in by_place(match)
    )


def moment(text: str) -> str:
    """In this machine's time zone."""
    return f"{datetime.fromisoformat(text).astimezone():%Y-%m-%d %H:%M}"
