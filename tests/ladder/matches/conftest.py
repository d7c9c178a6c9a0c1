import pytest

from ladder.matches import challenges
from tests.support.rows import GAME, hosted_bot, house_bot


@pytest.fixture
def match(ada):
    return challenges.challenge(ada, GAME, [hosted_bot(ada, "mine"), house_bot("random")])
