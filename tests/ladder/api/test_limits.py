import io
import random
from uuid import uuid4

import httpx
import pytest
from django.core.files.base import ContentFile
from django.core.handlers.wsgi import WSGIRequest
from django.test import Client

from ladder.api.limits import refuse_unreadable_content_types
from ladder.api.spreadsheets import csv_response
from tests.support.rows import GAME, PASSWORD, add_workers, client_of, hosted_bot


def post(user, body):
    return client_of(user).post("/api/v1/bots/", body, content_type="application/json")


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"a":' + b"[" * 100_000, 400, "not a JSON object"),
        (b'{"a":' + b"[" * 20 + b"]" * 20 + b"}", 400, "nested"),
        (b'{"name": "a\\u0000"}', 400, "NUL"),
        (b"[]", 400, "not a JSON object"),
        (b"\xff\xfe", 400, "not a JSON object"),
        (b" " * 2_000_000, 413, "limit of 1 MB"),
    ],
    ids=["endless", "deep", "nul", "list", "not-utf-8", "large"],
)
def test_an_unfit_body_is_refused_with_the_cause(ada, body, status, cause):
    response = post(ada, body)
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_json_saved_with_a_byte_order_mark_is_read(ada):
    body = f'\ufeff{{"name": "b", "game": "{GAME}", "kind": "hosted"}}\r\n'
    assert post(ada, body.encode()).status_code == 201


@pytest.mark.parametrize("address", ["/api/v1/bots/a%00/", "/api/v1/bots/?owner=%00"])
def test_a_nul_in_the_address_is_refused(client, address):
    assert client.get(address).status_code == 400


def test_a_route_without_its_slash_says_so(ada):
    response = client_of(ada).post("/api/v1/bots", {})
    assert response.status_code == 404
    assert "slash" in response.json()["detail"]


def test_text_never_becomes_a_formula_and_numbers_stay_numbers():
    response = csv_response("t.csv", ["a", "b"], [["=1+1", -5], ["@x", "plain"]])
    assert response.content.decode().splitlines() == ["a,b", "'=1+1,-5", "'@x,plain"]


class Unread(io.RawIOBase):
    def read(self, size=-1):
        pytest.fail("The body was read.")


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/api/v1/tokens/", 413),
        ("/account/login/", 413),
        ("/api/v1/bots/mine/versions/", 401),
        ("/bots/mine/versions/", 302),
        (f"/worker/v1/attempts/{uuid4()}/report/", 401),
    ],
    ids=["tokens", "login", "upload", "upload-form", "report"],
)
def test_a_strangers_large_form_is_refused_unread(ada, path, status):
    hosted_bot(ada, "mine")
    client = Client(enforce_csrf_checks=True)
    client.cookies["csrftoken"] = "a" * 32
    body = {"CONTENT_TYPE": "multipart/form-data; boundary=b", "CONTENT_LENGTH": "100000000"}
    response = client.generic("POST", path, **body, **{"wsgi.input": Unread()})
    assert response.status_code == status


def test_a_chunked_body_is_not_taken_for_an_empty_one(ada):
    chunked = {"Transfer-Encoding": "chunked"}
    assert client_of(ada).generic("POST", "/api/v1/bots/", headers=chunked).status_code == 411


@pytest.mark.parametrize("parameter", ["x*=nope''a", "charset*=utf-8''%00"])
def test_a_content_type_that_django_cannot_read_is_refused(parameter):
    application = refuse_unreadable_content_types(lambda environ, _: WSGIRequest(environ))
    with httpx.Client(transport=httpx.WSGITransport(application)) as client:
        headers = {"Content-Type": f"text/plain; {parameter}"}
        response = client.post("http://localhost/api/v1/bots/", headers=headers)
    assert (response.status_code, "Content-Type" in response.json()["detail"]) == (400, True)


def upload(user, name, content):
    file = {"file": ContentFile(content, name)}
    return client_of(user).post("/api/v1/bots/mine/versions/", file, format="multipart")


def test_refused_uploads_run_out_too(ada, settings):
    settings.UPLOADS_PER_HOUR = 1
    hosted_bot(ada, "mine").versions.update(created_at="2001-01-01T00:00Z")
    add_workers()
    statuses = [upload(ada, "bot.zip", b"PK\x03\x04 broken").status_code for _ in range(3)]
    assert statuses == [400, 400, 429]


def test_an_owners_stored_files_have_a_limit_and_a_refused_one_is_not_kept(ada, settings, tmp_path):
    settings.STORED_MB_PER_OWNER, settings.MEDIA_ROOT = 1, tmp_path
    hosted_bot(ada, "mine")
    add_workers()
    source = b"#" + random.Random(0).randbytes(600_000).hex().encode()
    assert [upload(ada, "bot.py", source).status_code for _ in range(2)] == [201, 429]
    assert len(list(tmp_path.rglob("*.zip"))) == 1


def test_guesses_at_one_account_are_cut_off_from_whatever_address(ada):
    def log_in(number, password):
        given = {"name": "ada", "password": password}
        return client_of(None).post("/api/v1/tokens/", given, REMOTE_ADDR=f"127.0.0.{number}")

    assert [log_in(number, "guess").status_code for number in range(1, 6)] == [401] * 5
    assert log_in(6, PASSWORD).status_code == 429


def test_one_address_can_ask_for_only_so_many_tokens(db, monkeypatch):
    # All within one minute, however long they take.
    monkeypatch.setattr("ladder.accounts.api.LoginThrottle.timer", lambda _: 0)
    statuses = [client_of(None).post("/api/v1/tokens/", {}).status_code for _ in range(601)]
    assert statuses == [400] * 600 + [429]
