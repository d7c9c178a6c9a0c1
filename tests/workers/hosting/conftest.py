import pytest

from tests.workers.hosting.bots import PATIENCE, bot_that, build, start_message, write_files
from workers.hosting.host import Host
from workers.hosting.sandbox import sandbox_problem


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    """Its cache lies under a folder that only we may enter, as a real one does."""
    if problem := sandbox_problem():
        pytest.skip(problem)
    private = tmp_path_factory.mktemp("private")
    private.chmod(0o700)
    return Host(private / "cache", sandboxed=True, packages=["markdown-it-py"])


@pytest.fixture
def jailed(host, tmp_path):
    """Starts a sandboxed bot that runs the given code for each decision."""
    seats = []

    def start(body, memory_mb=512):
        folder = write_files(tmp_path / f"bot{len(seats)}", {"bot.py": bot_that(body)})
        seats.append(host.seat(build(host, folder)))
        seats[-1].start(start_message(memory_mb), PATIENCE)
        return seats[-1]

    yield start
    for seat in seats:
        seat.close()
