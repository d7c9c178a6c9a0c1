"""Keeps one failing piece of the scheduler's work from stopping the rest."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from ladder import outages
from workers.logs import Seldom

logger = logging.getLogger(__name__)

_seldom = Seldom()


@contextmanager
def isolated(work: str) -> Iterator[None]:
    """Log a failure and carry on. Its transaction is undone, so the next tick tries again."""
    try:
        yield
    except Exception as error:
        if _seldom.passes(work):
            if outage := outages.behind(error):
                logger.error("%s failed. %s", work, outage)
            else:
                logger.exception("%s failed", work)
    else:
        _seldom.forget(work)
