"""Read a class roster from a CSV file, as spreadsheets and course systems export it."""

import re
import unicodedata
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from ladder.api.limits import MB, ROSTER_MB
from ladder.competitions import roster_headings, roster_rows
from ladder.competitions.models import LONGEST_TEAM_NAME, MOST_MEMBERS
from ladder.competitions.roster_rows import Row

# Leaves room for duplicates and for rows that are not people.
MOST_ROWS = 4 * MOST_MEMBERS
MOST_MESSAGES = 20
LONGEST = {"name": 200, "email": 254, "student_id": 60, "team": LONGEST_TEAM_NAME}
# Phones curl the apostrophe that keyboards leave straight.
SAME_TEAM = str.maketrans("\u2019", "'", " ")
NOTHING = {"-", "--", "\u2013", "\u2014", "n/a", "#n/a", "no group", "no groups", "no team"}
PLACEHOLDERS = {"none", "null", "na", "nan", "tbd", "tba", "unknown", "?", "0"}
NOT_A_PERSON = re.compile(
    r"((grand |sub)?totals?|count|sum|average|mean|number of)"
    r"( (students|people|rows|records|participants))?[\W\d]*(students|people|rows|records)?"
    r"|points possible|test student|student, test|(generated|exported|printed)\b.*",
    re.IGNORECASE,
)


class Person(NamedTuple):
    line: int
    name: str
    email: str
    student_id: str
    team: str


class Sheet(NamedTuple):
    people: list[Person]
    columns: dict[str, str]
    skipped: list[str]


class _Skip(Exception):
    """The row is not a person."""


class _Fault(Exception):
    """The row needs correcting."""


def read(data: bytes) -> Sheet:
    """The people in the file. Raises ValidationError, with a sentence for each fault."""
    if len(data) > ROSTER_MB * MB:
        raise ValidationError([f"The file is over {ROSTER_MB} MB. Delete the unneeded columns."])
    top, rows, delimiter = roster_rows.split(data, MOST_ROWS + 1)
    if len(rows) > MOST_ROWS:
        raise ValidationError([f"The file has too many rows. List at most {MOST_MEMBERS} people."])
    header = [_clean(cell) for cell in top.cells]
    below = [row for row in rows if row.line > top.line]
    columns = roster_headings.choose(top.line, header, [row.cells for row in below])
    if not columns.keys() & {"email", "student_id"}:
        raise ValidationError([f"Line {top.line}: {roster_rows.NO_HEADER}"])
    # Some programs end every row but the header with a delimiter.
    width = max(len(header), min((len(r.cells) for r in below if len(r.cells) > 1), default=0))

    people: list[Person] = []
    skipped: list[str] = []
    faults: list[str] = []
    seen: dict[tuple[str, str], Person] = {}
    teams: dict[str, str] = {}
    for row in rows:
        try:
            if row.line < top.line:
                _check_title(row, columns)
            elif row.line > top.line:
                values = _values(row, columns, delimiter)
                _check_is_person(row, values, header, columns)
                person = _person(row.line, values)
                _check_width(row, person, len(header), width, delimiter)
                _check_one_team(person, header, columns)
                team = teams.setdefault(person.team.casefold().translate(SAME_TEAM), person.team)
                people.append(_once(person._replace(team=team), seen))
        except _Skip as reason:
            skipped.append(f"Line {row.line} was left out: {reason}.")
        except _Fault as fault:
            faults.append(f"Line {row.line}: {fault}")
        if len(people) > MOST_MEMBERS:
            raise ValidationError([f"The file is too long. List at most {MOST_MEMBERS} people."])
        if len(faults) == MOST_MESSAGES:
            break
    if not people and not faults:
        faults = [f"Line {top.line}: nobody follows the header. Add people with an email or an id."]
    if faults:
        raise ValidationError(faults)
    headings = {field: " + ".join(header[i] for i in at) for field, at in columns.items()}
    return Sheet(people, headings, skipped)


def _clean(cell: str) -> str:
    visible = "".join(c for c in cell if c.isprintable() or c.isspace())
    # Cut well past every limit, because normalising a run of accents is quadratic.
    text = unicodedata.normalize("NFC", " ".join(visible.split())[:1000])
    return text[2:-1].strip() if re.fullmatch(r'="[^"]*"', text) else text


def _shown(value: str) -> str:
    return f'"{value}"' if len(value) <= 70 else f'"{value[:67]}..."'


def _values(row: Row, columns: dict[str, list[int]], delimiter: str) -> dict[str, str]:
    values = dict.fromkeys(LONGEST, "")
    for field, at in columns.items():
        raw = " ".join(row.cells[i] for i in at if i < len(row.cells)).strip()
        value = _clean(raw)
        if raw.count(delimiter) > 1 and ("\n" in raw or "\r" in raw):
            raise _Fault(f"quotes join several rows into {_shown(value)}. Remove the quotes.")
        # A person may be called Na, and a team None.
        blank = NOTHING | PLACEHOLDERS if field in ("email", "student_id") else NOTHING
        values[field] = "" if value.casefold() in blank else value
    return values


