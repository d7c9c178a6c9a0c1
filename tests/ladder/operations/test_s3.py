"""A site whose files are in a bucket of a real S3 server."""

import hashlib
import io
import random
import sys
import tracemalloc
import uuid
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.utils import timezone

from ladder import buckets, files, outages, s3
from ladder.access import SITE
from ladder.bots import services as bots
from ladder.bots.models import BotVersion
from ladder.matches import challenges
from ladder.matches.models import Match
from ladder.operations import backup, retention
from ladder.removal import competitions, people, versions
from tests.ladder.competitions.course import class_of_two_teams
from tests.ladder.removal import steps
from tests.support.rows import GAME, add_workers, client_of, house_bot
from tests.support.s3 import S3, client_settings
from tests.support.site import free_port
from workers.environment import CannotServe

MB = 1024 * 1024
VERSIONS = "/api/v1/bots/mine/versions/"


@pytest.fixture(scope="module")
def server():
    with S3() as running:
        yield running


class Place:
    """A prefix of the test's own, where the site keeps its files."""

    def __init__(self, server, settings, monkeypatch):
        self.server, self.settings, self.monkeypatch = server, settings, monkeypatch
        self.prefix = uuid.uuid4().hex
        self.address = f"s3://{server.bucket}/{self.prefix}"
        self.use(self.address)

    def use(self, storage, **changes):
        for name, value in (self.server.settings | changes).items():
            self.monkeypatch.setenv(name, value)
        self.settings.STORAGES = self.settings.STORAGES | {"default": buckets.storage(storage)}

    def cut_off(self):
        self.use(self.address, **client_settings(f"http://127.0.0.1:{free_port()}"))

    def names(self):
        return self.server.names(self.prefix)


@pytest.fixture
def place(server, db, settings, monkeypatch):
    add_workers()
    return Place(server, settings, monkeypatch)


def send(user, source):
    file = {"file": ContentFile(source, "bot.py")}
    return client_of(user).post(VERSIONS, file, format="multipart")


def played(owner, bot):
    return steps.start(challenges.challenge(owner, GAME, [bot, house_bot("random")]))()


def test_a_large_upload_comes_back_whole_a_block_at_a_time(place, ada, monkeypatch):
    monkeypatch.setattr(s3, "BLOCK_BYTES", MB)
    bots.register_bot(ada, "mine", GAME, "hosted")
    version = send(ada, random.Random(0).randbytes(9 * MB)).json()
    assert place.names() == [BotVersion.objects.get(bot__name="mine").file.name]
    digest = hashlib.sha256()
    tracemalloc.start()
    try:
        response = client_of(ada).get(f"{VERSIONS}1/source/")
        for chunk in response.streaming_content:
            digest.update(chunk)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (digest.hexdigest(), int(response["Content-Length"])) == (
        version["sha256"],
        version["size"],
    )
    assert peak < 6 * MB


def test_an_identical_upload_that_is_refused_leaves_the_live_one(place, ada, settings):
    settings.STORED_MB_PER_OWNER = 1
    bots.register_bot(ada, "mine", GAME, "hosted")
    source = random.Random(0).randbytes(600_000)
    assert [send(ada, source).status_code for _ in range(2)] == [201, 429]
    assert len(place.names()) == 1
    kept = client_of(ada).get(f"{VERSIONS}1/source/").getvalue()
    assert ZipFile(io.BytesIO(kept)).read("bot.py") == source


def test_a_file_that_the_first_release_gave_two_versions_goes_with_the_last(place, ada, bob):
    hers, his = (steps.uploaded_bot(user, f"of-{user}").active_version for user in (ada, bob))
    default_storage.delete(his.file.name)
    BotVersion.objects.filter(pk=his.pk).update(file=hers.file.name)
    for version, left in ((hers, [hers.file.name]), (his, [])):
        versions.mark_removed(BotVersion.objects.filter(pk=version.pk))
        versions.delete_files()
        assert place.names() == left


def test_a_replay_is_served_by_the_site_rid_of_an_erased_name_and_expired(place, ada, settings):
    match = played(ada, steps.uploaded_bot(ada, "mine"))
    assert steps.read(f"matches/{match.pk}/")["replay"].startswith("http://testserver/api/")
    with pytest.raises(ValueError, match="no address"):
        default_storage.url(match.replay.name)
    assert steps.verified_names(steps.download(match))[0] == "mine"

    people.erase(SITE, ada)
    steps.tidy()
    assert place.names() == [match.replay.name]
    with default_storage.open(match.replay.name) as stored:
        assert steps.verified_names(stored)[0] == match.seats.get(number=0).bot.name != "mine"

    settings.KEEP_REPLAYS_DAYS = 1
    retention.tick(timezone.now() + timedelta(days=2))
    assert place.names() == []


