"""Which storage a setting or an `s3://` address means. The settings import this."""

import json
from importlib.util import find_spec
from typing import Any

from workers.environment import CannotServe

SCHEME = "s3://"


def locate(address: str) -> tuple[str, str]:
    """The bucket, and the key or prefix within it."""
    if not (find_spec("storages") and find_spec("boto3")):
        raise CannotServe(f"{address} needs the extra `s3`. Install it: pip install '.[s3]'")
    bucket, _, key = address.removeprefix(SCHEME).partition("/")
    if not bucket:
        raise CannotServe(f"{address} names no bucket. Write s3://BUCKET/PATH.")
    return bucket, key.strip("/")


def storage(setting: str) -> dict[str, Any]:
    """LADDER_STORAGE, as Django wants it."""
    if not setting:
        return {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    if setting.startswith(SCHEME):
        bucket, prefix = locate(setting)
        options = {"bucket_name": bucket, "location": prefix}
        return {"BACKEND": "ladder.s3.Bucket", "OPTIONS": options}
    try:
        described = json.loads(setting)
    except ValueError:
        described = None
    if not (isinstance(described, dict) and "BACKEND" in described):
        raise CannotServe("LADDER_STORAGE is s3://BUCKET/PREFIX, or a Django storage as JSON.")
    return described
