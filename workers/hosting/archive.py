"""The one form in which a bot is stored: a zip that depends only on its files' names and bytes.

Its comment names the builder that it needs. With none, it is built as the first release built it.
"""

import hashlib
import zipfile
from codecs import BOM_UTF8
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from workers.hosting.errors import BadBot
from workers.hosting.languages import builder_title
from workers.hosting.manifest import (
    MANIFEST,
    MAX_MANIFEST_BYTES,
    Manifest,
    Recipe,
    not_hosted,
    other_language,
    parse_manifest,
)
from workers.hosting.members import MB, Member, manifest_of
from workers.hosting.recipes import entry_of, how_built, recipe_by_names, recipe_of, warnings_of
from workers.hosting.requirements import check_requirements
from workers.hosting.sources import MAX_UPLOAD_BYTES, open_bot


class Packed(NamedTuple):
    sha256: str
    language: str
    size: int
    builder: str
    entry: str
    how: str
    warnings: list[str]
    # The one that its bot.toml names.
    game: str | None


def repack(
    source: Path,
    target: Path,
    builders: Collection[str] | None = None,
    packages: Mapping[str, str] | None = None,
) -> Packed:
    """Check a source file, folder, zip or tar.gz, and write it to `target` as the canonical zip.

    `builders` and `packages` are those of the site that it is for, where they are known.
    """
    with open_bot(source) as files:
        recipe = recipe_of(files, builders)
        if recipe.language is None:
            raise not_hosted(recipe.manifest.language or other_language(list(files)))
        if builders is not None and recipe.builder not in ("", *builders):
            raise BadBot(
                f"This bot needs a worker with {builder_title(recipe.builder)}, and the site has "
                "none. Ask its operator, or play it from your machine with `ladder connect`."
            )
        warnings = warnings_of(recipe)
        if recipe.language.id == "python" and packages:
            warnings += check_requirements(files, entry_of(recipe), packages)
        try:
            _write_zip(files, target, recipe.builder)
        except BaseException:
            target.unlink(missing_ok=True)
            raise
    stored = file_sha256(target), recipe.language.id, target.stat().st_size, recipe.builder
    return Packed(*stored, entry_of(recipe), how_built(recipe), warnings, recipe.manifest.game)


def unchanged(number: int) -> str:
    return f"Nothing has changed: these are the same files as version {number}."


def read_manifest(source: Path) -> Manifest:
    """The bot.toml of a bot in any form. Without one, every field is None."""
    if source.is_dir() and (path := source / MANIFEST).is_file():
        with path.open("rb") as stream:
            return parse_manifest(stream.read(MAX_MANIFEST_BYTES + 1))
    with open_bot(source) as files:
        return manifest_of(files)


def stored_recipe(stored: Path, files: Mapping[str, Member]) -> Recipe:
    with zipfile.ZipFile(stored) as archive:
        return recipe_of(files) if archive.comment else recipe_by_names(files)


def unpack(files: Mapping[str, Member], folder: Path) -> None:
    for name, member in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.writelines(_content(name, member))


def file_sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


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


def _write_zip(files: Mapping[str, Member], target: Path, builder: str) -> None:
    with zipfile.ZipFile(target, "w") as archive:
        archive.comment = builder.encode()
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
