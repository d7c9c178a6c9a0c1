"""The settings that a worker and the service both read from the environment."""

import errno
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

SHORTEST_SECRET = 50


class CannotServe(Exception):
    """A role cannot run as things are set up. The message says what to change."""


def flag(name: str) -> bool:
    return os.environ.get(name, "").strip().lower() in {"1", "true", "yes", "on"}


def names(name: str) -> list[str]:
    return os.environ.get(name, "").replace(",", " ").split()


def production() -> bool:
    return flag("LADDER_PRODUCTION")


def data_folder() -> Path:
    folder = Path(os.environ.get("LADDER_DATA") or user_data_path("tabletop-ladder"))
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise CannotServe(f"Cannot keep data in {folder}: {error.strerror}.") from None
    return folder


def disk_was_full(error: BaseException | None) -> bool:
    """Whether that caused the error, directly or not."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return True
    return error is not None and disk_was_full(error.__cause__)


def setting(name: str, embedded_default: str) -> str:
    """A setting that production must state, and that one machine can do without."""
    if value := os.environ.get(name):
        return value
    if production():
        raise CannotServe(f"Set {name}: it has no default when LADDER_PRODUCTION is on.")
    return embedded_default


def secret(name: str) -> str:
    """From the environment; outside production, else made once and kept in the data folder."""
    if value := setting(name, ""):
        if production() and len(value) < SHORTEST_SECRET:
            raise CannotServe(f"{name} is too short. Make one with: openssl rand -hex 32")
        return value
    path = data_folder() / name.removeprefix("LADDER_").lower()
    if not path.exists():
        # Linked into place whole, so that processes starting together agree on one value.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text()


def service_url() -> str:
    return setting("LADDER_URL", "http://127.0.0.1:8000").rstrip("/")


def worker_token() -> str:
    return secret("LADDER_WORKER_TOKEN")
