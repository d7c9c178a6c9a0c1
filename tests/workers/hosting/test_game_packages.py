"""What a sandboxed bot gets of a game that was installed with `pip install -e`."""

import json

import pytest

from tests.support.games import forget_games, on_import
from tests.workers.hosting.bots import (
    PATIENCE,
    bot_that,
    build,
    decision,
    start_message,
    write_files,
)
from workers.seats.base import GameFault

LOOK_AROUND = """
    import json, os, engines
    print(json.dumps({
        "games": engines.game_ids(),
        "files": [f"{at}/{n}" for at, _, names in os.walk("/python/games") for n in names],
        "environment": dict(os.environ),
    }))
    answer(0)
"""


def look_around(host, tmp_path, game_id):
    folder = write_files(tmp_path / f"bot-{game_id}", {"bot.py": bot_that(LOOK_AROUND)})
    seat = host.seat(build(host, folder), game_id)
    try:
        seat.start(start_message(), PATIENCE)
        seat.decide(decision(), PATIENCE)
    finally:
        seat.close()
    return json.loads(seat.log())


def test_a_bot_gets_its_game_and_its_dependencies_and_nothing_of_their_author(
    host, shelf, tmp_path
):
    needs = "import tenacity, importlib.metadata as m; m.version('duel-game')"
    package = shelf.add("duel", on_import(needs), requires=["tenacity", "tabletop-ladder"])
    shelf.add("other")
    solution = package.parent / "secret_solution.py"
    solution.touch()
    (package / ".secret").touch()
    (package / "secret_link.py").symlink_to(solution)
    (package / "secret_folder").symlink_to(package.parent)
    seen = look_around(host, tmp_path, "duel")
    assert "duel" in seen["games"] and "other" not in seen["games"]
    assert "/python/games/duel/ladder_duel/components.toml" in seen["files"]
    for private in ("secret", "pyproject", "test_rules", "direct_url", "django", str(tmp_path)):
        assert private not in json.dumps(seen)


def test_an_egg_info_in_the_project_does_not_bring_the_project_along(host, shelf, tmp_path):
    listed = {"PKG-INFO": "Name: egg\nVersion: 1\n", "SOURCES.txt": "secret.py\n"}
    listed["entry_points.txt"] = "[tabletop_ladder.games]\negg = ladder_egg\n"
    project = shelf.write("egg").parent
    write_files(project / "egg.egg-info", listed)
    (project / "secret.py").touch()
    forget_games()
    seen = look_around(host, tmp_path, "egg")
    assert "egg" in seen["games"] and "secret" not in json.dumps(seen)


def test_a_game_that_the_sandbox_cannot_have_blames_no_bot_and_stops_no_other(
    host, shelf, tmp_path
):
    shelf.add("undeclared", on_import("import tenacity"))
    (shelf.add("flat") / "pyproject.toml").touch()
    shelf.add("sound")
    with pytest.raises(
        GameFault, match=r"does not load in the sandbox.*No module named 'tenacity'"
    ):
        look_around(host, tmp_path, "undeclared")
    with pytest.raises(GameFault, match="its project's whole folder"):
        look_around(host, tmp_path, "flat")
    assert "sound" in look_around(host, tmp_path, None)["games"]
