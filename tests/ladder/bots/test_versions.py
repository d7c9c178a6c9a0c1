import hashlib
import io
import zipfile

import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from engines.faults import Cause
from engines.records import Outcome
from ladder.access import SITE
from ladder.bots import services
from ladder.bots.models import Worker
from ladder.matches import attempts, dispatch, recovery, validation
from ladder.matches import services as matches
from ladder.matches.models import Match
from tests.ladder.web.pages import visitor, words
from tests.support.rows import GAME, add_workers, begin, client_of, finish, hello, remote_bot
from workers.seats.base import BotFault
from workers.tickets import Report, SeatReport

VERSIONS = "/api/v1/bots/mine/versions/"


@pytest.fixture
def bot(ada):
    services.ensure_house_bots()
    add_workers()
    return services.register_bot(ada, "mine", GAME, "hosted")[0]


def upload(user, name="bot.py", content=b"print('hello')"):
    file = SimpleUploadedFile(name, content)
    return client_of(user).post(VERSIONS, {"file": file}, format="multipart")


def validation_of(number):
    for _ in range(2):
        validation.tick(timezone.now())
    return Match.objects.get(seats__bot__name="mine", seats__version__number=number)


def statuses(bot):
    validation.tick(timezone.now())
    return list(bot.versions.order_by("number").values_list("status", flat=True))


def test_a_version_takes_over_only_once_it_has_played_its_validation(ada, bot):
    upload(ada)
    finish(validation_of(1), [2, 1])
    assert upload(ada).json()["status"] == "validating"
    assert statuses(bot) == ["active", "validating"]
    finish(validation_of(2), [2, 1])
    assert statuses(bot) == ["retired", "active"]


def test_a_rejected_version_shows_its_traceback_to_its_owner_alone(ada, bob, organiser, bot):
    upload(ada)
    finish(validation_of(1), [2, 1], faults={0: Cause.CRASHED}, log="NameError: x\0")
    assert statuses(bot) == ["rejected"]
    logs = [
        client_of(user).get(f"{VERSIONS}1/").json()["log"] for user in (None, bob, ada, organiser)
    ]
    assert logs[:2] == [None, None]
    assert all("crashed" in log and "NameError: x" in log for log in logs[2:])
    assert client_of(ada).post(f"{VERSIONS}1/activate/").status_code == 409


def test_a_rejected_versions_log_says_each_thing_once(ada, bot):
    upload(ada)
    fault = BotFault(Cause.CRASHED, "The bot exited.", quoting="NameError: x").fault
    seats = [SeatReport(fault, 1, 1, "NameError: x"), SeatReport(None, 1, 1, "")]
    result = Report(Outcome([2, 1], [0, 0], "forfeit"), seats)
    attempts.report(begin(validation_of(1)), result, ContentFile(b"replay"))
    assert statuses(bot) == ["rejected"]
    assert bot.versions.get().log.endswith("crashed. The bot exited.\n\nNameError: x")
    assert client_of(ada).get(f"{VERSIONS}1/").json()["cause"] == "crashed"


def test_a_slow_validation_does_not_displace_a_later_upload(ada, bot):
    upload(ada)
    upload(ada)
    finish(validation_of(2), [1, 2])
    statuses(bot)
    finish(validation_of(1), [1, 2])
    assert statuses(bot) == ["retired", "active"]


def test_a_validation_that_never_ends_in_a_result_rejects_with_that_reason(ada, bot):
    upload(ada)
    matches.cancel(SITE, validation_of(1))
    assert statuses(bot) == ["rejected"]
    assert "Submit it again" in bot.versions.get().log


def test_rollback_is_one_call(ada, bob, bot):
    for number in (1, 2):
        upload(ada)
        finish(validation_of(number), [1, 2])
    statuses(bot)
    assert client_of(bob).post(f"{VERSIONS}1/activate/").status_code == 403
    assert client_of(ada).post(f"{VERSIONS}1/activate/").json()["status"] == "active"
    assert statuses(bot) == ["active", "retired"]
    assert client_of(None).get("/api/v1/bots/mine/").json()["version"] == 1


def test_the_source_has_the_listed_hash_and_is_private(ada, bob, bot):
    version = upload(ada).json()
    source = client_of(ada).get(f"{VERSIONS}1/source/").getvalue()
    assert hashlib.sha256(source).hexdigest() == version["sha256"]
    assert zipfile.ZipFile(io.BytesIO(source)).read("bot.py") == b"print('hello')"
    refusals = [client_of(user).get(f"{VERSIONS}1/source/").status_code for user in (None, bob)]
    assert refusals == [401, 403]
    assert upload(bob).status_code == 403


