import pytest

from tests.ladder.access import competition
from tests.ladder.api.world import build


@pytest.fixture
def world(db):
    return build()


@pytest.fixture
def whole_world(world):
    return competition.add_to(world)
