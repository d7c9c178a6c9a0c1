import pytest

from tests.ladder.competitions.course import class_of_two_teams


@pytest.fixture
def course(db):
    return class_of_two_teams()
