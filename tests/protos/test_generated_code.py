import shutil
from pathlib import Path

import pytest

from protos import generate
from protos.channels import parse_address


def test_the_committed_code_is_current_and_a_change_is_noticed(tmp_path):
    assert generate.stale_files() == []
    shutil.copytree(generate.ROOT / "protos", tmp_path / "protos")
    edited = Path("protos/tabletop/v1/bot_pb2.pyi")
    (tmp_path / edited).write_text("")
    assert generate.stale_files(tmp_path) == [edited]


@pytest.mark.parametrize(
    ("address", "meaning"),
    [
        ("localhost:50051", ("localhost:50051", False)),
        (" grpc://127.0.0.1:1/\r\n", ("127.0.0.1:1", False)),
        ("GRPCS://ladder.example", ("ladder.example:443", True)),
        ("grpcs://[::1]:8443", ("[::1]:8443", True)),
    ],
)
def test_a_gateway_address_says_where_and_whether_to_use_tls(address, meaning):
    assert parse_address(address) == meaning


@pytest.mark.parametrize("address", ["", "host", "https://host:1", "host:70000", "unix:/run/x"])
def test_any_other_address_is_refused(address):
    with pytest.raises(ValueError, match="HOST:PORT"):
        parse_address(address)
