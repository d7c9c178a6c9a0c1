"""Keeps one failing piece of the scheduler's work from stopping the rest."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ladder import outages
from workers.logs import LOG_AGAIN_SECONDS

logger = logging.getLogger(__name__)

_logged_at: dict[str, float] = {}


@contextmanager
def isolated(work: str) -> Iterator[None]:
    """Log a failure and carry on. Its transaction is undone, so the next tick tries again."""
    try:
        yield
    except Exception as error:
        if time.monotonic() - _logged_at.get(work, -math.inf) >= LOG_AGAIN_SECONDS:
            _logged_at[work] = time.monotonic()
            if outage := outages.behind(error):
                logger.error("%s failed. %s", work, outage)
            else:
                logger.exception("%s failed", work)
    else:
        _logged_at.pop(work, None)