def test_a_competition_is_exported_and_erased(place):
    course = class_of_two_teams()
    export = ZipFile(io.BytesIO(course.host.get(f"{course.url}export.zip").getvalue()))
    assert export.read(f"Red-{course.red['id']}/bot.py") == b"print('red 1')"

    place.cut_off()
    course.host.raise_request_exception = False
    assert course.host.get(f"{course.url}export.zip").status_code == 503

    place.use(place.address)
    assert place.names()
    competitions.erase(SITE, BotVersion.objects.latest("pk").bot.competition, "cs101")
    for _ in range(3):
        steps.tidy()
    assert place.names() == []


@pytest.mark.parametrize("overwrites", ["true", "false"])
def test_a_file_keeps_its_name_on_a_storage_given_as_json(place, overwrites):
    options = f'"bucket_name": "{place.server.bucket}", "location": "{place.prefix}"'
    options += f', "file_overwrite": {overwrites}'
    place.use(f'{{"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": {{{options}}}}}')
    for content in (b"old", b"new"):
        files.put("replays/1", ContentFile(content))
    assert (place.names(), default_storage.open("replays/1").read()) == (["replays/1"], b"new")


def test_an_empty_file_is_read_and_a_missing_one_is_not_found(place):
    files.put("empty", ContentFile(b""))
    assert default_storage.open("empty").read() == b""
    with pytest.raises(FileNotFoundError):
        default_storage.open("missing")


def test_a_wrong_bucket_is_not_taken_for_missing_files(place, ada, isolated_failures):
    match = played(ada, steps.uploaded_bot(ada, "mine"))
    place.use("s3://no-such-bucket")
    people.erase(SITE, ada)
    steps.tidy()
    assert "Cannot use the S3 storage" in isolated_failures[-1]
    isolated_failures.clear()
    assert Match.objects.get(pk=match.pk).replay == match.replay


@pytest.mark.parametrize("trouble", ["no server", "wrong key"])
def test_storage_that_is_away_is_a_503_that_says_so(place, ada, client, trouble):
    bots.register_bot(ada, "mine", GAME, "hosted")
    report = steps.start(challenges.challenge(ada, GAME, [house_bot("random")] * 2))
    assert (client.get("/readyz").status_code, place.names()) == (200, [])
    if trouble == "no server":
        place.cut_off()
    else:
        place.use(place.address, AWS_SECRET_ACCESS_KEY="wrong")
    assert client.get("/readyz").json() == {"database": True, "storage": False}
    author = client_of(ada)
    author.raise_request_exception = False
    upload = author.post(VERSIONS, {"file": ContentFile(b"1", "bot.py")}, format="multipart")
    assert upload.status_code == 503
    assert upload.json() == {"detail": "Cannot use the S3 storage. Try again later."}
    with pytest.raises(Exception) as failure:
        report()
    assert outages.behind(failure.value).status == 503

    place.use(place.address)
    assert report().status == "finished"


def contents(file):
    with file, ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "files/" in name}


@pytest.mark.django_db(transaction=True)
def test_a_site_moves_from_a_folder_to_s3_by_a_backup_kept_there(
    place, ada, settings, tmp_path, monkeypatch
):
    settings.MEDIA_ROOT = tmp_path / "folder"
    place.use("")
    played(ada, steps.uploaded_bot(ada, "mine"))
    send(ada, random.Random(0).randbytes(6 * MB))
    monkeypatch.setattr(s3, "PART_BYTES", 5 * MB)
    saved = f"{place.address}-backups/site.zip"
    assert backup.back_up(saved).files == 3

    call_command("flush", interactive=False)
    place.use(place.address)
    backup.restore(saved)
    backup.back_up(tmp_path / "moved.zip")
    folder = settings.MEDIA_ROOT
    assert contents((tmp_path / "moved.zip").open("rb")) == {
        f"files/{path.relative_to(folder)}": path.read_bytes() for path in folder.rglob("*.*")
    }

    # A backup that fails leaves the last one, and no parts.
    client, where = place.server.client, {"Bucket": place.server.bucket}
    before = client.head_object(**where, Key=f"{place.prefix}-backups/site.zip")["ETag"]
    default_storage.delete(BotVersion.objects.exclude(file="").earliest("pk").file.name)
    monkeypatch.setattr(backup, "MOST_TRIES", 1)
    with pytest.raises(backup.BackupError, match="is missing"):
        backup.back_up(saved)
    assert client.head_object(**where, Key=f"{place.prefix}-backups/site.zip")["ETag"] == before
    assert not client.list_multipart_uploads(**where).get("Uploads")


@pytest.mark.parametrize(
    ("setting", "advice"), [("s3://", "no bucket"), ("/srv/files", "s3://BUCKET"), ("{}", "JSON")]
)
def test_a_wrong_setting_says_what_to_write(setting, advice):
    with pytest.raises(CannotServe, match=advice):
        buckets.storage(setting)


def test_without_the_extra_an_address_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "storages", None)
    with pytest.raises(CannotServe, match=r"pip install '\.\[s3\]'"):
        buckets.storage("s3://bucket")
