import pytest
from django.core.exceptions import ValidationError

from ladder.api.limits import ROSTER_MB
from ladder.competitions.models import MOST_MEMBERS
from ladder.competitions.roster_file import Person, read

HEADER = "name,email,student id,team\n"
ROWS = "José Núñez,jose@uni.edu,00123,Red Foxes\nZoë Li,zoe@uni.edu,456,Red Foxes\n"
CLEAN = HEADER + ROWS
PEOPLE = [
    ("José Núñez", "jose@uni.edu", "00123", "Red Foxes"),
    ("Zoë Li", "zoe@uni.edu", "456", "Red Foxes"),
]


def people(text, encoding="utf-8"):
    return [person[1:] for person in read(text.encode(encoding)).people]


def refusal(data):
    with pytest.raises(ValidationError) as caught:
        read(data.encode() if isinstance(data, str) else data)
    return caught.value.messages


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_every_way_of_saving(encoding, newline, delimiter):
    assert people(CLEAN.replace(",", delimiter).replace("\n", newline), encoding) == PEOPLE


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["É", "Åsa", "Þór", "Strauß", "O\u2019Neil", "Šárka", "Cœur"])
def test_short_western_files(name, encoding):
    assert people(f"name,id\n{name},1", encoding) == [(name, "", "1", "")]


@pytest.mark.parametrize("name", ["李明", "Nguyễn", "Łukasz", "한태희", "😀§¤", "Ã©"])
def test_utf8_is_always_utf8(name):
    assert people(f"name,id\n{name},1") == [(name, "", "1", "")]


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\n" + CLEAN.replace(",", ";"),
        "sep=;\n" + CLEAN,
        'Games; autumn, 2026\n"Email:",prof@uni.edu\nStudent ID\n\n' + CLEAN,
        "\n,,,\n" + CLEAN.replace("\n", "\n , ,,\n\n"),
        "," + CLEAN.replace(",", ",,").replace("\n", ",\n,"),
        HEADER + ROWS.replace("\n", ",\n"),
        "".join('"' + row.replace(",", '" , "') + '"\n' for row in CLEAN.splitlines()),
        " Full_Name ,E-MAIL,Student #,GROUP\n" + ROWS,
        "What is your name?,University email,Student No.,Lab group (optional)\n" + ROWS,
        CLEAN.replace("é ", "e\u0301\u200b\u00a0\t"),
        CLEAN.replace("Zoë Li", '"Zoë\nLi"'),
        CLEAN.replace("456,Red Foxes", "456,redFOXES"),
        CLEAN.replace("zoe@uni.edu", "Zoë Li <Zoe@Uni.edu>").replace("jose@", "MAILTO:jose@"),
        CLEAN.replace("00123", '="00123"').replace("456", "456.0"),
        CLEAN.replace("00123", "'00123").replace("456", "#456"),
        CLEAN + CLEAN,
        CLEAN + "Total,2,579,\nGenerated on 3 May\n",
    ],
)
def test_untidy_files_read_like_the_clean_one(text):
    assert people(text) == PEOPLE


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(
            "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
            "Ann Ray,91,007,ann@uni.edu,A,Red,5,g5",
            ("Ann Ray", "ann@uni.edu", "007", "Red"),
            id="canvas groups",
        ),
        pytest.param(
            "Student,ID,SIS User ID,SIS Login ID,Section,Team (812)\n    Points Possible,,,,,10\n"
            '"Ray, Ann",91,007,aray,A,9\n"Student, Test",92,,5f3a,A,',
            ("Ray, Ann", "", "007", ""),
            id="canvas gradebook",
        ),
        pytest.param(
            "First name,Surname,ID number,Email address,Groups\nAnn,Ray,007,ann@uni.edu,Red",
            ("Ann Ray", "ann@uni.edu", "007", "Red"),
            id="moodle",
        ),
        pytest.param(
            "Last Name\tFirst Name\tUsername\tStudent ID\tGroup Code\nRay\tAnn\taray\t007\t1.0",
            ("Ann Ray", "", "007", "1"),
            id="blackboard",
        ),
        pytest.param(
            "OrgDefinedId,Username,Last Name,First Name,Email,Lab Groups,End-of-Line Indicator\n"
            "#007,#aray,Ray,Ann,ann@uni.edu,Red,#",
            ("Ann Ray", "ann@uni.edu", "007", "Red"),
            id="brightspace",
        ),
        pytest.param(
            "Timestamp,Username,Your name,Team name\n5/3/2026 9:00,ann@uni.edu,Ann Ray,Red",
            ("Ann Ray", "ann@uni.edu", "", "Red"),
            id="google forms",
        ),
        ("ID,Completion time,Email\n1,9:00,ann@uni.edu", ("", "ann@uni.edu", "", "")),
        ("Surname,Name,ID\nRay,Ann,7", ("Ann Ray", "", "7", "")),
        ("email\nAnn Ray <ann@uni.edu>\n1 student in all", ("Ann Ray", "ann@uni.edu", "", "")),
        ('id,email,team\n"1,002,003",none,N/A\nTotal,1,', ("", "", "1002003", "")),
        ("name,id\nCount Na,12E345", ("Count Na", "", "12E345", "")),
    ],
)
def test_exports(text, expected):
    assert people(text) == [expected]


