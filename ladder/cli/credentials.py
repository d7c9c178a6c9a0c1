"""What `ladder login` and `ladder connect` remember, in a file that only its user can read."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from platformdirs import user_config_path

from ladder.cli.errors import Refusal


class Account(msgspec.Struct):
    token: str = ""
    # By bot name.
    keys: dict[str, str] = {}


class Credentials(msgspec.Struct):
    # The site last logged in to.
    url: str = ""
    # By address, so that no secret goes to a site that did not issue it.
    sites: dict[str, Account] = {}

    def account(self, url: str) -> Account:
        return self.sites.setdefault(url, Account())


def path() -> Path:
    folder = os.environ.get("LADDER_CONFIG") or user_config_path("tabletop-ladder")
    return Path(folder, "credentials.json").expanduser()


def load() -> Credentials:
    try:
        return msgspec.json.decode(path().read_text("utf-8-sig"), type=Credentials)
    except FileNotFoundError:
        return Credentials()
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise Refusal(f"Cannot read {path()}: {error}. Mend or delete it.") from None


@contextmanager
def editing() -> Iterator[Credentials]:
    credentials = load()
    yield credentials
    try:
        path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Born private, and moved into place whole.
        with tempfile.NamedTemporaryFile(dir=path().parent, delete=False) as draft:
            draft.write(msgspec.json.format(msgspec.json.encode(credentials)))
        Path(draft.name).replace(path())
    except OSError as error:
        raise Refusal(f"Cannot write {path()}: {error.strerror}.") from None
