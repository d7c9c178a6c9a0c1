"""The OpenAPI spec, and requests that schemathesis draws from it.

For a longer search: FUZZ_EXAMPLES=100 pytest tests/ladder/api/test_schema.py --timeout=0
"""

import os

import pytest
import requests
import schemathesis
from django.core.management import call_command
from hypothesis import HealthCheck, Phase, given, seed, settings

from tests.ladder.access import competition
from tests.ladder.api.routes import CALLS, client_with
from tests.ladder.api.world import undone

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "3"))
PAGING = ("cursor", "page_size")


def test_the_spec_is_valid_and_builds_without_a_warning(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "spec.yaml")
    assert "/api/v1/tournaments/{slug}/standings/" in (tmp_path / "spec.yaml").read_text()


def test_the_spec_asks_for_a_bearer_token(client):
    spec = client.get("/api/v1/schema/").json()
    ((name, scheme),) = spec["components"]["securitySchemes"].items()
    assert (scheme["type"], scheme["scheme"]) == ("http", "bearer")
    assert spec["paths"]["/api/v1/bots/"]["post"]["security"] == [{name: []}]
    assert {} in spec["paths"]["/api/v1/bots/"]["get"]["security"]


@pytest.fixture
def operations(whole_world, client):
    """Each operation of the spec, with a call that reaches a real row through it."""
    spec = schemathesis.openapi.from_dict(client.get("/api/v1/schema/").json())
    found = [
        (spec.find_operation_by_path(call.method, call.path(whole_world).partition("?")[0]), call)
        for call in CALLS + competition.CALLS
    ]
    found = [(operation, call) for operation, call in found if operation]
    assert len({operation.label for operation, _ in found}) == len(list(spec.get_all_operations()))
    return found


def check(operation, response):
    """The test client has already raised whatever would have been a 500."""
    if response.headers.get("Content-Type") == "application/json":
        operation.validate_response(
            schemathesis.Response(
                status_code=response.status_code,
                headers={"content-type": ["application/json"]},
                content=response.content,
                request=requests.Request("GET", "http://testserver").prepare(),
                elapsed=0,
                verify=False,
            )
        )


def test_good_answers_are_as_the_spec_describes_them(world, operations):
    for operation, call in operations:
        with undone():
            response = call.send(client_with(world.tokens.get(call.able_caller)), world)
        assert operation.responses.find_by_status_code(response.status_code), call.line
        check(operation, response)


def fuzz(operation, mode, path, apis):
    @seed(8)
    @settings(
        max_examples=EXAMPLES,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(generation_mode=mode))
    def send(case):
        parts = case.as_transport_kwargs(base_url="http://testserver")
        sent = requests.Request(**parts).prepare()
        address = f"{path}?{sent.path_url.partition('?')[2]}"
        content_type = sent.headers.get("Content-Type", "")
        for api in apis:
            with undone():
                response = api.generic(case.method, address, sent.body or b"", content_type)
            check(operation, response)

    send()


def test_no_generated_request_breaks_a_route(world, operations):
    calls = {operation.label: (operation, call) for operation, call in reversed(operations)}
    for operation, call in calls.values():
        callers = ["owner", "organiser"] if "owner" in call.callers else [call.able_caller]
        apis = [client_with(world.tokens[caller]) for caller in callers]
        path = call.path(world).partition("?")[0]
        if operation.body or len(operation.query) > len(PAGING):
            for mode in schemathesis.GenerationMode:
                fuzz(operation, mode, path, apis)
