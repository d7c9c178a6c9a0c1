from zipfile import ZipFile

import pytest
from django.utils import timezone

from ladder.access import SITE
from ladder.bots.models import BotVersion
from ladder.ladders import services as ladders
from ladder.operations import backup
from tests.ladder.ladders import running
from tests.ladder.removal.steps import call, read, send_source, sources, tidy, upload, uploaded_bot
from tests.ladder.tournaments import playing
from tests.ladder.web.pages import post, visitor
from tests.support.rows import GAME

REMOVE = "DELETE bots/mine/versions/1/"


def refusal(user):
    response = call(user, REMOVE)
    assert response.status_code == 409
    return response.json()["detail"]


def test_removing_a_version_frees_its_quota_and_deletes_its_file(ada, settings, files):
    size = uploaded_bot(ada, "mine", versions=2).active_version.size
    settings.STORED_MB_PER_OWNER = 2.5 * size / 2**20
    assert send_source(ada, "mine").status_code == 429
    assert [call(ada, REMOVE).status_code for _ in range(2)] == [204, 204]
    # Nothing has committed, and the scheduler does what a crash leaves undone.
    assert len(sources(files)) == 2
    assert call(ada, "GET bots/mine/versions/1/source/").status_code == 404
    tidy()
    assert len(sources(files)) == 1
    assert read("bots/mine/versions/1/")["status"] == "removed"
    assert call(ada, "POST bots/mine/versions/1/activate/").status_code == 409
    assert call(ada, "GET bots/mine/versions/2/source/").getvalue().startswith(b"PK")
    assert send_source(ada, "mine").json()["number"] == 3


def test_a_version_that_is_in_use_stays(ada):
    uploaded_bot(ada, "mine", versions=0)
    first = upload(ada, "mine", validated=False)
    assert "being validated" in refusal(ada)
    BotVersion.objects.filter(pk=first.pk).update(status="retired")
    call(ada, "POST bots/mine/versions/1/activate/")
    assert "is active" in refusal(ada)
    match = call(ada, "POST matches/", game=GAME, bots=["mine", "mine"]).json()["id"]
    upload(ada, "mine")
    assert f"match {match}" in refusal(ada)
    assert f"match {match}" in post(visitor(ada), "/bots/mine/versions/1/remove/")


def test_a_frozen_season_keeps_its_version_until_it_closes(ada):
    ladder = running.new_ladder()
    ladders.enter(SITE, ladder, uploaded_bot(ada, "mine"))
    ladders.freeze_season(SITE, ladder)
    upload(ada, "mine")
    assert "season 1 of main" in refusal(ada)
    ladders.close_season(SITE, ladder)
    assert "Version 1 is removed" in post(visitor(ada), "/bots/mine/versions/1/remove/")


@pytest.mark.parametrize("qualifies", [False, True])
def test_a_tournament_keeps_the_version_that_it_will_draw(ada, bob, qualifies):
    bots, ladder = [uploaded_bot(ada, "mine"), uploaded_bot(bob, "rival")], running.new_ladder()
    ladders.enter(SITE, ladder, bots[0])
    way_in = {"source_ladder": ladder, "qualify_top": 4} if qualifies else {"bots": bots}
    cup = playing.schedule(submissions_close_at=timezone.now(), format="knockout", **way_in)
    upload(ada, "mine")
    ladders.close_season(SITE, ladder)
    assert "plays in cup" in refusal(ada)
    playing.tick(cup)
    assert "has not ended" in refusal(ada)
    playing.play_out(cup)
    assert call(ada, REMOVE).status_code == 204


def test_a_match_whose_source_is_gone_is_not_played_again(ada, bob, organiser):
    cup = playing.started([uploaded_bot(ada, "mine"), uploaded_bot(bob, "rival")])
    playing.play_out(cup)
    match, client = cup.matches.first(), visitor(organiser)
    assert "Play it again" in client.get(match.get_absolute_url()).text
    first = BotVersion.objects.get(bot__name="mine")
    upload(ada, "mine")
    post(client, f"/admin/bots/botversion/{first.pk}/delete/", post="yes")
    assert "Play it again" not in client.get(match.get_absolute_url()).text
    refused = call(organiser, "POST tournaments/cup/replay-match/", match=match.pk)
    assert (refused.status_code, "mine v1 is removed" in refused.text) == (409, True)


@pytest.mark.django_db(transaction=True)
def test_a_backup_copes_with_a_source_that_goes_while_it_runs(ada, tmp_path, files, monkeypatch):
    uploaded_bot(ada, "mine", versions=2)
    write_file = backup._write_file

    def remove_first(*arguments):
        assert call(ada, REMOVE).status_code == 204
        return write_file(*arguments)

    monkeypatch.setattr(backup, "_write_file", remove_first)
    assert backup.back_up(tmp_path / "site.zip").files == len(sources(files)) == 1
    with ZipFile(tmp_path / "site.zip") as archive:
        assert b'"status":"removed","file":""' in archive.read("tables/bots_botversion.jsonl")
    sources(files)[0].unlink()
    with pytest.raises(backup.BackupError, match="is missing"):
        backup.back_up(tmp_path / "damaged.zip")
