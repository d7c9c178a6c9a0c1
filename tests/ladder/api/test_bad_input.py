"""Values and framings that have broken one layer or another, sent to every route."""

import json
from base64 import b64encode
from urllib.parse import urlencode

import pytest
from django.urls import resolve

from ladder.ladders.serializers import LadderSerializer
from ladder.tournaments.serializers import NewTournamentSerializer
from tests.ladder.access import competition
from tests.ladder.api.routes import CALLS, TOURNAMENT, client_with
from tests.ladder.api.world import undone
from tests.support.rows import add_workers, client_of, hosted_bot

PUBLIC = [call for call in CALLS if not call.line.split()[1].startswith("/")]
FORM, JSON, MULTIPART = (
    "application/x-www-form-urlencoded",
    "application/json",
    "multipart/form-data",
)
JSON_VALUES = [None, 10**30, [{"a": []}], "0001-01-01T00:00+23:59"]
FORM_VALUES = ["a\0", '{"\\ud800": NaN}', "[" * 5000]
OPTIONAL = {
    "POST ladders/": LadderSerializer,
    "POST tournaments/": NewTournamentSerializer,
}


@pytest.fixture
def api(world):
    return client_with(world.tokens["organiser"])


def answered(api, method, path, body=b"", content_type=JSON):
    """The test client raises whatever would have been a 500."""
    with undone():
        response = api.generic(method, path, body, content_type)
    assert response.status_code < 400 or response.json()["detail"], (path, body)
    return response.status_code


def fields_of(call):
    if call.line not in OPTIONAL:
        return {*call.body, *(["options"] if call.line == "POST matches/" else [])}
    return {name for name, field in OPTIONAL[call.line]().fields.items() if not field.read_only}


def test_no_value_of_any_field_breaks_a_route(whole_world):
    statuses, world = set(), whole_world
    for call in PUBLIC + [call for call in competition.CALLS if "competitions/" in call.line]:
        api = client_with(world.tokens.get(call.able_caller))
        good, path = call.data(world) if not call.files else {}, call.path(world)
        for name in fields_of(call):
            for value in JSON_VALUES:
                statuses.add(answered(api, call.method, path, json.dumps(good | {name: value})))
            for value in FORM_VALUES:
                body = urlencode(good | {name: value}, doseq=True)
                statuses.add(answered(api, call.method, path, body, FORM))
    assert statuses >= {201, 400}


@pytest.mark.parametrize("position", ["abc", "9" * 30, "%00", "", "1.5"])
def test_a_made_up_cursor_is_refused(ada, position):
    cursor = b64encode(f"p={position}".encode()).decode()
    for given in (cursor, "é", "x"):
        refused = client_with(None).get("/api/v1/matches/", {"cursor": given})
        assert (refused.status_code, list(refused.json())) == (400, ["cursor", "detail"])


def test_no_query_or_address_breaks_a_route(api, world):
    names = ["page_size", "season", "game", "status", "bot", "owner", "format"]
    reads = {resolve(c.path(world)).route: c.path(world) for c in PUBLIC if c.method == "GET"}
    for path in reads.values():
        for value in ("9" * 30, "%ED%A0%80"):
            answered(api, "GET", f"{path}?{'&'.join(f'{name}={value}' for name in names)}")
            parts = path.split("/")
            if len(parts) > 5:
                parts[4] = value
                assert answered(api, "GET", "/".join(parts)) == 404


def part(disposition, content=b"print()"):
    return b"--b\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n" % (disposition, content)


@pytest.mark.parametrize(
    ("content_type", "body", "status"),
    [
        (MULTIPART, b"no boundary", 400),
        (f"{MULTIPART}; boundary=é", b"x", 400),
        (f"{MULTIPART}; boundary=b", b"--b\r\n" + b"x" * 5000, 400),
        (f"{MULTIPART}; boundary=b", part(b'name="file"; filename="bot.py"')[:-4], 400),
        (f"{MULTIPART}; boundary=b", part(b"name=file; filename*=nope''%ff") + b"--b--", 400),
        (f"{MULTIPART}; boundary=b", part(b'name="file"; filename=".."') + b"--b--", 400),
        (f"{MULTIPART}; boundary=b", part(b'name="file"; filename="\0\xff.py"') + b"--b--", 400),
        (f"{MULTIPART}; boundary=b", part(b'name="file"; filename="a.py"') * 200, 400),
        (f"{MULTIPART}; boundary=b", part(b'name="file"', b"x" * 3_000_000), 400),
        (f"{MULTIPART}; boundary=b; charset=rot13", part(b'name="file"'), 415),
        (f"{FORM}; charset=unicode_escape", b"file=\\ud800", 415),
        (FORM, b"a=1&" * 2000, 400),
        (JSON, b'{"\\ud800": 1}', 400),
        ("text/plain", b"print()", 415),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_malformed_upload_gets_a_clear_answer(ada, content_type, body, status):
    hosted_bot(ada, "mine")
    add_workers()
    path = "/api/v1/bots/mine/versions/"
    assert answered(client_of(ada), "POST", path, body, content_type) == status


@pytest.mark.parametrize("token", ["é\xff", "a\0b", "a b", "0" * 64])
@pytest.mark.parametrize("path", ["/api/v1/bots/", "/worker/v1/hello/"])
def test_a_garbled_token_is_only_a_wrong_one(db, path, token):
    assert answered(client_with(token), "POST", path) == 401


@pytest.mark.parametrize(
    "body", [b"", b"[]", b'{"name": "\xff"}', b'{"a":' + b"[" * 100_000], ids=len
)
def test_a_garbled_call_from_a_worker_is_refused(db, settings, body):
    assert answered(client_with(settings.WORKER_TOKEN), "POST", "/worker/v1/hello/", body) == 400


def test_a_start_may_have_any_offset(organiser):
    given = TOURNAMENT | {"starts_at": "2130-01-01T00:00-23:00"}
    created = client_of(organiser).post("/api/v1/tournaments/", given)
    assert created.json()["starts_at"] == "2130-01-01T23:00:00Z"
