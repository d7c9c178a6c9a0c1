"""The one form in which a bot is stored: a zip that depends only on its files' names and bytes."""

import hashlib
import zipfile
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from workers.hosting.errors import BadBot
from workers.hosting.manifest import (
    MANIFEST,
    MAX_MANIFEST_BYTES,
    Manifest,
    Recipe,
    find_recipe,
    not_hosted,
    other_language,
    parse_manifest,
)
from workers.hosting.sources import MAX_UPLOAD_BYTES, MB, Member, open_bot


class Packed(NamedTuple):
    sha256: str
    language: str
    size: int


def repack(source: Path, target: Path) -> Packed:
    """Check a source file, folder, zip or tar.gz, and write it to `target` as the canonical zip."""
    with open_bot(source) as files:
        recipe = recipe_of(files)
        if recipe.language is None:
            raise not_hosted(recipe.manifest.language or other_language(list(files)))
        try:
            _write_zip(files, target)
        except BaseException:
            target.unlink(missing_ok=True)
            raise
    return Packed(file_sha256(target), recipe.language.id, target.stat().st_size)


def read_manifest(source: Path) -> Manifest:
    """The bot.toml of a bot in any form. Without one, every field is None."""
    if source.is_dir() and (path := source / MANIFEST).is_file():
        with path.open("rb") as stream:
            return parse_manifest(stream.read(MAX_MANIFEST_BYTES + 1))
    with open_bot(source) as files:
        return _manifest_of(files)


def recipe_of(files: Mapping[str, Member]) -> Recipe:
    return find_recipe(_manifest_of(files), list(files))


def unpack(files: Mapping[str, Member], folder: Path) -> None:
    for name, member in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.writelines(_content(name, member))


def file_sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _manifest_of(files: Mapping[str, Member]) -> Manifest:
    # Notepad adds the .txt, and Explorer hides it.
    for name, member in files.items():
        if name.lower() in (MANIFEST, f"{MANIFEST}.txt"):
            head = member._replace(size=min(member.size, MAX_MANIFEST_BYTES + 1))
            return parse_manifest(b"".join(head.blocks()))
    return Manifest()


def _content(name: str, member: Member) -> Iterator[bytes]:
    """The bytes, less what Windows editors add and shells or javac cannot read."""
    rest = member.blocks()
    head = next(rest, b"")
    bare = head.removeprefix(BOM_UTF8)
    if name.endswith(".sh") or bare.startswith(b"#!/"):
        return _with_unix_line_ends(chain([bare], rest))
    return chain([bare if name.endswith(".java") else head], rest)


def _with_unix_line_ends(blocks: Iterable[bytes]) -> Iterator[bytes]:
    held = b""
    for block in blocks:
        text = held + block
        # The next block may start with the other half.
        held = b"\r" if text.endswith(b"\r") else b""
        yield text.removesuffix(held).replace(b"\r\n", b"\n")
    yield held


def _write_zip(files: Mapping[str, Member], target: Path) -> None:
    with zipfile.ZipFile(target, "w") as archive:
        for name, member in files.items():
            info = zipfile.ZipInfo(name)
            info.create_system = 3
            info.external_attr = 0o100755 << 16
            info.compress_type = zipfile.ZIP_DEFLATED
            # It has a public name only from Python 3.13, which keeps this one too.
            info._compresslevel = 1  # type: ignore[attr-defined]
            with archive.open(info, "w") as file:
                file.writelines(_content(name, member))
    if target.stat().st_size > MAX_UPLOAD_BYTES:
        raise BadBot(f"Zipped, the bot is over the limit of {MAX_UPLOAD_BYTES // MB} MB.")
