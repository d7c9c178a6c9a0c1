"""The files of a bot, from a single file, a folder, a zip or a tar.gz, within the limits."""

import gzip
import io
import os
import posixpath
import re
import stat
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from fnmatch import translate
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from workers.hosting.bounded_tar import BoundedTar
from workers.hosting.errors import BadBot
from workers.hosting.generated import is_generated, without_generated, without_unused
from workers.hosting.members import MB, Member, manifest_of, reading
from workers.hosting.packages import within_package
from workers.seats.tail import printable

MAX_UPLOAD_BYTES = 128 * MB
MAX_UNPACKED_BYTES = 256 * MB
MAX_FILES = 5_000
# Counting folders and litter, such as a .git that was zipped along.
MAX_ENTRIES = 50_000
MAX_PATH_BYTES = 240
# Room for that many entries with the longest names.
MAX_INDEX_BYTES = 16 * MB

_LITTER_NAMES = (
    "__MACOSX .DS_Store ._* Thumbs.db desktop.ini .git .hg .svn .idea .vscode .vs *~ .*.sw? "
    ".#* #*# __pycache__ .*_cache .ipynb_checkpoints .venv .env .bin .gradle"
)
_is_litter = re.compile("|".join(map(translate, _LITTER_NAMES.split())), re.IGNORECASE).match
# Beside it Cargo misses any file, litter included.
_CHECKSUMS = ".cargo-checksum.json"
_DEEPEST_CRATE = 8


class _ZipStream(io.BufferedReader):
    """ZipFile takes the index in one read, and keeps several copies of it."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > MAX_INDEX_BYTES:
            raise ValueError(f"its index is over {MAX_INDEX_BYTES // MB} MB")
        return super().read(size)


def is_archive(path: Path) -> bool:
    return path.is_file() and _archive_reader(path) is not None


@contextmanager
def open_bot(source: Path) -> Iterator[dict[str, Member]]:
    """The bot's files by their clean names, without litter or a wrapper folder."""
    if not (source.is_dir() or source.is_file()):
        raise BadBot(f"There is no file or folder {printable(str(source))}.")
    with ExitStack() as stack:
        if source.is_dir():
            members = _folder_members(source)
        elif (size := source.stat().st_size) > MAX_UPLOAD_BYTES:
            raise BadBot(f"The upload is over the limit of {MAX_UPLOAD_BYTES // MB} MB.")
        elif reader := _archive_reader(source):
            members = reader(source, stack)
        else:
            members = iter([Member(source.name, size, partial(source.open, "rb"))])
        yield _admit(_tidy(members, source.resolve().name if source.is_dir() else source.stem))


@contextmanager
def open_stored(path: Path) -> Iterator[dict[str, Member]]:
    """The files of a canonical zip, which were chosen once and for all when it was made."""
    with ExitStack() as stack:
        yield _admit(_by_name(_zip_members(path, stack)))


@contextmanager
def open_files(source: Path) -> Iterator[dict[str, Member]]:
    """All the files of an archive, which may have none. Nothing is tidied away."""
    with ExitStack() as stack:
        files = _by_name((_archive_reader(source) or _zip_members)(source, stack))
        yield files and _admit(files)


@contextmanager
def open_jar(jar: Member) -> Iterator[dict[str, Member]]:
    with ExitStack() as stack:
        copy = Path(stack.enter_context(TemporaryDirectory()), "jar")
        with copy.open("wb") as file:
            file.writelines(jar.blocks())
        yield {member.name: member for member in _zip_members(copy, stack)}


def _archive_reader(path: Path) -> Callable[[Path, ExitStack], Iterator[Member]] | None:
    with reading(), path.open("rb") as stream:
        head = stream.read(262)
    if path.suffix.lower() == ".jar":
        return None
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        return _zip_members
    if head.startswith(b"\x1f\x8b"):
        return _gzipped_tar_members
    # Safari unzips a .tar.gz as it downloads it.
    if head[257:] == b"ustar" and b"\0" in head:
        return lambda path, stack: _tar_members(stack.enter_context(path.open("rb")))
    if path.suffix.lower() in (".zip", ".gz", ".tgz", ".rar", ".7z", ".xz", ".bz2"):
        raise BadBot(f"{printable(path.name)} is not a zip or a tar.gz, or it is damaged.")
    return None


def _folder_members(root: Path) -> Iterator[Member]:
    crate: tuple[str, ...] = ()
    with reading():
        for parent, folders, files in os.walk(root):
            # An environment can hold far more entries than an archive may.
            if parent != str(root) and is_generated(folders + files):
                folders.clear()
                continue
            if _CHECKSUMS in files:
                crate = (parent + os.sep,)
            if not (parent + os.sep).startswith(crate):
                folders[:] = [name for name in folders if not _is_litter(name)]
            for path in (Path(parent, name) for name in folders + files):
                status = path.lstat()
                if not stat.S_ISDIR(status.st_mode):
                    opener = partial(path.open, "rb") if stat.S_ISREG(status.st_mode) else None
                    yield Member(path.relative_to(root).as_posix(), status.st_size, opener)


