"""From an uploaded file to its header and its rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from bs4.dammit import UnicodeDammit
from django.core.exceptions import ValidationError

from ladder.competitions import roster_headings

# Zip (.xlsx, .ods, .numbers), .xls, PDF and TextEdit's rich text.
DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf")
ENCODINGS = {"utf-8", "utf-16le", "utf-16be", "windows-1252"}
SAVE = 'Open it in a spreadsheet and save it as CSV ("CSV UTF-8" in Excel).'
# The header is looked for once for each delimiter, so only near the top.
TOP_ROWS = 50
TOP_CHARACTERS = 100_000
NO_HEADER = (
    "No header names an email or a student id column. Put a row such as "
    '"name,email,student id,team" above the people.'
)


class Row(NamedTuple):
    line: int
    cells: list[str]


def split(data: bytes, most_rows: int) -> tuple[Row, list[Row], str]:
    """The header, the first non-empty rows of the file, and the delimiter."""
    text = _text(data)
    delimiters = ",;\t|"
    if hint := re.match(r'"?sep=([^\r\n"])"?[,;\t ]*(?=[\r\n])', text, re.IGNORECASE):
        # A hint can outlive the delimiter that it names, so it only goes first.
        text, delimiters = text[hint.end() :], hint[1] + delimiters
    best, header, delimiter = 0, Row(0, []), delimiters[0]
    for candidate in delimiters:
        # Quotes look broken under the wrong delimiter. Under the right one they are met again.
        with suppress(ValidationError):
            for row in islice(_rows(text[:TOP_CHARACTERS], candidate), TOP_ROWS):
                if (score := roster_headings.score(row.cells)) > best:
                    best, header, delimiter = score, row, candidate
    rows = list(islice(_rows(text, delimiter), most_rows))
    if not rows:
        raise ValidationError(["The file is empty. Export the roster again."])
    if not best:
        raise ValidationError([NO_HEADER])
    return header, rows, delimiter


def _text(data: bytes) -> str:
    if not data:
        return ""
    if data.startswith(DOCUMENTS):
        raise ValidationError([f"This is a workbook or a document, not a CSV file. {SAVE}"])
    # A byte order mark, then this order: statistical detectors promise nothing for short files.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if text and (
        decoded.original_encoding not in ENCODINGS or decoded.contains_replacement_characters
    ):
        raise ValidationError([f"The file is not UTF-8, UTF-16 or Windows-1252 text. {SAVE}"])
    if "\0" in text:
        raise ValidationError([f"The file holds NUL bytes, so it is not plain text. {SAVE}"])
    return text


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    # The extra line makes a quote left open on the last line span lines like any other.
    lines = [*io.StringIO(text, newline=""), "\n"]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    done = 0
    try:
        for cells in reader:
            # A space after a closing quote is harmless, but a stray quote swallows people.
            if reader.line_num > done + 1:
                spanned = lines[done : reader.line_num]
                next(csv.reader(spanned, delimiter=delimiter, skipinitialspace=True, strict=True))
            if "".join(cells).strip():
                yield Row(done + 1, cells)
            done = reader.line_num
    except csv.Error:
        fault = 'a quote (") is not closed, or a cell is far too long'
        raise ValidationError([f"Line {done + 1}: {fault}. Close or remove it."]) from None
