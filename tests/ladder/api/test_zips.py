import csv
import html
import io
import re
from zipfile import ZipFile

from ladder.competitions.models import Competition
from ladder.matches import downloads
from ladder.matches.models import Match
from ladder.tournaments.models import Tournament
from tests.support.rows import GAME, client_of


def opened(response):
    assert response.streaming
    whole = ZipFile(io.BytesIO(response.getvalue()))
    index = csv.DictReader(io.StringIO(whole.read("index.csv").decode()))
    return whole, {int(row["match"]): row for row in index}


def test_a_zip_has_what_may_be_watched_and_says_why_not_the_rest(world, client):
    names, lost = world.names, Match.objects.get(annulled="void")
    lost.replay.storage.delete(lost.replay.name)
    Match.objects.filter(pk=names["queued"]).update(unreleased=True)
    whole, index = opened(client.get("/api/v1/matches.zip?bot=mine&colour=red"))
    listed = client.get("/api/v1/matches/?bot=mine").json()["results"]
    assert list(index) == [match["id"] for match in listed] and names["queued"] not in index
    file = index[names["finished"]]["file"]
    assert whole.namelist() == [file, "index.csv", "README.txt"]
    assert whole.read(file) == b"replay"
    assert "withheld" in index[names["withheld"]]["left_out"]
    assert "is running" in index[names["running"]]["left_out"]
    assert "no longer stored" in index[lost.pk]["left_out"]
    assert b"no filter called colour" in whole.read("README.txt")
    assert client.get("/api/v1/matches.zip?result=won").status_code == 400


def test_each_zip_leads_to_the_next(world, client, monkeypatch):
    monkeypatch.setattr(downloads, "MOST_MATCHES", 3)
    monkeypatch.setattr(downloads, "FOUND_AT_A_LOOK", 2)
    address, found = "/api/v1/matches.zip", []
    while address:
        response = client.get(address)
        whole, index = opened(response)
        assert len(index) <= 3
        found += index
        address = response.get("Link", "").partition(">")[0][1:]
        assert (address or "No older match") in whole.read("README.txt").decode()
    assert found == list(Match.objects.order_by("-pk").values_list("pk", flat=True))


def test_the_pages_link_to_the_zip_of_a_tournament_even_by_its_title(world, client):
    Tournament.objects.filter(slug="cup").update(title="The Cup")
    expected = set(Match.objects.filter(contest__slug="cup").values_list("pk", flat=True))
    for page in ("/matches/?tournament=the+cup", "/tournaments/cup/"):
        (link,) = re.findall(r'href="([^"]*matches\.zip[^"]*)"', client.get(page).text)
        whole, index = opened(client.get(html.unescape(link)))
        assert set(index) == expected
    assert b"theirs" in whole.read("standings.csv")


def test_zips_are_rationed_by_caller(world, client, monkeypatch):
    monkeypatch.setattr(downloads.Throttle, "rate", "1/hour")
    assert client.get("/api/v1/matches.zip").status_code == 200
    refused = client.get("/api/v1/tournaments/cup/matches.zip")
    assert refused.status_code == 429 and refused["Retry-After"].isdecimal()
    assert client_of(world.users["owner"]).get("/api/v1/matches.zip").status_code == 200


def test_a_competition_keeps_its_matches_out_of_an_outsiders_zip(world, client):
    club = Competition.objects.create(
        slug="club", game=GAME, rules_version=1, team_size=1, visibility="public", replays="players"
    )
    finished = world.names["finished"]
    Match.objects.filter(pk=finished).update(competition=club)

    def row(reader):
        return opened(reader.get("/api/v1/matches.zip"))[1].get(finished)

    assert "only those who played" in row(client)["left_out"]
    assert row(client_of(world.users["owner"]))["file"]
    Competition.objects.filter(pk=club.pk).update(visibility="private")
    assert row(client) is None
