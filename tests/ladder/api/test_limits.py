import pytest

from ladder.api.spreadsheets import csv_response
from tests.support.rows import GAME, client_of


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
