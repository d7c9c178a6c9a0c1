"""An author's bot on their own machine, built and run as a site's worker would."""

import os
from functools import cache
from pathlib import Path
from shutil import copyfile
from typing import NamedTuple

from workers.hosting.archive import Packed
from workers.hosting.cache import Cache
from workers.hosting.errors import BuildFailed
from workers.hosting.host import Host
from workers.hosting.languages import LANGUAGES
from workers.hosting.local import cache_folder, local_seat, require_tools
from workers.hosting.program import Program
from workers.hosting.recipes import summary
from workers.hosting.staging import Staging
from workers.seats.base import Seat


class Rehearsal(NamedTuple):
    game: str
    # What a Python bot may import, beyond what it always may.
    packages: tuple[str, ...]
    # If not, only its memory and its packages are limited.
    sandboxed: bool

    def build(self, archive: Path, packed: Packed) -> Program:
        """Raises BadBot, BuildFailed or PlatformFault."""
        require_tools(LANGUAGES[packed.language], packed.builder)
        notes = (summary(packed.entry, packed.how), *packed.warnings)

        def fetch(path: Path) -> None:
            copyfile(archive, path)

        try:
            return _host(self).build(packed.sha256, fetch)._replace(notes=notes)
        except BuildFailed as failure:
            raise failure.after(notes) from None

    def seat(self, program: Program) -> Seat:
        if self.sandboxed:
            return _host(self).seat(program, self.game)
        tool, *arguments = program.command
        if tool not in LANGUAGES["python"].tools:
            return local_seat(program, one_thread=True, capped=True)
        staging = Staging(Cache(cache_folder() / "hosted"), self.packages)
        folders = filter(None, [*staging.folders(), staging.game_folder(self.game)])
        # With -S, Python sees nothing that is installed here.
        program = program._replace(command=(tool, "-S", *arguments))
        path = {"PYTHONPATH": os.pathsep.join(map(str, folders))}
        return local_seat(program, one_thread=True, capped=True, settings=path)


@cache
def _host(rehearsal: Rehearsal) -> Host:
    return Host(cache_folder(), sandboxed=rehearsal.sandboxed, packages=rehearsal.packages)
