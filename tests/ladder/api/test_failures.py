"""What programs and people are told when no view has answered."""

import httpx
import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.test import Client

from ladder.bots import fleet, services
from ladder.runtime import addresses
from tests.drill import processes
from tests.support.rows import GAME, add_workers, client_of
from tests.support.site import Site, free_port, wait_for


@pytest.mark.parametrize(
    ("method", "path", "headers", "status"),
    [
        ("GET", "/api/v2/bots/", {}, 404),
        ("PUT", "/api/v1/games/", {}, 405),
        ("GET", "/api/v1/games/", {"Host": "elsewhere.example"}, 400),
    ],
)
def test_an_error_outside_the_views_is_json(ada, method, path, headers, status):
    response = client_of(ada).generic(method, path, headers=headers)
    assert response.status_code == status
    assert response.json()["detail"]


def test_a_bug_is_a_500_that_keeps_its_details_for_the_log(db, monkeypatch, caplog):
    monkeypatch.setattr(fleet, "hosting", lambda: connection.cursor().execute("SELECT secret"))
    response = Client(raise_request_exception=False).get("/api/v1/site/")
    assert response.status_code == 500
    assert "secret" not in response.json()["detail"]
    assert "Traceback" in caplog.text


def refuse_versions(execute, sql, *rest):
    """The database raises its own error for a full disk, once the archive is stored."""
    if sql.startswith('INSERT INTO "bots_botversion"'):
        with connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                cursor.execute("DO $$ BEGIN RAISE disk_full; END $$")
            cursor.execute("PRAGMA max_page_count = 1")
            try:
                cursor.execute("CREATE TABLE ballast AS SELECT zeroblob(50000000)")
            finally:
                connection.connection.execute("PRAGMA max_page_count = 1000000000")
    return execute(sql, *rest)


@pytest.mark.django_db(transaction=True)
def test_a_full_database_is_a_507_and_keeps_no_archive(ada, settings, tmp_path, caplog):
    settings.MEDIA_ROOT = tmp_path
    add_workers()
    services.register_bot(ada, "mine", GAME, "hosted")
    author = client_of(ada)
    author.raise_request_exception = False
    with connection.execute_wrapper(refuse_versions):
        file = {"file": ContentFile(b"print()", "bot.py")}
        response = author.post("/api/v1/bots/mine/versions/", file, format="multipart")
    assert response.status_code == 507
    assert "database's disk is full" in response.json()["detail"]
    assert list((tmp_path / "bots").iterdir()) == []
    assert "is full" in caplog.text and "Traceback" not in caplog.text


@pytest.mark.parametrize("command", ["up", "manage showmigrations"])
def test_a_command_names_an_unreachable_database_in_one_line(tmp_path, command):
    port = free_port()
    site = Site(tmp_path, DATABASE_URL=f"postgres://ladder@127.0.0.1:{port}/ladder")
    ports = [f"--port={site.port}", f"--grpc-port={site.grpc_port}"] * (command == "up")
    refused = site.ladder(*command.split(), *ports)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1), refused.stderr
    assert "Cannot use the database" in refused.stderr and str(port) in refused.stderr


def test_a_web_server_without_its_database_says_so_to_each_in_their_own_form(tmp_path):
    port = free_port()
    away = f"postgres://ladder@127.0.0.1:{free_port()}/ladder"
    settings = processes.environment(LADDER_DATA=str(tmp_path), DATABASE_URL=away)
    command = ["ladder", "serve", "web", "--host=127.0.0.1", f"--port={port}", "--processes=1"]
    with (
        processes.Role("web", tmp_path, command, settings) as role,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as web,
    ):
        wait_for(lambda: addresses.listening("127.0.0.1", port), "the web server")
        api, page = web.get("/api/v1/bots/"), web.get("/bots/")
        overlong = web.get(f"/api/v1/bots/?owner={'a' * 5000}")
    assert (api.status_code, page.status_code) == (503, 503)
    assert api.json() == {"detail": "Cannot use the database. Try again later."}
    assert "<h1>Cannot use the database</h1>" in page.text
    assert overlong.is_client_error and "too large" in overlong.json()["detail"]
    assert "Traceback" not in role.log.read_text()
