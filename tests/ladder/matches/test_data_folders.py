"""What is lent to a match and what is kept, through the workers' own routes."""

import pytest
from django.core.files.base import ContentFile

from ladder.access import SITE
from ladder.bots import services as bots
from ladder.bots import uploads
from ladder.ladders import services as ladders
from ladder.matches import challenges, recovery, services
from ladder.matches.models import DataFolder, Match, SeatLog
from ladder.removal.bots import delete
from tests.ladder.ladders.running import new_ladder
from tests.ladder.test_rules_versions import OF_1_0_0, released
from tests.ladder.tournaments.playing import open_matches, started
from tests.support.playing import play_ticket
from tests.support.rows import GAME, client_of, hello, hosted_bot, house_bot
from tests.support.workers import Caller
from workers import attempt, service
from workers.hosting.data_folder import MAX_BYTES, pack, unpack
from workers.hosting.host import Host
from workers.tickets import Claim

pytestmark = pytest.mark.django_db
URL = "/api/v1/bots/mine/data"


@pytest.fixture
def mine(ada):
    return hosted_bot(ada, "mine")


@pytest.fixture
def ladder():
    return new_ladder(data_folders=True, options={"round_cap": 1})


def put(bot, files):
    upload = {"file": ContentFile(pack(files), "data.zip")}
    return client_of(bot.owner).post(f"{URL}/", upload, "multipart")


def held(bot):
    return unpack(client_of(bot.owner).get(f"{URL}.zip").getvalue())


def queue(ladder, bot):
    versions = [bot.active_version, house_bot("random").active_version]
    return services.create_match(ladder, versions, "ladder", season=1)


class Playing:
    def __init__(self, match, seat=0):
        self.match, self.seat, self.worker = match, seat, Caller()
        self.ticket = self.worker.claim(match)

    def lent(self):
        return self.worker.post(f"attempts/{self.worker.attempt}/data/{self.seat}")

    def end(self, written, deleted=()):
        report, replay = play_ticket(self.ticket)
        report.seats[self.seat].deleted = list(deleted)
        answer = self.worker.report(report, replay, **{f"data-{self.seat}": pack(written)})
        assert answer.status_code == 200
        logs = SeatLog.objects.filter(seat__match=self.match)
        return "".join(logs.values_list("text", flat=True))


def test_two_matches_that_end_together_both_leave_their_files(ladder, mine):
    before = {"shared": b"0", "stale": b"0", "kept": b"0"}
    assert put(mine, before).json()["files"] == 3
    one, two = Playing(queue(ladder, mine)), Playing(queue(ladder, mine))
    assert unpack(one.lent().content) == unpack(two.lent().content) == before
    assert one.end({"shared": b"1", "one": b"1"}, deleted=["stale"]) == ""
    assert two.end({"shared": b"2", "two": b"2"}) == ""
    after = {"shared": b"2", "kept": b"0", "one": b"1", "two": b"2"}
    assert held(mine) == after
    # A report that is repeated changes nothing, and a finished attempt is lent nothing.
    one.end({"shared": b"1"})
    assert (held(mine), one.lent().status_code) == (after, 409)


def test_changes_that_do_not_fit_are_dropped_whole_and_the_result_stands(ladder, mine):
    one, two, three = (Playing(queue(ladder, mine)) for _ in range(3))
    one.end({"big": bytes(MAX_BYTES - 1)})
    assert "4 MB" in two.end({"a": b"1", "b": b"2"})
    assert "both a file and a folder" in three.end({"big/inside": b""})
    assert list(held(mine)) == ["big"]
    assert Match.objects.filter(status="finished").count() == 3


def test_the_owners_replacement_is_not_undone_by_a_match_under_way(ladder, mine):
    playing = Playing(queue(ladder, mine))
    put(mine, {"new": b"1"})
    assert "replaced the folder" in playing.end({"old": b"1"})
    assert held(mine) == {"new": b"1"}
    assert client_of(mine.owner).delete(f"{URL}/").status_code == 204
    assert held(mine) == {}


def test_a_tournament_reads_the_folder_of_its_draw_and_keeps_nothing(mine, bob):
    put(mine, {"at": b"draw"})
    cup = started([mine, hosted_bot(bob, "rival")], data_folders=True, options={"round_cap": 1})
    put(mine, {"at": b"later"})
    for match in (matches := open_matches(cup)):
        playing = Playing(match, match.seats.get(bot=mine).number)
        assert (playing.ticket.data, unpack(playing.lent().content)) == ("read", {"at": b"draw"})
        playing.end({"at": b"cards"})
    assert (len(matches), held(mine)) == (2, {"at": b"later"})
    delete(mine.owner, mine)
    assert not DataFolder.objects.exists()


def test_other_matches_and_seats_are_lent_nothing(ladder, mine):
    challenge = challenges.challenge(mine.owner, GAME, [mine, mine], {"round_cap": 1})
    assert Playing(challenge).lent().status_code == 404
    assert Playing(queue(ladder, mine), seat=1).lent().status_code == 404


def test_a_frozen_season_takes_no_new_data(ladder, mine):
    ladders.enter(SITE, ladder, mine)
    ladders.freeze_season(SITE, ladder)
    assert "takes no more changes" in put(mine, {"code.py": b""}).text
    other = ladders.create_ladder(SITE, "other", GAME, 2, data_folders=True, options=ladder.options)
    assert "takes no more changes" in Playing(queue(other, mine)).end({"code.py": b""})
    Playing(queue(ladder, mine)).end({"learnt": b""})
    assert list(held(mine)) == ["learnt"]
    ladders.close_season(SITE, ladder)
    assert put(mine, {"code.py": b""}).status_code == 200


def test_a_stale_page_does_not_empty_newer_data(mine, client):
    client.force_login(mine.owner)
    form = {"empty": "yes", "seen": mine.signed_facts(["data_last_replaced"])}
    put(mine, {"newer": b""})
    assert "has changed since" in client.post("/bots/mine/data/", form, follow=True).text
    assert list(held(mine)) == ["newer"]


def test_a_worker_of_1_0_0_is_not_given_such_a_match(mine):
    match = queue(new_ladder(data_folders=True, rules_version=1), mine)
    old = Caller("old", **OF_1_0_0)
    assert released() == {}
    assert "data folders" in old.try_claim(match).json()["detail"]


COUNTER = b"""import pathlib, time
from ladder.sdk import run
def at_end(start, outcome):
    file = pathlib.Path(start.data.folder, start.opponents[0].bot)
    file.write_text((file.read_text() if file.exists() else "") + "I")
    time.sleep(9 * (file.read_text() == "III"))
run(lambda turn: turn.moves[0], at_end)
"""


@pytest.mark.django_db(transaction=True)
def test_a_real_bot_remembers_until_it_is_too_slow_to_leave(
    live_server, settings, ladder, mine, tmp_path
):
    recovery.greet(hello(takes_any_broker_queue=True))
    bots.accept(uploads.submit_version(mine.owner, mine, ContentFile(COUNTER, "bot.py")))
    mine.refresh_from_db()
    web, host = (
        service.Service(live_server.url, settings.WORKER_TOKEN),
        Host(tmp_path, sandboxed=False),
    )
    for _ in range(3):
        match = queue(ladder, mine)
        attempt.attempt_match(Claim(match.pk, hello().name), web, host)
    assert held(mine) == {f"{GAME}-random": b"II"}
    assert "did not exit" in SeatLog.objects.get(seat__match=match).text
