"""What a bot keeps between matches: its limits, its archive, and its loan to one match."""

import io
import os
import stat
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from workers.hosting.cache import open_to_all
from workers.hosting.errors import BadBot
from workers.hosting.members import MB
from workers.hosting.sources import MAX_PATH_BYTES, folders_of, is_sound_name, open_files
from workers.seats.tail import printable

MAX_BYTES = 4 * MB
MAX_FILES = 1_000
# Room for files that do not shrink, with a tar's headers or a zip's.
MAX_ARCHIVE_BYTES = 2 * MAX_BYTES
# The one folder in an archive, so that the folder can be zipped again as it was unzipped.
WRAPPER = "data/"
NOT_KEPT = "What the bot changed in its data folder was not kept"

Files = dict[str, bytes]


class BadData(Exception):
    pass


def pack(files: Files) -> bytes:
    """All that is stored passes through here, so whatever it takes can be lent and taken back."""
    for name in files:
        _check_name(name)
    folders = folders_of(files)
    _check_size(len(files) + len(folders), sum(map(len, files.values())))
    if both := folders & files.keys():
        raise BadData(f"{min(both)} would be both a file and a folder.")
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in sorted(files):
            archive.writestr(WRAPPER + name, files[name])
    return packed.getvalue()


def unpack(content: bytes, name: str = "data.zip") -> Files:
    """A zip or a tar.gz. Any other file is a folder's only one, under that name."""
    # By its name, since NumPy's and PyTorch's files are zips too.
    if not name.lower().endswith((".zip", ".tar.gz", ".tgz", ".tar")):
        return {name: content}
    with TemporaryDirectory() as scratch:
        (source := Path(scratch, "data.zip")).write_bytes(content)
        try:
            with open_files(source) as members:
                own = {name: each for name, each in members.items() if not _is_from_a_mac(name)}
                _check_size(len(own), sum(member.size for member in own.values()))
                cut = len(WRAPPER) if all(name.startswith(WRAPPER) for name in own) else 0
                files = {name[cut:]: b"".join(member.blocks()) for name, member in own.items()}
        except BadBot as error:
            raise BadData(str(error)) from None
    return files


def read_folder(folder: Path) -> Files:
    """Links are never followed, since a stranger's program may have made them."""
    files: Files = {}
    size, entries, pending = 0, 0, [folder]
    try:
        while pending:
            for path in pending.pop().iterdir():
                name, status = path.relative_to(folder).as_posix(), path.lstat()
                _check_name(name)
                size, entries = size + status.st_size * stat.S_ISREG(status.st_mode), entries + 1
                _check_size(entries, size)
                if stat.S_ISDIR(status.st_mode):
                    pending.append(path)
                elif stat.S_ISREG(status.st_mode):
                    files[name] = path.read_bytes()
                else:
                    raise BadData(f"{name} is a link or a special file.")
    except OSError as error:
        raise BadData(f"A file cannot be read: {error.strerror}.") from None
    return files


def _is_from_a_mac(name: str) -> bool:
    return name.startswith("__MACOSX/") or Path(name).name == ".DS_Store"


def _check_size(files: int, size: int) -> None:
    if files > MAX_FILES or size > MAX_BYTES:
        raise BadData(
            f"A data folder holds {MAX_BYTES // MB} MB in {MAX_FILES:,} files and folders at most."
        )


def _check_name(name: str) -> None:
    """In an archive, a backslash or a colon would be read as a Windows path's."""
    most = MAX_PATH_BYTES - len(WRAPPER)
    if not is_sound_name(name, most) or set(name) & set("\\:"):
        raise BadData(
            f"The name {printable(name[:80])} is not printable UTF-8 of up to {most} bytes, "
            "with no backslash or colon."
        )


class Loan:
    """One match's own copy of a folder."""

    def __init__(self, files: Files, kept: bool) -> None:
        self.kept, self._before = kept, files
        self._scratch = TemporaryDirectory(ignore_cleanup_errors=True)
        self.path = Path(self._scratch.name, "data")
        # A descriptor of the sandbox's copy in turn, which keeps that readable after its end.
        self.held: int | None = None

    def __enter__(self) -> Self:
        self.path.mkdir()
        for name, content in self._before.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(content)
        open_to_all(self.path)
        return self

    def __exit__(self, *exception: object) -> None:
        if self.held is not None:
            os.close(self.held)
        self._scratch.cleanup()

    def changes(self) -> tuple[Files, list[str]]:
        """The files that were written, and the names of those deleted. Ask once the bot is gone."""
        after = read_folder(self.path if self.held is None else Path(f"/proc/self/fd/{self.held}"))
        written = {name: data for name, data in after.items() if self._before.get(name) != data}
        return written, sorted(self._before.keys() - after.keys())
