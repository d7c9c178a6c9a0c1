"""A stamp for each file of a local bot, which changes when the file does."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ladder.cli.registration import whole_bot
from workers.hosting.archive import file_sha256
from workers.hosting.sources import is_archive

# A larger file, such as a model, goes by its size and time.
MAX_HASHED_BYTES = 1024 * 1024
MAX_STAMPS = 5_000
# What running a bot, or the command, tends to write beside it.
_OUTPUT = (".log", ".pyc", ".jsonl.gz", "nohup.out")


def stamps(path: Path) -> dict[str, str]:
    found = {}
    for file in islice(_files(whole_bot(path.resolve())), MAX_STAMPS):
        with suppress(OSError):
            status = file.stat()
            small = file.is_file() and status.st_size <= MAX_HASHED_BYTES
            stamp = file_sha256(file) if small else f"{status.st_size} {status.st_mtime_ns}"
            found[os.fsencode(file).decode(errors="replace")] = stamp
    return found


def _files(bot: Path) -> Iterator[Path]:
    """Those nearest the top come first. A bot that is only run has no limit on its files."""
    if bot.is_file():
        yield bot
        if bot.suffix and not is_archive(bot):
            # It may import its neighbours.
            yield from (each for each in sorted(bot.parent.glob("*")) if each.suffix == bot.suffix)
        return
    folders = [bot]
    for folder in folders:
        with suppress(OSError):
            for each in sorted(folder.iterdir()):
                if each.name.startswith(".") or each.name.endswith(_OUTPUT):
                    continue
                if not each.is_dir():
                    yield each
                elif not (each.is_symlink() or (each / "pyvenv.cfg").exists()):
                    folders.append(each)