def test_lines_columns_and_skipped_rows_are_reported():
    sheet = read(b'Class\n\nFirst,Last,Email,Note\nA,B,a@b.co,"x\ny"\nC,D,,\n\nA,B,A@b.co,\n')
    assert sheet.people == [Person(4, "A B", "a@b.co", "", "")]
    assert sheet.columns == {"name": "First + Last", "email": "Email"}
    assert sheet.skipped == [
        'Line 6 was left out: "C D" has no email or student id.',
        "Line 8 was left out: it repeats line 4.",
    ]


def test_a_curled_apostrophe_is_the_same_team():
    assert [p[3] for p in people("id,team\n1,Al's\n2,Al\u2019s")] == ["Al's", "Al's"]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf", "empty"),
        (" \n,,\n", "empty"),
        (HEADER, "nobody follows"),
        (ROWS, "No header"),
        ("name,team\nAnn,Red", "No header"),
        ("Student,ID,Section\nAnn,91,A", "No header"),
        (b"PK\x03\x04\0", "save it as CSV"),
        (b"\xd0\xcf\x11\xe0\0", "save it as CSV"),
        (b"%PDF-1.7", "save it as CSV"),
        (b"name,id\nFran\x8dois,1", "not UTF-8"),
        (CLEAN + "\0", "NUL"),
        (CLEAN + 'Al,a@b.co,1,"Red', "Line 4: a quote"),
        (HEADER + '"Al,a@b.co,1,\n"Bo",b@b.co,2,', "Line 2: a quote"),
        (HEADER + '"Al,a@b.co,1,\nBo",b@b.co,2,', "Line 2: quotes join"),
        (CLEAN + "Al,al.uni.edu,1,", 'Line 4: "al.uni.edu" is not an email'),
        (CLEAN + "Al,a@b.co c@d.co,1,", "not an email"),
        (CLEAN + "Al,,1.23E+08,", '"1.23E+08" has lost digits'),
        ("name;id\nAl;1,23E+08", "lost digits"),
        (CLEAN + "Al,ZOE@uni.edu,1,", 'Line 4: the email "zoe@uni.edu" is also on line 3'),
        (CLEAN + "Al,,456,", 'id "456" is also on line 3'),
        ("email,Team,Group\na@b.co,A,B", '"Team" (column 2) and "Group" (column 3)'),
        ('email,Groups\na@b.co,"A, B"', "several groups"),
        ("name,id\nRay, Ann,7", "more cells"),
        ("name,id,team\nAl,1,A\nRay, Ann,7,", "more cells"),
        ("name,id\nAl,1\nid,name\n2,Bo", "different header"),
        ("Al,a@b.co,1,Red\n" + CLEAN, "above the header"),
        (CLEAN + "n" * 201 + ",,1,", "over 200"),
        (CLEAN + "Al,," + "1" * 61, "over 60"),
        (CLEAN + "Al,,1," + "t" * 61, "over 60"),
    ],
)
def test_refusals_name_the_cause(data, words):
    [message] = refusal(data)
    assert words in message


def test_limits():
    full = "id\n" + "".join(f"s{n}\n" for n in range(MOST_MEMBERS))
    assert len(people(full)) == MOST_MEMBERS
    assert f"at most {MOST_MEMBERS}" in refusal(full + "one-more")[0]
    assert "too many rows" in refusal("id\n" + "1\n" * 100_000)[0]
    assert f"{ROSTER_MB} MB" in refusal(b"x" * (ROSTER_MB * 1024 * 1024 + 1))[0]
    assert len(refusal("email\n" + "wrong\n" * 99)) == 20