def test_a_language_that_the_site_lacks_is_refused_with_that_reason(ada, bot):
    assert client_of(None).get("/api/v1/site/").json()["languages"] == {"python": "3.11"}
    (message,) = upload(ada, "bot.rs", b"fn main() {}").json()["file"]
    assert "rust" in message
    assert "only python" in message


def test_without_a_sandbox_uploads_are_refused_with_the_workers_advice(ada, bot):
    recovery.greet(hello(hosting_problem="Install bubblewrap."))
    response = upload(ada)
    assert response.status_code == 409
    assert "Install bubblewrap." in response.json()["detail"]


def test_a_broken_archive_is_refused_and_leaves_no_version(ada, bot):
    assert upload(ada, "bot.zip", b"PK\x03\x04 broken").status_code == 400
    assert not bot.versions.exists()


def test_uploads_have_a_size_limit_and_an_hourly_quota(ada, bot, settings):
    settings.UPLOAD_MB, settings.UPLOADS_PER_HOUR = 1, 1
    assert upload(ada, content=b"#" * 1_100_000).status_code == 413
    assert [upload(ada).status_code for _ in range(2)] == [201, 429]


def test_a_remote_bot_declares_a_version_without_a_file(ada):
    remote_bot(ada, "mine")
    declared = client_of(ada).post(VERSIONS).json()
    assert (declared["number"], declared["status"]) == (2, "active")
    assert upload(ada).status_code == 409


def zip_of(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def test_an_upload_says_how_it_was_read_and_that_it_is_unchanged_to_its_owner_alone(ada, bob, bot):
    first, second = upload(ada).json(), upload(ada).json()
    assert (first["entry"], first["built"], first["warnings"]) == ("bot.py", "run with Python", [])
    assert second["warnings"] == ["Nothing has changed: these are the same files as version 1."]
    seen = client_of(bob).get(f"{VERSIONS}2/").json()
    assert (seen["entry"], seen["built"], seen["warnings"]) == (None, None, None)


def test_a_bot_toml_of_another_game_is_refused_unless_overruled(ada, bot):
    def send(**fields):
        content = zip_of({"bot.py": "", "bot.toml": 'game = "Chess"'})
        return {"file": SimpleUploadedFile("bot.zip", content), **fields}

    said = f"is for chess, and mine plays {GAME}"
    refused = client_of(ada).post(VERSIONS, send(), format="multipart")
    assert refused.status_code == 400
    assert said in str(refused.json())
    assert said in words(visitor(ada).post("/bots/mine/versions/", send(), follow=True))
    taken = client_of(ada).post(VERSIONS, send(any_game=True), format="multipart")
    assert taken.json()["number"] == 1
    assert said in taken.json()["warnings"][0]


def test_a_package_that_the_site_lacks_is_refused_before_any_build(ada, bot):
    refused = upload(ada, "b.zip", zip_of({"bot.py": "import torch", "requirements.txt": "torch"}))
    assert "imports torch, which the site lacks. It has numpy." in str(refused.json())
    assert not bot.versions.exists()


def test_a_project_goes_only_to_a_worker_that_has_its_builder(ada, bot):
    upload(ada, "b.zip", zip_of({"ai/__main__.py": "from . import x", "ai/x.py": ""}))
    match, released = validation_of(1), []
    for builders in ([], ["projects"]):
        recovery.greet(hello(builders=builders))
        lack = attempts.what_it_lacks(
            Worker.objects.get(name=hello().name), match, match.seats.all()
        )
        dispatch.release(timezone.now(), lambda match, queue, priority: released.append(match))
        assert (released, bool(lack)) == (([match.pk], False) if builders else ([], True))


@pytest.mark.parametrize("newer_languages", [{"python": "3.11"}, {"rust": "1"}])
def test_a_new_upload_goes_to_a_worker_of_1_0_0_only_if_no_newer_one_can_play_it(
    ada, bot, newer_languages
):
    upload(ada, "bot.py", b"def choose(turn): ...")
    newer = {"name": "core@new", "takes_any_broker_queue": True, "languages": newer_languages}
    # With fewer rules the old worker would be offered the match first.
    recovery.greet(hello(rules_versions={GAME: validation_of(1).rules_version}))
    recovery.greet(hello(**newer))
    queues = []
    dispatch.release(timezone.now(), lambda match, queue, priority: queues.append(queue))
    assert [queue == "core" for queue in queues] == ["python" not in newer_languages]
