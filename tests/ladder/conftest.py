from itertools import count
from types import SimpleNamespace

import pytest

from engines.chance import seed_hash


@pytest.fixture(autouse=True)
def same_deals(monkeypatch):
    """The site's secret seeds, in this process, are the same in every run."""
    serials = count()
    known = SimpleNamespace(token_hex=lambda size: seed_hash(f"deal {next(serials)}")[: 2 * size])
    monkeypatch.setattr("ladder.matches.services.secrets", known)
