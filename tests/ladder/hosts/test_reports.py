"""The overview, the marks and the sources."""

import io
from zipfile import ZipFile

from django.db import connection
from django.test.utils import CaptureQueriesContext

from ladder.accounts.models import User
from ladder.bots import services as bots
from tests.ladder.competitions.course import later, ok, time_passes
from tests.ladder.web.pages import visitor, words


def sources(course, query=""):
    answer = course.api("tara").get(f"{course.url}export.zip{query}")
    assert answer.streaming
    with ZipFile(io.BytesIO(answer.getvalue())) as whole:
        return {
            name: whole.read(name).decode() for name in whole.namelist() if name.endswith(".py")
        }


def test_the_overview_says_who_needs_a_word(course):
    ok(course.roster("name,email\nNew Comer,new@example.org"))
    course.add("cy")
    course.milestone()
    ok(course.register("cy", "far", "remote"))
    bots.reject(course.upload("bea", "blue", validated=False), "crashed", "")

    def having(concern):
        listed = ok(course.api("tara").get(f"{course.url}overview/?concern={concern}"))["results"]
        return [one["user"] for one in listed]

    assert having("not_joined") == ["new-comer"]
    assert (having("not_submitted"), having("failing")) == (["new-comer", "cy"], ["bea"])
    page = words(visitor(User.objects.get(username="tara")).get("/competitions/cs101/people/"))
    assert "Members: 5 Not joined: 1 Not submitted: 2 Failing validation: 1" in page


def test_the_export_has_each_teams_graded_source_in_a_folder(course):
    ok(course.host.patch(f"{course.url}teams/{course.blue['id']}/", {"name": "../Blü: e"}))
    red, blue = f"Red-{course.red['id']}/bot.py", f"Blü_e-{course.blue['id']}/bot.py"
    course.upload("hana", "ref", "print('secret')")
    course.milestone()
    course.milestone("m2", due_at=later(days=1))
    first = {red: "print('red 1')", blue: "print('blue 1')"}
    assert sources(course) == first
    for number in (2, 3):
        time_passes(hours=20)
        course.upload("ann", "red", f"print('red {number}')")
        course.play()
    assert sources(course) == first | {red: "print('red 2')"}
    assert sources(course, "?milestone=m1") == first
    assert course.log()[0] == "Downloaded the sources of m1@cs101."


def test_hosts_pages_and_exports_take_as_many_queries_for_more_people(course):
    hana, counted = visitor(User.objects.get(username="hana")), []
    url = course.milestone()
    pages = [
        f"/competitions/cs101/{rest}"
        for rest in ("", "people/", "teams/", "log/", "milestones/m1/")
    ]
    pages += [course.url + rest for rest in ("marks.csv", "export.zip", "links.csv", "overview/")]
    pages += [f"{course.url}teams/", f"{course.url}members/", f"{url}marks/", f"{url}runs/"]
    time_passes(hours=2)
    for size in (2, 8):
        rows = "".join(f"P {n},p{n}@uni.example,T{n // 2}\n" for n in range(size))
        ok(course.roster(f"name,email,team\n{rows}"))
        for n in range(0, size, 2):
            course.upload(f"p-{n}", f"bot{n}")
            ok(course.host.post(f"{url}extensions/", {"team": f"T{n // 2}", "due_at": later()}))
        course.play()
        counted.append({})
        for page in pages:
            with CaptureQueriesContext(connection) as queries:
                assert hana.get(page).getvalue()
            counted[-1][page] = len(queries)
    assert counted[0] == counted[1]


def test_before_a_team_is_graded_the_export_has_what_would_be_played(course):
    red, blue = f"Red-{course.red['id']}/bot.py", f"Blue-{course.blue['id']}/bot.py"
    course.upload("ann", "red", "print('red 2')")
    assert sources(course) == {red: "print('red 2')", blue: "print('blue 1')"}
    course.milestone("m2", due_at=later(days=9))
    url = course.milestone(late_hours=24)
    ok(course.api("ann").post(f"{url}hand-in/", {"bot": "red@cs101", "version": 1}))
    time_passes(hours=2)
    course.upload("bea", "blue", "print('blue 2')")
    wanted = {red: "print('red 1')", blue: "print('blue 1')"}
    assert sources(course) == sources(course, "?milestone=m1") == wanted
    assert sources(course, "?milestone=m2") == {red: "print('red 2')", blue: "print('blue 2')"}
    ok(course.host.post(f"{url}extensions/", {"team": "Red", "due_at": later(days=3)}))
    time_passes(hours=24)
    course.play()
    assert sources(course) == sources(course, "?milestone=m1") == wanted
