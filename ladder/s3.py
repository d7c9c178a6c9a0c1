"""django-storages' S3 backend, made to stream. `ladder/buckets.py` says when it is wanted."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

MB = 1024 * 1024
BLOCK_BYTES = 4 * MB
# S3 takes 10,000 parts, so a file that is written as it is made can have 640 GB.
PART_BYTES = 64 * MB


class Bucket(S3Storage):
    def get_default_settings(self) -> dict[str, Any]:
        return super().get_default_settings() | {
            # A request, and perhaps a lock, waits meanwhile. The defaults add up to five minutes.
            "client_config": Config(
                connect_timeout=3, read_timeout=15, retries={"mode": "standard"}
            ),
            # Each thread would hold a part of the file.
            "transfer_config": TransferConfig(use_threads=False),
            # Or a replay is marked as gzip-encoded, and some servers then unpack it on the way.
            "object_parameters": {"ContentType": "application/octet-stream"},
        }

    def url(self, *arguments: Any, **options: Any) -> NoReturn:
        raise ValueError("A stored file has no address: the site serves it, to those who may.")

    def _open(self, name: str, mode: str = "rb") -> File:
        """The library's own file downloads all of the object, into memory."""
        if mode != "rb":
            return super()._open(name, mode)
        return File(io.BufferedReader(_Download(self._object(name))), name)

    def delete(self, name: str) -> None:
        """The library takes a missing bucket for a missing file, whose row would be cleared."""
        with suppress(FileNotFoundError), _as_a_file(name):
            self._object(name).delete()

    @contextmanager
    def writing(self, name: str) -> Iterator[io.RawIOBase]:
        """For a file too large to be made first. It appears only if the block ends well."""
        upload = self._object(name).initiate_multipart_upload(**self.object_parameters)
        try:
            parts = _Upload(upload)
            yield parts
            parts.complete()
        except BaseException:
            with suppress(BotoCoreError, ClientError):
                upload.abort()
            raise

    def _object(self, name: str) -> Any:
        return self.bucket.Object(self._normalize_name(name))


@contextmanager
def _as_a_file(name: str) -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        if error.response["Error"].get("Code") == "NoSuchKey":
            raise FileNotFoundError(f"There is no {name} in the bucket.") from None
        raise


class _Download(io.RawIOBase):
    """Holds one block. The first is fetched at once, so a failure comes before any answer."""

    def __init__(self, stored: Any) -> None:
        self._stored = stored
        self._position = self._start = self._size = 0
        self._block = b""
        self._unchanged: dict[str, str] = {}
        try:
            self._fetch()
        except ClientError as error:
            # An empty file has no first block.
            if error.response["Error"].get("Code") != "InvalidRange":
                raise

    def _fetch(self) -> None:
        wanted = f"bytes={self._position}-{self._position + BLOCK_BYTES - 1}"
        with _as_a_file(self._stored.key):
            answer = self._stored.get(Range=wanted, **self._unchanged)
        self._start, self._block = self._position, answer["Body"].read()
        self._size = int(answer.get("ContentRange", "").partition("/")[2] or len(self._block))
        self._unchanged = {"IfMatch": answer["ETag"]}

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}[whence]
        if origin + offset < 0:
            raise OSError("That is before the start of the file.")
        self._position = origin + offset
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        if not 0 <= self._position - self._start < len(self._block):
            self._fetch()
        data = memoryview(self._block)[self._position - self._start :][: len(buffer)]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


class _Upload(io.RawIOBase):
    """Holds one part. All but the last are of one size, as some servers demand."""

    def __init__(self, upload: Any) -> None:
        self._upload = upload
        self._held = bytearray()
        self._sent: list[dict[str, Any]] = []

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._held += data
        while len(self._held) > PART_BYTES:
            self._send_part()
        return len(data)

    def complete(self) -> None:
        self._send_part()
        self._upload.complete(MultipartUpload={"Parts": self._sent})

    def _send_part(self) -> None:
        number = len(self._sent) + 1
        answer = self._upload.Part(number).upload(Body=self._held[:PART_BYTES])
        self._sent.append({"PartNumber": number, "ETag": answer["ETag"]})
        del self._held[:PART_BYTES]
