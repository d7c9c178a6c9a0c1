import pytest

from tests.ladder.ladders.running import new_ladder


@pytest.fixture
def ladder(db):
    return new_ladder()
