import pytest

from tests.support.rows import add_workers


@pytest.fixture(autouse=True)
def files(db, settings, tmp_path):
    """The folder of stored files, which is the test's own."""
    settings.MEDIA_ROOT = tmp_path / "files"
    add_workers()
    return settings.MEDIA_ROOT
