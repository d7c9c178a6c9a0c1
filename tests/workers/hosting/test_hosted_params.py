import pytest

from tests.workers.hosting.bots import PATIENCE, build, start_message, write_files
from workers.hosting.errors import BadBot
from workers.hosting.manifest import parse_manifest
from workers.hosting.params import as_toml

PARAMS = {"Depth": -3, "risk": 1e-07, "whole": 2.0, "style": 'a "b" \\ é 🎲', "on": True}


def test_a_hosted_bot_gets_its_defaults_from_the_cache_too(host, tmp_path):
    source = """import json, sys
print(ascii(json.loads(input())["params"]), file=sys.stderr)
print('{"type":"ready"}')"""
    folder = write_files(tmp_path / "bot", {"bot.py": source, "bot.toml": as_toml(PARAMS)})
    build(host, folder)
    seat = host.seat(build(host, folder))
    try:
        seat.start(start_message(), PATIENCE)
    finally:
        seat.close()
    assert seat.log() == ascii(PARAMS) + "\n"


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("a = [1, 2]", "`a` must be a number, a text, true or false"),
        ("a.b = 1", "`a` must be a number"),
        ("a = 2026-01-01", "`a` must be a number"),
        ("a = inf", "a finite number"),
        (f"a = {2**53}", "a whole number"),
        ('a = "\\n"', "printable text"),
        ('a = 1\ngame = "manila"', "move `game` above"),
        ('"a b" = 1', "A name is up to 40"),
        (f"{'a' * 41} = 1", "A name is up to 40"),
        pytest.param("\n".join(f"a{n} = 1" for n in range(101)), "limit of 100", id="many"),
    ],
)
def test_defaults_keep_to_the_limits(lines, words):
    with pytest.raises(BadBot, match=words):
        parse_manifest(f"[params]\n{lines}".encode())
