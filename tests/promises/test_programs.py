"""A program written against a release keeps working."""

import json

import pytest

from tests.promises import breaks, surface
from tests.promises.releases import RELEASES


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
@pytest.mark.parametrize("current", surface.SURFACES)
def test_nothing_that_a_release_offered_is_gone_or_changed(release, current):
    released = json.loads((release / f"{current.__name__}.json").read_text())
    assert list(getattr(breaks, current.__name__)(released, current())) == []


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("openapi", '"/api/v1/matches/{id}/replay/"', '"/api/v1/matches/{id}/record/"'),
        ("openapi", '"elo"', '"rating"'),
        ("openapi", '"swiss"', '"dutch"'),
        ("proto", '"number": 2', '"number": 9'),
        ("proto", '"Play"', '"Connect"'),
        ("games", '"yellowcake"', '"ore"'),
        ("games", '"integer"', '"string"'),
        ("stdio", '"time_left_ms"', '"time_left"'),
        ("commands", '"--grpc-port"', '"--bot-port"'),
        ("python", '"choose"', '"policy"'),
    ],
)
def test_a_breaking_change_is_noticed(name, old, new):
    text = (RELEASES[0] / f"{name}.json").read_text()
    assert list(getattr(breaks, name)(json.loads(text), json.loads(text.replace(old, new))))


def test_a_new_field_breaks_only_programs_that_would_have_to_send_it():
    old = {"type": "object", "properties": {}}
    new = {"type": "object", "properties": {"more": {"type": "integer"}}, "required": ["more"]}
    assert not list(breaks.Schemas(old, new, sends=False).breaks(old, new, ""))
    assert list(breaks.Schemas(old, new, sends=True).breaks(old, new, ""))
