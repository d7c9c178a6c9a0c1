from datetime import timedelta

import pytest
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from ladder.matches import attempts, challenges
from ladder.matches.models import Match
from tests.support.rows import GAME, begin, finish, house_bot, remote_bot


@pytest.fixture
def busy_site(ada):
    remote_bot(ada, "far", capacity=1)
    lost, running, done = (
        challenges.challenge(ada, GAME, [house_bot("random")] * 2) for _ in "123"
    )
    attempts.abort(begin(lost), "<b>the disk is full</b>")
    begin(running)
    finish(done, [1, 2])
    Match.objects.filter(pk=done.pk).update(finished_at=timezone.now() - timedelta(minutes=5))


def test_metrics_count_queues_workers_bots_and_trouble(busy_site, client, settings):
    settings.METRICS_TOKEN = "scraper"
    text = client.get("/metrics", HTTP_AUTHORIZATION="Bearer scraper").content.decode()
    values = {
        (sample.name, *sorted(sample.labels.values())): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert values["ladder_open_matches", "challenge", "core", "queued"] == 1
    assert values["ladder_open_matches", "challenge", "core", "running"] == 1
    assert (values["ladder_worker_slots", "core"], values["ladder_worker_slots", "remote"]) == (
        2,
        0,
    )
    assert values["ladder_connected_bots", "127.0.0.1:1"] == 1
    assert values["ladder_recent_lost_attempts",] == 1
    assert values["ladder_scheduler_lag_seconds",] >= 300


@pytest.mark.parametrize(("token", "given"), [("", "Bearer "), ("scraper", "Bearer guess")])
def test_metrics_need_their_token(client, settings, token, given):
    settings.METRICS_TOKEN = token
    assert client.get("/metrics", HTTP_AUTHORIZATION=given).status_code == 401


def test_readiness_names_what_is_wrong_while_liveness_stays(db, client, settings, tmp_path):
    assert client.get("/readyz").json() == {"database": True, "storage": True}
    (tmp_path / "file").touch()
    settings.MEDIA_ROOT = tmp_path / "file"
    MigrationRecorder.Migration.objects.filter(app="tournaments").delete()
    response = client.get("/readyz")
    assert (response.status_code, response.json()) == (503, {"database": False, "storage": False})
    assert client.get("/healthz").status_code == 200


def test_only_organisers_see_workers_queues_and_lost_attempts(busy_site, client, ada, organiser):
    assert client.get("/operations/").status_code == 302
    client.force_login(ada)
    assert client.get("/operations/").status_code == 403
    client.force_login(organiser)
    page = client.get("/operations/").content.decode()
    assert "core@test" in page
    assert "&lt;b&gt;the disk is full" in page
    assert "Is a scheduler running?" in page
