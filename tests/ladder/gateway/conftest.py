import pytest

from tests.support.gateways import Rig


@pytest.fixture
def rig(transactional_db):
    with Rig() as rig:
        yield rig


@pytest.fixture
def gateway(rig):
    return rig.gateway()
