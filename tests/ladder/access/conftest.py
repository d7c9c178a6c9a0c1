import pytest

from tests.ladder.api.world import build


@pytest.fixture
def world(db):
    return build()
