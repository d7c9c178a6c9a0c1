"""Joining, staff and teams."""

import re

import pytest

from ladder.accounts.models import User
from ladder.bots import presence
from ladder.bots.models import Bot
from ladder.bots.services import hash_key
from tests.ladder.competitions.course import V1, Course, ok
from tests.ladder.web.pages import post, visitor, words
from tests.support.rows import GAME, client_of

pytestmark = pytest.mark.django_db


def teams_of(course, who="hana"):
    listed = ok(course.api(who).get(f"{course.url}teams/"))["results"]
    return {team["name"]: team["members"] for team in listed}


def test_an_organiser_lets_a_user_create_competitions(ada, organiser):
    new = {"slug": "club", "game": GAME}
    assert client_of(ada).post(f"{V1}competitions/", new).status_code == 403
    ok(client_of(organiser).put(f"{V1}users/ada/convener/", {"convener": True}))
    assert client_of(ada).post(f"{V1}competitions/", new | {"share": 9}).status_code == 403
    assert ok(client_of(ada).post(f"{V1}competitions/", new), 201)["role"] == "host"
    assert client_of(ada).patch(f"{V1}competitions/club/", {"share": 9}).status_code == 403
    assert ok(client_of(organiser).patch(f"{V1}competitions/club/", {"share": 9}))["share"] == 9
    assert "taken" in client_of(ada).post(f"{V1}competitions/", new | {"slug": "CLUB"}).text


@pytest.mark.parametrize(
    ("visibility", "joining", "statuses"),
    [
        ("private", "code", [404, 404, 201]),
        ("private", "open", [404, 404, 201]),
        ("private", "roster", [404, 404, 404]),
        ("public", "code", [400, 400, 201]),
        ("public", "open", [201, 201, 201]),
        ("public", "roster", [403, 403, 403]),
    ],
)
def test_joining_with_no_code_a_wrong_one_and_the_right_one(visibility, joining, statuses):
    course = Course(visibility=visibility, joining=joining)
    typed = f" {course.code.lower().replace('-', ' ')} "
    bodies = [{}, {"code": "AAAA-AAAA-AAAA"}, {"code": typed}]
    ann = course.api("ann")
    assert [ann.post(f"{course.url}members/", body).status_code for body in bodies] == statuses
    assert course.row.participants.members().count() == (201 in statuses)


def test_a_code_opens_only_its_own_competition_and_can_be_replaced():
    course, club = Course(), Course("club", host="otto")
    ann = course.api("ann")
    assert ann.post(f"{course.url}members/", {"code": club.code}).status_code == 404
    new = ok(course.host.post(f"{course.url}code/"))["code"]
    assert ann.post(f"{course.url}members/", {"code": course.code}).status_code == 404
    ok(ann.post(f"{course.url}members/", {"code": new}))
    assert ok(ann.get(course.url))["code"] is None


def test_one_who_is_removed_loses_sight_of_it_and_cannot_come_back_alone(course):
    ann = course.api("ann")
    assert ok(ann.get(f"{V1}notices/"))["results"]
    ok(course.host.delete(f"{course.url}members/ann/"))
    assert ok(ann.get(f"{V1}notices/"))["results"] == []
    assert "unread" not in visitor(User.objects.get(username="ann")).get("/account/").text
    assert ann.get(f"{V1}bots/red@cs101/").status_code == 404
    assert ann.post(f"{course.url}members/", {"code": course.code}).status_code == 403
    assert teams_of(course)["Red"] == ["abe"]
    assert "Removed ann." in course.log()


def test_the_last_host_stays(course):
    assert course.host.delete(f"{course.url}hosts/hana/").status_code == 409
    assert course.host.post(f"{course.url}members/", {"user": "hana"}).status_code == 409
    course.add("tara", role="hosts")
    ok(course.host.delete(f"{course.url}hosts/hana/"))
    assert course.host.get(course.url).status_code == 404


def test_a_team_of_one_needs_no_set_up():
    course = Course()
    ok(course.api("ann").post(f"{course.url}members/", {"code": course.code}))
    bot = ok(course.register("ann", "agent"))
    assert (bot["name"], bot["competition"]) == ("agent@cs101", "cs101")
    assert teams_of(course) == {bot["team"]: ["ann"]}


def test_every_version_records_who_sent_it(course):
    course.upload("abe", "red")

    def senders(who):
        listed = ok(course.api(who).get(f"{V1}bots/red@cs101/versions/"))["results"]
        return [version["sent_by"] for version in listed]

    assert senders("ann") == senders("tara") == ["abe", "ann"]
    assert senders("bea") == [None, None]


