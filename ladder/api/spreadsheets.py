import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from types import SimpleNamespace
from typing import Any, cast

from django.http import HttpResponse, StreamingHttpResponse

from ladder.api.downloads import attachment

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


CSV = "text/csv; charset=utf-8"
Rows = Iterable[Sequence[object]]


def csv_response(filename: str, header: Sequence[str], rows: Rows) -> HttpResponse:
    """A CSV download in which no text can run as a formula."""
    return HttpResponse(_lines(header, rows), CSV, headers=attachment(filename))


def streamed_csv(filename: str, header: Sequence[str], rows: Rows) -> StreamingHttpResponse:
    """The same, made as it is sent. Without the mark at its start, Excel garbles accents."""
    lines = chain(["\N{BYTE ORDER MARK}"], _lines(header, rows))
    return StreamingHttpResponse(lines, CSV, headers=attachment(filename))


def csv_file(header: Sequence[str], rows: Rows) -> bytes:
    """The same, to go in a zip."""
    return "".join(_lines(header, rows)).encode()


def _lines(header: Sequence[str], rows: Rows) -> Iterator[str]:
    # `writerow` returns what `write` does.
    writer = csv.writer(cast(Any, SimpleNamespace(write=str)))
    return (writer.writerow([_inert(cell) for cell in row]) for row in chain([header], rows))


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
