import shutil

import pytest

from tests.workers.hosting.bots import PATIENCE, bot_that, decision, start_message, write_files
from workers.hosting.errors import BadBot, BuildFailed
from workers.hosting.languages import LANGUAGES
from workers.hosting.local import local_program, local_seat

FILES = {"bot.py": bot_that("import plan; answer(plan.INDEX)"), "plan.py": "INDEX = 2"}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("workers.hosting.local.user_cache_path", lambda name: tmp_path / "cache")


def first_answer(path):
    seat = local_seat(local_program(path))
    try:
        seat.start(start_message(), PATIENCE)
        return seat.decide(decision(), PATIENCE).move_index
    finally:
        seat.close()


def test_a_bot_is_a_file_a_folder_a_wrapper_or_an_archive(tmp_path):
    folder = write_files(tmp_path / "outer" / "my bot", FILES)
    archive = shutil.make_archive(tmp_path / "bot", "gztar", folder.parent)
    for path in (folder / "bot.py", folder, folder.parent, tmp_path / archive):
        assert first_answer(path) == 2
    assert local_program(folder.parent).folder == folder


def test_a_local_bot_may_be_in_any_language(tmp_path):
    script = """#!/bin/sh
read start; echo '{"type":"ready"}'; read decide; echo '{"type":"move","id":1,"index":1}'
"""
    folder = write_files(tmp_path / "bot", {"play": script, "bot.toml": 'run = "sh play"'})
    assert first_answer(folder) == 1
    (folder / "play").chmod(0o755)
    assert first_answer(folder / "play") == 1


def test_a_build_runs_again_only_when_a_file_changes(tmp_path):
    manifest = {"bot.toml": f'build = "echo built >> {tmp_path}/builds"'}
    folder = write_files(tmp_path / "bot", FILES | manifest)
    assert local_program(folder) == local_program(folder)
    write_files(folder, {"plan.py": "INDEX = 1"})
    assert first_answer(folder) == 1
    assert (tmp_path / "builds").read_text() == "built\nbuilt\n"


def test_what_cannot_run_says_why(tmp_path, monkeypatch):
    with pytest.raises(BadBot, match="no file or folder"):
        local_program(tmp_path / "absent.py")
    with pytest.raises(BuildFailed, match="code 3"):
        local_program(write_files(tmp_path / "a", FILES | {"bot.toml": 'build = "true; exit 3"'}))
    monkeypatch.setattr(LANGUAGES["rust"], "version", None)
    with pytest.raises(BadBot, match="rustc is not on the PATH"):
        local_program(write_files(tmp_path / "b", {"main.rs": ""}))


def test_a_python_bot_that_returns_no_move_is_not_blamed_for_an_index(tmp_path, tiny_cli):
    source = "from ladder.sdk import run\nrun(lambda turn: 'pass')"
    folder = write_files(tmp_path / "mine", {"bot.py": source})
    said = tiny_cli("play", "manila", folder, "random", "random").stderr
    assert "choose() returned 'pass'" in said
    assert "The bot answered" not in said
