import shlex
import subprocess
import sys

import pytest

from engines import game_ids
from workers.hosting.archive import read_manifest


def ladder(folder, *arguments):
    command = [sys.executable, "-m", "ladder", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_new_bot_plays_with_the_command_that_is_printed(tmp_path):
    game = game_ids()[-1]
    made = ladder(tmp_path, "new", "mybot", "--game", game, "--language", "Python")
    manifest = read_manifest(tmp_path / "mybot")
    assert (manifest.name, manifest.game, manifest.language) == ("mybot", game, "python")
    (play,) = (line for line in made.stdout.splitlines() if "ladder play" in line)
    played = ladder(tmp_path, *shlex.split(play)[1:], "--json")
    assert played.returncode == 0, played.stderr
    assert '"faults":[null,null' in "".join(played.stdout.split())


def test_a_search_in_typescript_comes_with_its_types_and_its_effort(tmp_path):
    made = ladder(tmp_path, "new", "b", "--game=manila", "--language=TS", "--template=Search")
    assert "Wrote a TypeScript bot" in made.stdout
    assert read_manifest(tmp_path / "b").params == {"challengers": 4, "deals": 1, "rounds": 0}
    assert "simulate(" in (tmp_path / "b/bot.ts").read_text()
    assert "export interface SailTo {" in (tmp_path / "b/game.ts").read_text()


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "bot.py").write_text("my work")
    refused = ladder(tmp_path, "new", ".")
    assert refused.returncode == 1
    assert "already holds bot.py" in refused.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my work"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["my bot"], "cannot be a bot's name"),
        (["b", "--language", "cobol"], "python, javascript, cpp, java, rust, go, typescript"),
        (["b", "--template", "mcts"], "random, search"),
        (["b", "--game", "chess"], "manhattan-project"),
    ],
)
def test_a_wrong_call_says_what_is_allowed(tmp_path, arguments, said):
    refused = ladder(tmp_path, "new", *arguments)
    assert refused.returncode == 2
    assert said in refused.stderr
    assert not list(tmp_path.iterdir())
