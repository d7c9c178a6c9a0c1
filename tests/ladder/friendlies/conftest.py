from functools import partial

import pytest

from ladder.bots.services import ensure_house_bots
from ladder.friendlies import playing
from workers.seats.house import HouseSeat


@pytest.fixture(autouse=True)
def house(db, monkeypatch):
    """Its quick bots play alike in every run, and within the request however slow the machine."""
    ensure_house_bots()
    monkeypatch.setattr(playing, "HouseSeat", partial(HouseSeat, luck="luck"))
    monkeypatch.setattr(playing, "QUICK_SECONDS", 600)
