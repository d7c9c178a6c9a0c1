"""What `play --sandbox` and `submit --dry-run` share: a site's conditions, on this machine."""

import os
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from engines.entries import OURS
from ladder.cli import credentials
from ladder.cli.errors import Refusal
from ladder.cli.local_play import tell
from ladder.cli.registration import whole_bot
from ladder.cli.site import current_site
from workers.hosting.archive import Packed, repack
from workers.hosting.errors import BadBot, listing
from workers.hosting.languages import installed_builders
from workers.hosting.program import Program
from workers.hosting.rehearsal import Rehearsal
from workers.hosting.sandbox import sandbox_problem
from workers.hosting.staging import package_versions


class Offer(NamedTuple):
    """What a site's workers have."""

    # None if it is not known.
    languages: Mapping[str, str] | None
    builders: list[str]
    packages: Mapping[str, str]

    @classmethod
    def of(cls, site: dict[str, Any]) -> "Offer":
        # A site of 1.0.0 has no builders.
        return cls(site["languages"], site.get("builders", []), site["packages"])

    def pack(self, bot: Path, archive: Path) -> Packed:
        """Raises BadBot for what the site would refuse."""
        packed = repack(whole_bot(bot), archive, self.builders, self.packages)
        if self.languages is not None and packed.language not in self.languages:
            raise BadBot(
                f"This bot is in {packed.language}, and the site runs only "
                f"{listing(self.languages)}. `ladder connect` plays it from this machine."
            )
        return packed

    def rehearsal(self, game: str, sandboxed: bool) -> Rehearsal:
        """The packages come from this machine, so it says where they differ from the site's."""
        here = {name: _installed(name) for name in self.packages if name != OURS}
        if unlike := [name for name in here if here[name] != self.packages[name]]:
            pins = " ".join(f"{name}=={self.packages[name]}" for name in unlike)
            tell(f"Some of the site's Python packages are missing here, or differ: {pins}")
        return Rehearsal(game, tuple(name for name in here if here[name]), sandboxed)


class Sandbox:
    """For `play --sandbox`."""

    def __init__(self, game: str) -> None:
        if problem := sandbox_problem():
            raise Refusal(
                f"There is no sandbox here. {problem} Without one, `--memory` still limits memory, "
                "and `ladder submit --dry-run` packages too."
            )
        self._offer = _current_offer()
        self.rehearsal = self._offer.rehearsal(game, sandboxed=True)

    def build(self, bot: Path) -> Program:
        with TemporaryDirectory() as scratch:
            archive = Path(scratch, "bot.zip")
            return self.rehearsal.build(archive, self._offer.pack(bot, archive))


def _current_offer() -> Offer:
    why = "You are logged in to no site."
    if os.environ.get("LADDER_URL") or credentials.load().url:
        try:
            site = current_site().get("site/")
            if not (why := site["uploads_refused"]):
                return Offer.of(site)
        except Refusal as refusal:
            why = str(refusal)
    tell(f"{why} Python bots get only the packages that every site has.")
    return Offer(None, installed_builders(), package_versions())


def _installed(package: str) -> str | None:
    try:
        return metadata.version(package)
    except (metadata.PackageNotFoundError, ValueError):
        return None
