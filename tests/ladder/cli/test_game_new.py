import tomllib

import pytest

from engines import get_game
from engines.entries import GROUP


@pytest.mark.parametrize(
    ("typed", "game_id", "title"),
    [
        (["lost-cities"], "lost-cities", "Lost Cities"),
        (["  7  Wonders: Duel! "], "7-wonders-duel", "7 Wonders: Duel!"),
        (['King\'s "Café" \\ Straße'], "kings-cafe-strasse", 'King\'s "Café" \\ Straße'),
        (["class"], "class", "Class"),
        (["High Bid II"], "high-bid-ii", "High Bid II"),
        (["围棋", "--id", "go"], "go", "围棋"),
    ],
)
def test_a_name_as_people_type_it_gives_a_game(shelf, tiny_cli, tmp_path, typed, game_id, title):
    done = tiny_cli("game", "new", *typed)
    assert f"pip install -e ./{game_id}\n" in done.stdout
    project = tomllib.loads((tmp_path / game_id / "pyproject.toml").read_text())["project"]
    shelf.put_on_path(tmp_path / game_id / "src")
    shelf.declare(project["name"], f"{game_id} = {project['entry-points'][GROUP][game_id]}")
    assert get_game(game_id).title == title


@pytest.mark.parametrize(
    ("typed", "code", "words"),
    [
        (["Manila"], 1, "tabletop-ladder already has a game 'manila'"),
        (["Taken"], 1, "already has a module ladder_taken"),
        (["围棋"], 2, "--id"),
        (["Chess " * 8], 2, "--id"),
        (["Go", "--id", "../go"], 2, "--id"),
        (["../go"], 2, "--folder"),
        ([" "], 2, "A title has"),
    ],
)
def test_a_clash_or_an_unfit_name_writes_nothing(shelf, tiny_cli, tmp_path, typed, code, words):
    (shelf.site_packages / "ladder_taken.py").touch()
    done = tiny_cli("game", "new", *typed)
    assert done.returncode == code and words in done.stderr
    assert list(tmp_path.iterdir()) == [shelf.folder]


def test_it_never_overwrites(tiny_cli, tmp_path):
    (tmp_path / "README.md").write_text("Mine.")
    assert "already holds README.md" in tiny_cli("game", "new", "Go", "--folder", ".").stderr
    assert "cannot be written" in tiny_cli("game", "new", "Go", "--folder", "README.md").stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("README.md", "Mine.")
    ]