def _check_title(row: Row, columns: dict[str, list[int]]) -> None:
    """Sorting a whole sheet moves its header down among the people."""
    cells = [_clean(cell) for cell in row.cells]
    field, shape = ("email", r"[^\s@]+@\S+") if "email" in columns else ("student_id", r"\w?\d{5,}")
    value = "".join(cells[i] for i in columns[field] if i < len(cells))
    if re.fullmatch(shape, value) and not cells[0].endswith(":"):
        raise _Fault(f"{_shown(value)} is above the header. Move the row below it, or delete it.")


def _check_is_person(
    row: Row, values: dict[str, str], header: list[str], columns: dict[str, list[int]]
) -> None:
    key = roster_headings.key
    filled = [cell for cell in row.cells if cell.strip()]
    label = _clean(filled[0])
    if "@" in values["email"] and not NOT_A_PERSON.fullmatch(values["email"]):
        return
    if any(key(values[field]) in roster_headings.KNOWN for field in ("email", "student_id")):
        if all(key(values[f]) == key(" ".join(header[i] for i in at)) for f, at in columns.items()):
            raise _Skip("it repeats the header")
        raise _Fault(f"{_shown(label)} starts a different header. Keep one table in the file.")
    is_note = len(filled) == 1 and "@" not in label and re.search(r"[^\W\d]{3}\W? | \D{3}", label)
    if is_note and not values["name"]:
        raise _Skip(f"{_shown(label)} is a note")
    if NOT_A_PERSON.fullmatch(label) or NOT_A_PERSON.fullmatch(values["name"]):
        raise _Skip(f"{_shown(values['name'] or label)} is not a person")
    if not values["email"] and not values["student_id"].strip("#'"):
        raise _Skip(f"{_shown(values['name'] or label)} has no email or student id")


def _check_width(row: Row, person: Person, headed: int, width: int, delimiter: str) -> None:
    extra = _clean(" ".join(row.cells[headed:]))
    # A valid email in its place shows that the cells have not shifted.
    if extra or (len(row.cells) > width and not person.email):
        raise _Fault(
            f"{_shown(_clean(delimiter.join(row.cells)))} has more cells than the header. "
            "Quote any value that holds the separator, or give every column a heading."
        )


def _check_one_team(person: Person, header: list[str], columns: dict[str, list[int]]) -> None:
    # Moodle lists all of a person's groups in one cell.
    if "," in person.team and roster_headings.key(header[columns["team"][0]]).endswith("groups"):
        raise _Fault(
            f"{_shown(person.team)} looks like several groups. "
            'Keep one, or head the column "team" if this is one name.'
        )


def _person(line: int, values: dict[str, str]) -> Person:
    name, address = values["name"], values["email"].rstrip(",; ")
    if named := re.fullmatch(r"([^<>@]*)<([^<>]+)>", address):
        name, address = name or named[1].strip('" '), named[2].strip()
    email = address.lower().removeprefix("mailto:")
    try:
        if values["email"]:
            validate_email(email)
    except ValidationError:
        raise _Fault(
            f"{_shown(values['email'])} is not an email address. "
            "Write one address, and check that the row's cells match the header."
        ) from None
    team = re.sub(r"^(\d+)[.,]00?$", r"\1", values["team"])
    person = Person(line, name, email, _student_id(values["student_id"]), team)
    for field, most in LONGEST.items():
        if len(value := getattr(person, field)) > most:
            what = field.replace("_", " ")
            raise _Fault(f"the {what} {_shown(value)} is over {most} characters. Shorten it.")
    return person


def _student_id(cell: str) -> str:
    if re.fullmatch(r"\d([.,]\d+E\+?|E\+)\d+|##+|#[A-Z/0]+[!?]", cell, re.IGNORECASE):
        raise _Fault(
            f"the student id {_shown(cell)} has lost digits in a spreadsheet. "
            "Format the column as text and enter the ids again."
        )
    value = cell.lstrip("#' ")
    if number := re.fullmatch(r"(\d+)[.,]00?|(\d{1,3}(?:,\d{3})+)(?:\.00?)?", value):
        return number[1] or number[2].replace(",", "")
    return value


def _once(person: Person, seen: dict[tuple[str, str], Person]) -> Person:
    for what, value in (("email", person.email), ("student id", person.student_id)):
        earlier = seen.setdefault((what, value.casefold()), person) if value else person
        if earlier[1:] != person[1:]:
            raise _Fault(
                f"the {what} {_shown(value)} is also on line {earlier.line}, with other details. "
                "Correct or delete one of the rows."
            )
        if earlier is not person:
            raise _Skip(f"it repeats line {earlier.line}")
    return person
