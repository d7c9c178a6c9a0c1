"""Loading a roster, and newcomers' way in."""

import re

import pytest
from django.core.files.base import ContentFile
from django.test import Client
from django.utils import timezone

from ladder.accounts.models import User
from ladder.competitions import newcomers
from tests.ladder.competitions.course import Course, ok, rows_of
from tests.ladder.web.pages import post, visitor, words
from tests.ladder.web.tabs import Forms
from tests.support.rows import PASSWORD

HEADER = "name,email,student id,team\n"
ZOE, YAN, XIA = (
    "Zoë Álvarez,zoe@uni.example,001,Red\n",
    "Yan Li,yan@uni.example,002,Red\n",
    "Xia Wu,,003,\n",
)


@pytest.fixture
def empty(db):
    return Course(joining="roster")


def members(course):
    listed = ok(course.host.get(f"{course.url}members/"))["results"]
    return {one["student_id"]: (one["user"], one["team"].partition("-")[0]) for one in listed}


def links(course):
    return {
        row["student_id"]: row["link"] for row in rows_of(course.host.get(f"{course.url}links.csv"))
    }


def counts(plan):
    return [len(plan[part]) for part in ("added", "changed", "removed")] + [plan["unchanged"]]


def test_a_preview_changes_nothing_and_says_what_loading_then_does(empty):
    preview = ok(empty.roster(HEADER + ZOE + YAN + XIA, preview=True))
    assert (members(empty), User.objects.count()) == ({}, 1)
    assert ok(empty.roster(HEADER + ZOE + YAN + XIA)) == preview | {"applied": True}
    assert members(empty) == {
        "001": ("zoe-alvarez", "Red"),
        "002": ("yan-li", "Red"),
        "003": ("xia-wu", "solo"),
    }


def test_loading_it_again_changes_only_the_difference(empty):
    ok(empty.roster(HEADER + ZOE + YAN + XIA))
    empty.add("auditor")
    spells = list(empty.row.teams.values_list("memberships", flat=True))
    assert counts(ok(empty.roster(HEADER + XIA + YAN.replace("Red", "red") + ZOE))) == [0, 0, 0, 3]
    assert list(empty.row.teams.values_list("memberships", flat=True)) == spells

    later = HEADER + ZOE + XIA.replace("003,", "003,Blue") + "Yan Li,other@uni.example,004,Blue\n"
    assert counts(ok(empty.roster(later, keep_others=True, preview=True))) == [1, 1, 0, 1]
    assert counts(ok(empty.roster(later))) == [1, 1, 1, 1]
    assert members(empty) == {
        "001": ("zoe-alvarez", "Red"),
        "003": ("xia-wu", "Blue"),
        "004": ("yan-li-2", "Blue"),
        "": ("auditor", "solo"),
    }
    assert ok(empty.roster(later + YAN))["added"][0]["changes"] == ["comes back", "team: Red"]
    assert members(empty)["002"] == ("yan-li", "Red")


def test_an_existing_account_is_found_by_its_address_and_gives_no_link(empty, ada):
    User.objects.filter(pk=ada.pk).update(email="Zoe@uni.example")
    User.objects.filter(username="hana").update(email="yan@uni.example")
    plan = ok(empty.roster(HEADER + ZOE + YAN))
    assert plan["added"][0]["changes"][0] == "has an account, whose address is not confirmed"
    assert (members(empty), plan["staff"], links(empty)) == ({"001": ("ada", "Red")}, ["hana"], {})


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        ("".join(f"P,p{n}@uni.example,9{n},Red\n" for n in range(4)), "Red would have 4 members"),
        ("Z,yan@uni.example,001,\n", "Line 2: The student id is zoe-alvarez's"),
        ("Z,,001,\nZ,zoe@uni.example,,\n", "Line 3: It is zoe-alvarez again"),
        ("Z,z@uni.example,5,Hosts\n", "Line 2: The site keeps the name"),
        ("Z,z at uni,5,\n", "is not an email address"),
    ],
)
def test_a_roster_with_a_fault_names_it_and_changes_nothing(empty, rows, complaint):
    ok(empty.roster(HEADER + ZOE + YAN))
    before = members(empty)
    refused = empty.roster(HEADER + rows)
    assert refused.status_code == 400 and complaint in refused.json()["file"][0]
    assert members(empty) == before


