import pytest

from ladder.bots.services import ensure_house_bots


@pytest.fixture(autouse=True)
def house(db):
    ensure_house_bots()
