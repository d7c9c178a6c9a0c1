"""Makes a wheel of installed files, since a site may have no checkout and no build tools."""

import hashlib
from base64 import urlsafe_b64encode
from collections.abc import Iterable, Mapping
from importlib import metadata
from typing import NamedTuple

from packaging.utils import canonicalize_name
from packaging.version import Version

from ladder.api.zips import zipped

_WHEEL = b"Wheel-Version: 1.0\nGenerator: ladder\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


class Wheel(NamedTuple):
    file_name: str
    content: bytes


def repackage(
    source: metadata.Distribution, version: str, files: Mapping[str, bytes], fields: Iterable[str]
) -> Wheel:
    """Under the source's name and licence, with these lines of metadata.

    `files` may hold `entry_points.txt`. The version gains a digest of it all, since pip leaves a
    package alone while its version is the same.
    """
    python = source.metadata.get_all("Requires-Python", [])
    lines = [f"Name: {source.name}", *(f"Requires-Python: {each}" for each in python), *fields]
    digest = hashlib.sha256(repr((lines, sorted(files.items()))).encode()).hexdigest()[:10]
    version = str(Version(f"{Version(version).public}+authors.{digest}"))
    stem = f"{canonicalize_name(source.name).replace('-', '_')}-{version}"
    packed = dict(files)
    about = {
        "METADATA": "\n".join(
            ["Metadata-Version: 2.1", f"Version: {version}", *lines, ""]
        ).encode(),
        "WHEEL": _WHEEL,
        "entry_points.txt": packed.pop("entry_points.txt"),
        **_licences(source),
    }
    packed |= {f"{stem}.dist-info/{name}": data for name, data in about.items()}
    record = f"{stem}.dist-info/RECORD"
    packed[record] = "".join([*map(_recorded, packed.items()), f"{record},,\n"]).encode()
    return Wheel(f"{stem}-py3-none-any.whl", zipped(packed))


def _licences(source: metadata.Distribution) -> dict[str, bytes]:
    names = (f"licenses/{name}" for name in source.metadata.get_all("License-File", []))
    return {name: text.encode() for name in names if (text := source.read_text(name))}


def _recorded(file: tuple[str, bytes]) -> str:
    name, data = file
    digest = urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    quoted = name.replace('"', '""')
    return f'"{quoted}",sha256={digest},{len(data)}\n'
