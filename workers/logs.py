"""Logging for every role: plain lines on one machine, JSON lines in production."""

import logging.config
import os
from typing import Any

from workers import environment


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
