import pytest

from tests.ladder.web.pages import populate


@pytest.fixture
def world(ada, bob, organiser):
    return populate(ada, bob)