def _zip_members(path: Path, stack: ExitStack) -> Iterator[Member]:
    with reading():
        # ZipFile loads the whole index at once, so its records are counted first.
        with path.open("rb") as stream:
            blocks = iter(partial(stream.read, MB), b"")
            _check_entries(sum(block.count(b"PK\1\2") for block in blocks))
        bounded = stack.enter_context(_ZipStream(io.FileIO(path)))
        archive = stack.enter_context(zipfile.ZipFile(bounded))
    for info in archive.infolist():
        name = _zip_name(info)
        if info.flag_bits & 1:
            raise BadBot("The zip is protected by a password. Make it again without one.")
        # The other methods are unpacked with no bound on memory.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadBot("The zip uses an unusual compression method. Make it again with Deflate.")
        if not name.endswith(("/", "\\")):
            link = stat.S_ISLNK(info.external_attr >> 16)
            yield Member(name, info.file_size, None if link else partial(archive.open, info))


def _zip_name(info: zipfile.ZipInfo) -> str:
    # Finder and Info-ZIP write UTF-8 names without the flag that says so.
    if not info.flag_bits & 0x800:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _gzipped_tar_members(path: Path, stack: ExitStack) -> Iterator[Member]:
    # Unzipped first: that bounds the work, and lets members be read in any order.
    plain = stack.enter_context(TemporaryFile())  # noqa: SIM115
    zipped = stack.enter_context(gzip.open(path))  # noqa: SIM115
    while block := _read_block(zipped):
        plain.write(block)
        _check_unpacked(plain.tell() - 1024 * MAX_FILES)
    plain.seek(0)
    return _tar_members(plain)


def _read_block(stream: gzip.GzipFile) -> bytes:
    with reading():
        return stream.read(MB)


def _tar_members(stream: IO[bytes]) -> Iterator[Member]:
    with reading():
        archive = BoundedTar(fileobj=stream, encoding="utf-8")
        for count, info in enumerate(archive, 1):
            _check_entries(count)
            if info.size < 0:
                raise ValueError("a header has an impossible size")
            if not info.isdir():
                opener = partial(archive.extractfile, info) if info.isreg() else None
                yield Member(info.name, info.size, opener)


def _check_entries(count: int) -> None:
    if count > MAX_ENTRIES:
        raise BadBot(f"The bot has over {MAX_ENTRIES:,} entries; the limit on files is lower.")


def _check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise BadBot(f"Unpacked, the bot is over the limit of {MAX_UNPACKED_BYTES // MB} MB.")


def _by_name(members: Iterable[Member]) -> dict[str, Member]:
    files: dict[str, Member] = {}
    for count, member in enumerate(members, 1):
        _check_entries(count)
        if (name := "/".join(_safe_parts(member.name))) in files:
            raise BadBot(f"The archive holds {printable(name[:MAX_PATH_BYTES])} twice.")
        files[name] = member
    return files


def _tidy(members: Iterable[Member], own_name: str) -> dict[str, Member]:
    """Leaves out what is no part of the bot, and takes off a folder around the rest."""
    files = _by_name(_without_litter(members))
    # Loosely, for now: what is yet to be left out may have longer names.
    for name in files:
        _check_name(name, most=2 * MAX_PATH_BYTES)
    files = without_generated(files, _wrapper(files))
    wrapper = _wrapper(files)
    for name in files:
        _check_name(name, most=MAX_PATH_BYTES)
    files = {name[len(wrapper) :].removeprefix("/"): files[name] for name in sorted(files)}
    manifest = manifest_of(files)
    files = without_unused(files, manifest)
    _check_count(files)
    return within_package(files, posixpath.basename(wrapper) or own_name, manifest)


def _without_litter(members: Iterable[Member]) -> Iterator[Member]:
    paths = [(each, tuple(_safe_parts(each.name))) for each in islice(members, MAX_ENTRIES + 1)]
    _check_entries(len(paths))
    crates = {
        parts[:-1]
        for _, parts in paths
        if parts[-1:] == (_CHECKSUMS,) and not any(map(_is_litter, parts))
    }
    for member, parts in paths:
        if not any(map(_is_litter, parts)) or any(
            parts[:depth] in crates for depth in range(_DEEPEST_CRATE)
        ):
            yield member


def _wrapper(names: Iterable[str]) -> str:
    return posixpath.commonpath([posixpath.dirname(name) for name in names] or [""])


def is_sound_name(name: str, most: int) -> bool:
    return bool(name) and name.isprintable() and len(name.encode()) <= most


def folders_of(names: Iterable[str]) -> set[str]:
    return {name[: slash.start()] for name in names for slash in re.finditer("/", name)}


def _check_name(name: str, most: int) -> None:
    if not is_sound_name(name, most):
        raise BadBot(
            f"The name {printable(name[:80])} is not printable UTF-8 of 1 to "
            f"{MAX_PATH_BYTES} bytes."
        )


def _check_count(files: dict[str, Member]) -> None:
    _check_unpacked(sum(member.size for member in files.values()))
    if len(files) > MAX_FILES:
        raise BadBot(f"The bot is over the limit of {MAX_FILES:,} files.")


def _admit(files: dict[str, Member]) -> dict[str, Member]:
    for name, member in files.items():
        _check_name(name, most=MAX_PATH_BYTES)
        if member.open is None:
            raise BadBot(f"{name} is a link or a special file. Put a plain copy in its place.")
    _check_count(files)
    if not files:
        raise BadBot("The bot has no files.")
    if both := folders_of(files) & files.keys():
        raise BadBot(f"The archive holds {min(both)} as both a file and a folder.")
    return files


def _safe_parts(written: str) -> list[str]:
    # macOS spells accents apart from their letters; source code spells them together.
    path = unicodedata.normalize("NFC", written[:4096]).replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if path.startswith("/") or any(re.match(r"\.\.$|[A-Za-z]:", part) for part in parts):
        raise BadBot(f"The path {printable(written[:200])} leads outside the bot's folder.")
    return parts
