import pytest

from ladder.matches import services
from tests.support.rows import GAME, hosted_bot, house_bot


@pytest.fixture
def match(ada):
    return services.challenge(ada, GAME, [hosted_bot(ada, "mine"), house_bot("random")])