def test_a_team_keeps_its_code_when_people_move(course):
    ok(course.host.patch(f"{course.url}teams/{course.blue['id']}/", {"members": ["bea", "ann"]}))

    def sources(who):
        route = V1 + "bots/{}@cs101/versions/1/source/"
        return [course.api(who).get(route.format(bot)).status_code for bot in ("red", "blue")]

    assert (sources("ann"), sources("abe")) == ([403, 200], [200, 403])


def test_a_member_takes_in_only_those_who_lose_nothing_and_invites_the_rest(course):
    course.add("cy", "di")
    new = {"name": "Green", "members": ["di", "bea"]}
    green = ok(course.api("cy").post(f"{course.url}teams/", new), 201)
    assert (green["members"], green["invited"]) == (["cy", "di"], ["bea"])
    route = f"{course.url}teams/{green['id']}/"
    assert course.api("ann").post(f"{route}join/").status_code == 403
    assert course.api("cy").patch(route, {"members": ["cy"]}).status_code == 403
    assert "invites you" in words(
        visitor(course.row.participants.called("bea").get().user).get("/competitions/cs101/")
    )
    assert ok(course.api("bea").post(f"{route}join/"))["members"] == ["bea", "cy", "di"]
    assert "at most 3" in course.host.patch(route, {"members": ["bea", "cy", "di", "ann"]}).text


def test_hosts_can_keep_the_choice_of_teams(course):
    ok(course.host.patch(course.url, {"members_choose_teams": False}))
    ann, red = course.api("ann"), f"{course.url}teams/{course.red['id']}/"
    assert ann.post(f"{course.url}teams/", {"name": "Mine"}).status_code == 403
    assert ann.post(f"{red}leave/").status_code == ann.patch(red, {"name": "X"}).status_code == 403
    assert "Red has 2 members" in course.host.patch(course.url, {"team_size": 1}).text


def test_new_teams_are_no_way_round_a_quota(course):
    made = [course.api("ann").post(f"{course.url}teams/", {"name": f"T{n}"}) for n in range(6)]
    assert [answer.status_code for answer in made] == [201] * 4 + [429] * 2


@pytest.mark.parametrize("name", ["red", " RED ", "hosts", "solo-1", "a\tb\x07"])
def test_a_teams_name_is_its_own_and_printable(course, name):
    assert "name" in course.host.post(f"{course.url}teams/", {"name": name}).json()


def test_the_bots_of_a_team_that_everyone_left_do_not_play(course):
    key = ok(course.register("bea", "far", "remote"))["key"]
    assert presence.key_holders([hash_key(key)])
    ok(course.api("bea").post(f"{course.url}teams/{course.blue['id']}/leave/"))
    assert presence.key_holders([hash_key(key)]) == {}
    host = visitor(course.row.participants.called("hana").get().user)
    assert "abandoned" in words(host.get(Bot.objects.get(name="blue@cs101").get_absolute_url()))


def test_standings_can_show_team_names_only(course):
    ok(course.host.post(f"{V1}ladders/", {"slug": "main", "competition": "cs101", "table_size": 2}))
    ok(course.api("ann").post(f"{V1}ladders/main@cs101/entries/", {"bot": "red@cs101"}))
    bea = visitor(course.row.participants.called("bea").get().user)
    red = f"teams/{course.red['id']}/"
    pages = ["/ladders/main@cs101/", "/competitions/cs101/teams/", f"/competitions/cs101/{red}"]
    pages += [f"{course.url}{rest}" for rest in ("teams/", "members/", red)]
    assert all(re.search(r"\babe\b", bea.get(page).text) for page in pages)

    ok(course.host.patch(course.url, {"team_names_only": True}))
    pages += [
        "/bots/red@cs101/",
        f"{V1}bots/red@cs101/versions/",
        f"{V1}ladders/main@cs101/entries/",
    ]
    for page in pages:
        # As words, since a form's random token may hold any three letters.
        assert not re.search(r"\b(abe|ann)\b", bea.get(page).text), page
    assert "by Red" in words(bea.get(pages[0]))
    assert teams_of(course, "tara")["Red"] == teams_of(course, "abe")["Red"] == ["abe", "ann"]


def test_what_hosts_and_members_write_stays_text(course):
    page = "# Hello\n\n**Bold** <script>x</script> [a](javascript:alert(1)) ![i](http://x/y.png)"
    ok(course.host.patch(course.url, {"description": page, "title": "<i>T</i>"}))
    ann = visitor(course.row.participants.called("ann").get().user)
    post(
        ann, f"/competitions/cs101/teams/{course.red['id']}/change/", name="=<b>", members="ann abe"
    )
    html = ann.get("/competitions/cs101/").text
    assert "<strong>Bold</strong>" in html and "&lt;script&gt;" in html and "=&lt;b&gt;" in html
    assert 'href="javascript' not in html and "<i>" not in html and 'src="http://x' not in html
    assert course.marks()["ann"]["team"] == "'=<b>"
