"""Where a backup is kept: at a path or an `s3://` address, whatever storage the site has."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, Any

from ladder import buckets, files
from workers.environment import CannotServe


def reading(address: Path | str) -> IO[bytes]:
    if str(address).startswith(buckets.SCHEME):
        bucket, key = _in_bucket(str(address))
        return bucket.open(key)
    return Path(address).open("rb")


def writing(address: Path | str) -> AbstractContextManager[IO[bytes]]:
    """The file appears, in place of any that is there, only if the block ends well."""
    if str(address).startswith(buckets.SCHEME):
        bucket, key = _in_bucket(str(address))
        return bucket.writing(key)
    return _drafting(Path(address))


def _in_bucket(address: str) -> tuple[Any, str]:
    name, key = buckets.locate(address)
    if not key or ".." in key.split("/"):
        raise CannotServe(f"{address} names no file. Write s3://BUCKET/KEY.")
    from ladder.s3 import Bucket

    return Bucket(bucket_name=name), key


@contextmanager
def _drafting(target: Path) -> Iterator[IO[bytes]]:
    draft = target.parent / f"{target.name}.part"
    draft.touch(mode=0o600)
    try:
        with draft.open("wb") as file:
            yield file
        files.move_durably(draft, target)
    finally:
        draft.unlink(missing_ok=True)