def test_a_link_sets_a_password_once(empty):
    ok(empty.roster(HEADER + ZOE + YAN))
    link, browser = links(empty)["001"], Client()
    assert "Your name on this site is zoe-alvarez" in words(browser.get(link))
    assert "too short" in post(browser, link, new_password1="x", new_password2="x")
    assert "Your team Red" in post(browser, link, new_password1=PASSWORD, new_password2=PASSWORD)
    assert Client().login(username="zoe-alvarez", password=PASSWORD)
    assert Client().get(link).status_code == 404 and list(links(empty)) == ["002"]
    waiting = ok(empty.host.get(f"{empty.url}overview/?concern=not_joined"))["results"]
    assert [one["user"] for one in waiting] == ["yan-li"]


def test_a_hosts_link_never_leads_into_another_competition(empty):
    club = Course("club", host="otto")
    for course in (empty, club):
        ok(course.roster(HEADER + ZOE))
    assert [members(course)["001"][0] for course in (empty, club)] == [
        "zoe-alvarez",
        "zoe-alvarez-2",
    ]
    link = links(empty)["001"]
    assert "no user" in club.host.post(f"{club.url}members/", {"user": "zoe-alvarez"}).text
    assert Client().get(link).status_code == 200
    User.objects.filter(username="zoe-alvarez").update(is_organiser=True)
    assert Client().get(link).status_code == 404


def test_links_go_by_email_and_a_corrected_address_kills_the_old_one(empty, smtp):
    ok(empty.roster(HEADER + ZOE + XIA))
    newcomers.send_due(timezone.now())
    first = re.search(r"http\S+/welcome/\S+", smtp.to("zoe@uni.example")[0])[0]
    assert Client().get(first).status_code == 200

    smtp.trouble = "refuses RCPT"
    ok(empty.roster(HEADER + ZOE.replace("zoe@", "zoe.a@") + XIA))
    newcomers.send_due(timezone.now())
    assert Client().get(first).status_code == 404
    assert User.objects.get(username="zoe-alvarez").email == "zoe.a@uni.example"
    hana = visitor(User.objects.get(username="hana"))
    assert "email failed" in words(hana.get("/competitions/cs101/people/"))
    smtp.trouble = ""
    assert "1 emails are on their way" in post(hana, "/competitions/cs101/mail-links/")
    for _ in range(2):
        newcomers.send_due(timezone.now())
    assert len(smtp.to("zoe.a@uni.example")) == 1


def test_a_preview_that_is_out_of_date_is_not_applied(empty):
    hana, page = visitor(User.objects.get(username="hana")), "/competitions/cs101/roster/"
    preview = hana.post(page, {"file": ContentFile((HEADER + ZOE).encode(), "r.csv")})
    carried = next(fields for _, fields in Forms(preview.text).found if "previewed" in fields)
    ok(empty.roster(HEADER + YAN))
    assert "have changed since that preview" in post(hana, page, previewed=carried["previewed"])
    assert list(members(empty)) == ["002"]


def test_a_team_that_is_renamed_here_or_there_keeps_its_code(empty):
    ok(empty.roster(HEADER + ZOE + YAN))
    team = empty.upload("zoe-alvarez", "agent").bot.team
    ok(empty.host.patch(f"{empty.url}teams/{team.pk}/", {"name": "Deep Blue"}))
    everyone = HEADER + ZOE + YAN + XIA.replace("003,", "003,Red")
    assert counts(ok(empty.roster(everyone))) == [1, 0, 0, 2]
    assert (team.members.count(), members(empty)["003"][1]) == (3, "Deep Blue")

    renaming = ok(empty.roster(everyone.replace("Red", "Group 1")))
    assert renaming["changed"][0]["changes"] == ["Deep Blue is renamed Group 1"]
    assert (team.members.count(), members(empty)["003"][1]) == (3, "Group 1")
    split = HEADER + ZOE.replace("Red", "A") + YAN.replace("Red", "B")
    assert ok(empty.roster(split, preview=True))["abandoned"] == ["Group 1"]


def test_a_newcomer_who_is_switched_off_is_no_sign_up_to_decline(course, organiser):
    ok(course.roster("name,email\nZoe Unused,zoe@uni.example"))
    assert User.objects.filter(username="zoe-unused").update(is_active=False)
    desk = visitor(organiser)
    assert "zoe-unused" not in desk.get("/organise/").text
    assert desk.post("/organise/sign-ups/zoe-unused/decline/").status_code == 404
