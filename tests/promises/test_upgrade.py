"""A database and a backup of 1.0.0 open whole, with what later releases record filled in."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.promises.breaks import holds
from tests.support.site import Site, new_site

SAMPLE = Path(__file__).parent / "upgrades" / "1.0.0"
STORED = json.loads((SAMPLE / "site.json").read_text())
# In this order, after the stored routes have been read.
CALLS = {
    "ladder": "GET ladders/main/",
    "under way": "GET tournaments/under-way/",
    "coming": "GET tournaments/coming/",
    "reverse the disqualification": "POST ladders/main/rulings/2/reverse/",
    "reverse the voiding": "POST ladders/main/rulings/1/reverse/",
    "reversed": "GET ladders/main/standings/?season=1",
    "unbench": "POST bots/b3/unbench/",
}


def check(site):
    calls = {route: f"GET {route}" for route in STORED["answers"]} | CALLS
    called = subprocess.run(
        [sys.executable, "-m", "tests.promises.upgrades.call"],
        input=json.dumps([STORED["token"], calls]),
        env=site.environment,
        capture_output=True,
        text=True,
    )
    assert called.returncode == 0, called.stderr
    answers = json.loads(called.stdout)
    for route, answer in STORED["answers"].items():
        # An estimate depends on the workers that are running.
        assert holds(answers[route], {k: v for k, v in answer.items() if k != "estimate"}), route

    def column(route, name):
        return [row[name] for row in answers[route]["results"]]

    assert column("matches/?ladder=main", "season") == [2, 1, 1, 1, 1]
    assert column("matches/?ladder=main", "void") == [False, False, True, True, False]
    assert column("matches/?tournament=main", "replaced").count(True) == 1
    terms = column("ladders/main/seasons/", "terms")
    assert [(each["table_size"], each["clock"]["bank_ms"]) for each in terms] == [
        (3, 900_000),
        (2, 30_000),
    ]
    stored = [*terms, *answers["matches/?ladder=main"]["results"], answers["ladder"]]
    assert {each["rules_version"] for each in [*stored, answers["coming"]]} == {1}
    rounds = column("tournaments/main/rounds/", "tables")
    assert [tables[0]["decided_by"] for tables in rounds] == ["tie-break", "seeding"]
    assert column("tournaments/coming/entries/", "chosen_version") == [1, 2]
    clocks = [answers[name]["clock"] for name in ("ladder", "coming", "under way")]
    assert [(each["bank_ms"], each["total_ms"]) for each in clocks] == [
        *[(900_000, 1_470_000)] * 2,
        (600_000, 600_000),
    ]
    assert [row["name"] for row in answers["bots/"]["results"] if row["benched_by_ruling"]] == [
        "b3"
    ]
    assert answers["ladder"]["shared_deals"] is False
    assert answers["unbench"]["benched"] == ""
    assert sorted(column("reversed", "games")) == [1, 2, 2, 3]


def test_a_database_opens_whole(tmp_path):
    site = Site(tmp_path)
    site.environment.pop("DATABASE_URL", None)
    (tmp_path / "data").mkdir()
    database = gzip.decompress((SAMPLE / "ladder.sqlite3.gz").read_bytes())
    (tmp_path / "data" / "ladder.sqlite3").write_bytes(database)
    check(site)


@pytest.mark.service
def test_a_backup_opens_whole(tmp_path):
    """It is loaded into the schema of 1.0.0 and migrated, so this is PostgreSQL's upgrade too."""
    with new_site(tmp_path) as site:
        restored = site.ladder("restore", SAMPLE / "site.zip")
        assert restored.returncode == 0, restored.stderr
        assert len(list((tmp_path / "data" / "files").rglob("*.*"))) == STORED["files"]
        check(site)
