from datetime import timedelta
from zipfile import ZipFile

import msgspec
import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from ladder.access import SITE
from ladder.accounts.services import issue_token
from ladder.ladders import services as ladders
from ladder.ladders.models import Ladder
from ladder.matches import data_folders
from ladder.matches.models import Match
from ladder.operations.backup import back_up
from ladder.tournaments.services import create_tournament
from tests.support.rows import GAME, add_workers, finish, hosted_bot
from tests.support.servers import Postgres
from tests.support.site import Site

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def saved(ada, tmp_path):
    ladders.ensure_default_ladders()
    add_workers()
    issue_token(ada)
    ladders.enter(SITE, Ladder.objects.get(slug=GAME), mine := hosted_bot(ada, "mine"))
    data_folders.replace(ada, mine, ContentFile(bytes(range(256)), "weights"))
    starts_at = timezone.now() + timedelta(days=1)
    create_tournament(
        SITE,
        slug="cup",
        title="Ünïcode\n",
        game=GAME,
        format="swiss",
        table_size=2,
        starts_at=starts_at,
    )
    ladders.tick(timezone.now())
    for match in Match.objects.all():
        finish(match, [1, 2, 3], log="thinking")
    ladders.tick(timezone.now())
    contents = back_up(tmp_path / "site.zip")
    assert contents.files > 0
    assert contents.rows["ladders_ledgerline"] > 0
    return tmp_path / "site.zip"


def members(path):
    """Rows are compared as data, since PostgreSQL reorders the keys of JSON."""
    with ZipFile(path) as archive:
        found = {name: archive.read(name) for name in archive.namelist()}
    return {
        name: msgspec.json.Decoder().decode_lines(data) if name.startswith("tables/") else data
        for name, data in found.items()
    }


def succeed(site, *arguments):
    result = site.ladder(*arguments)
    assert result.returncode == 0, result.stderr


def test_a_site_moves_whole_from_sqlite_to_postgresql(saved, tmp_path):
    with Postgres() as postgres:
        embedded = Site(tmp_path / "embedded", DATABASE_URL="")
        moved = Site(tmp_path / "moved", DATABASE_URL=postgres.url)
        succeed(embedded, "restore", saved)
        succeed(embedded, "backup", tmp_path / "embedded.zip")
        # As Compose does, before anyone can restore.
        succeed(moved, "migrate")
        succeed(moved, "restore", tmp_path / "embedded.zip")
        succeed(moved, "backup", tmp_path / "moved.zip")
        assert members(tmp_path / "moved.zip") == members(saved)
        # New rows get ids that the restored ones have not taken.
        moved.add_user("bob")

        refused = moved.ladder("restore", saved)
        assert refused.returncode == 1
        assert "a site here already" in refused.stderr


def test_a_truncated_backup_is_refused_in_one_line(saved, tmp_path):
    saved.write_bytes(saved.read_bytes()[:-100])
    refused = Site(tmp_path, DATABASE_URL="").ladder("restore", saved)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "not a whole backup" in refused.stderr
