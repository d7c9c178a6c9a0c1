"""Logging for every role: plain lines on one machine, JSON lines in production."""

import logging.config
import math
import os
import time
from typing import Any

from engines.registry import broken_games
from workers import environment

# Or a night without the database, the site or the broker would fill the disk.
LOG_AGAIN_SECONDS = 60


class Seldom(logging.Filter):
    """Passes each kind of message once a minute."""

    def __init__(self) -> None:
        super().__init__()
        self._passed_at: dict[object, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        return self.passes(record.msg)

    def passes(self, kind: object) -> bool:
        if time.monotonic() - self._passed_at.get(kind, -math.inf) < LOG_AGAIN_SECONDS:
            return False
        self._passed_at[kind] = time.monotonic()
        return True

    def forget(self, kind: object) -> None:
        self._passed_at.pop(kind, None)


def configure(overrides: dict[str, Any] | None = None) -> None:
    """Whatever a record is given as `extra`, such as its match, becomes a JSON field."""
    layout = "%(asctime)s %(levelname)s %(name)s %(message)s"
    formatter = {"format": layout}
    if environment.production():
        formatter["class"] = "pythonjsonlogger.json.JsonFormatter"
    loggers = {"httpx": {"level": "WARNING"}} | (overrides or {}).get("loggers", {})
    logging.config.dictConfig(
        {
            "version": 1,
            "disable_existing_loggers": False,
            "formatters": {"line": formatter},
            "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
            "root": {
                "handlers": ["stderr"],
                "level": os.environ.get("LADDER_LOG_LEVEL", "INFO").upper(),
            },
            "loggers": loggers,
        }
    )


def name_broken_games() -> None:
    for broken in broken_games():
        logging.getLogger("engines.registry").error("%s", broken)
