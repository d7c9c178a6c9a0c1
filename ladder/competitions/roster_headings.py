"""What spreadsheets and course systems call the columns of a roster."""

import re
import unicodedata

from django.core.exceptions import ValidationError

# For each part, groups of spellings with the surest first. Two columns of one group are a tie.
SPELLINGS = {
    "name": [
        "name names fullname studentname studentfullname displayname participantname nom nombre",
        "student students participant member person learner sortablename",
    ],
    "first": ["firstname firstnames first givenname givennames forename fname vorname prenom"],
    "last": ["lastname last surname familyname lname nachname nomdefamille apellido apellidos"],
    "email": [
        "email emails emailaddress emailaddresses emailid mail mailaddress studentemail"
        " studentemailaddress emailadresse courriel correo correoelectronico"
    ],
    "student_id": [
        "studentid studentids studentnumber studentno studentnr studentnum studentidnumber sid"
        " idnumber idno sisuserid sisid orgdefinedid matriculationnumber matrikelnummer"
        " registrationnumber rollnumber rollno universityid",
        "userid uid",
        "id",
    ],
    "team": [
        "team teams teamname group groups groupname gruppe groupe equipe equipo grupo",
        "teamnumber teamno groupnumber groupno",
        "teamid groupid groupcode",
    ],
    "login": ["loginid sisloginid login username"],
}
KNOWN = {
    spelling: (part, rank)
    for part, groups in SPELLINGS.items()
    for rank, group in enumerate(groups)
    for spelling in group.split()
}
# Headings that the teacher made up, such as "Lab group" or "University e-mail".
ENDINGS = {"email": r"email(address)?$", "team": r"(team|group)(s|name|number)?$"}
NOT_THE_STUDENTS = r"parent|guardian|instructor|teacher|tutor|advis|partner|mate|prefer|agegroup"
# Beside these, "ID" is the number that Canvas or Microsoft Forms gave to the row.
OWN_NUMBERING = [{"sisloginid"}, {"student", "section"}, {"completiontime"}]


def key(heading: str) -> str:
    """The heading without case, accents, punctuation or a form's politeness."""
    text = unicodedata.normalize("NFKD", heading.strip()[:100]).casefold()
    text = re.sub(r"\((optional|required|if any)\)|(?<=student)['\u2019]s", "", text)
    text = "".join(filter(str.isalnum, text.replace("#", "number")))
    return re.sub(r"^(what(is|s)|(please)?enter)?your", "", text)


def meaning(heading: str) -> tuple[str, int] | None:
    """The part that a heading names, and its rank: the lower, the surer."""
    spelling = key(heading)
    if spelling in KNOWN:
        return KNOWN[spelling]
    if "@" not in heading and not re.search(NOT_THE_STUDENTS, spelling):
        for part, ending in ENDINGS.items():
            if re.search(ending, spelling):
                return part, len(SPELLINGS[part])
    return None


def score(cells: list[str]) -> int:
    """How many parts a row names, or 0 if it cannot be the header."""
    parts = {found[0] for cell in set(cells) if (found := meaning(cell))}
    has_address = any(re.fullmatch(r"[^\s@]+@[^\s@]+", cell.strip()) for cell in cells)
    return len(parts) if parts & {"email", "student_id", "login"} and not has_address else 0


def choose(line: int, header: list[str], rows: list[list[str]]) -> dict[str, list[int]]:
    """For each field of a person, the columns to read it from."""
    filled = {i for row in rows for i, cell in enumerate(row) if cell.strip()}
    addresses = {i for row in rows for i, cell in enumerate(row) if "@" in cell}
    keys = {key(heading) for heading in header}
    own_numbering = any(signs <= keys for signs in OWN_NUMBERING)
    candidates: dict[str, dict[int, list[int]]] = {}
    for i, heading in enumerate(header):
        if not (found := meaning(heading)) or (own_numbering and key(heading) == "id"):
            continue
        # Canvas exports no email, but at many schools the login is one.
        if found[0] != "login" or i in addresses:
            candidates.setdefault(found[0], {}).setdefault(found[1], []).append(i)
    if "email" in candidates:
        candidates.pop("login", None)

    best: dict[str, list[int]] = {}
    for part, ranks in candidates.items():
        surest = ranks[min(ranks)]
        best[part] = [i for i in surest if i in filled] or surest[:1]
        if len(best[part]) > 1:
            names = " and ".join(f'"{header[i][:60]}" (column {i + 1})' for i in best[part][:5])
            fix = "could be the same thing. Keep one, and delete or rename the rest."
            raise ValidationError([f"Line {line}: {names} {fix}"])

    name, first, last = (best.get(part, []) for part in ("name", "first", "last"))
    # Beside only one half, a plain "Name" is the other half.
    if name and not (first and last) and key(header[name[0]]) not in ("name", "nom", "nombre"):
        first = last = []
    fields = {
        "name": (first or name) + (last or name) if first or last else name,
        "email": best.get("email") or best.get("login"),
        "student_id": best.get("student_id"),
        "team": best.get("team"),
    }
    return {field: columns for field, columns in fields.items() if columns}
