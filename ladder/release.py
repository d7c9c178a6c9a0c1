"""Which release this is, and whether it is the whole product or the authors' package."""

from functools import cache
from importlib.util import find_spec

# A site gives its release in this header, so that an author's command can tell when to upgrade.
HEADER = "Ladder-Release"


@cache
def version() -> str:
    """In full: the authors' package adds `+authors` and a digest of its files."""
    # Slow to import, and most commands never ask.
    from importlib import metadata

    from engines import entries

    return entries.checkout().get("version") or metadata.version(entries.OURS)


def is_authors_package() -> bool:
    return find_spec("ladder.runtime") is None


def install_command(site_url: str, game_id: str = "") -> str:
    """It names no version, so it also upgrades. A game from another package is added by its id."""
    folder = f"games/{game_id}/" if game_id else ""
    return f"pip install -r {site_url}/start/{folder}requirements.txt"
