"""How the registry finds games, and what it makes of a broken package."""

import json
import os
import subprocess
import sys

import pytest

from engines import SetupError, assets, entries, game_ids, get_game, registry
from tests.support.games import WITHOUT_EVALUATE, WITHOUT_GREEDY, forget_games, on_import

OURS = ["manhattan-project", "manifest", "manila"]


@pytest.mark.parametrize(
    "target", ["ladder_duel", "ladder_duel : GAME [extra]", "ladder_duel.again:HERE"]
)
def test_an_entry_point_makes_a_game_with_its_page_and_files(shelf, target):
    package = shelf.write("duel")
    (package / "again.py").write_text("from . import GAME as HERE")
    shelf.declare("anything", f"duel = {target}")
    assert (game_ids(), registry.broken_games()) == ([*OURS, "duel"], [])
    assert get_game("duel").title == "Duel"
    assert assets.rules_page("duel").startswith("# Duel")
    assert set(assets.web_files("duel")) == {"board.css", "board.js", "emblem.svg"}


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (on_import("import nowhere"), "No module named 'nowhere' (__init__.py, line 10)"),
        (on_import("raise SystemExit(3)"), "SystemExit: 3"),
        (("state.py", "class Table", "clas Table"), "SyntaxError"),
        (("components.toml", "copies = 4", "copies = 'x'"), "components.toml"),
        (("__init__.py", "GAME = ", "OTHER = "), "no attribute 'GAME'"),
        (("__init__.py", "GAME = ", "GAME = ThisGame; _ = "), "is a class"),
        (("game.py", 'id = "duel"', 'id = "dual"'), "has the id 'dual'"),
        (("game.py", 'title = "Duel"', 'title = "D" * 121'), "its title"),
        (("game.py", "summary = ", "gist = "), "no attribute 'summary'"),
        (("game.py", "range(2, 6)", "range(1, 6)"), "player_counts"),
        (("game.py", "rules_version = 1", "rules_version = 1.1"), "a whole number"),
        (("game.py", "rules_version = 1", "rules_version = 20270115"), "a whole number"),
        (("components.py", ' = "short"', ' = "short"\n    most: float = 1e999'), "Out of range"),
        (("game.py", "(Bid,)", "(Bid, object, print)"), "TypeError"),
        (("components.py", ' = "short"', ""), "missing required field `length`"),
    ],
)
def test_a_broken_package_is_named_and_stops_nothing_else(shelf, tiny_cli, edit, cause):
    shelf.add("duel", edit)
    shelf.add("sound")
    assert game_ids() == [*OURS, "sound", "high-bid"]
    (broken,) = map(str, registry.broken_games())
    assert "'duel' of duel-game is broken" in broken and cause in broken
    listed, checked = tiny_cli("game", "list"), tiny_cli("game", "check", "duel")
    assert (listed.returncode, checked.returncode) == (0, 1)
    assert "sound-game" in listed.stdout and broken in listed.stdout and broken in checked.stderr
    assert tiny_cli("play", "duel", "random", "random").stderr == f"ladder: {broken}\n"


@pytest.mark.parametrize("game_id", ["Duel", "a@b", "two words", "x" * 41, "_x"])
def test_an_id_that_would_not_do_as_a_slug_is_refused(shelf, game_id):
    package = shelf.write("duel", ("game.py", 'id = "duel"', f"id = {game_id!r}"))
    shelf.declare("odd", f"{game_id} = {package.name}")
    with pytest.raises(SetupError, match="of odd is broken: an id has up to 40"):
        get_game(game_id)


def test_of_two_packages_with_one_id_ours_wins_and_no_stranger_does(shelf, tiny_cli):
    shelf.add("manila")
    shelf.add("duel")
    shelf.declare("copy", "duel = ladder_duel")
    assert type(get_game("manila")).__module__ == "engines.manila.game"
    assert "duel" not in game_ids()
    assert [(each.entry.source, each.cause.split()[0]) for each in registry.broken_games()] == [
        ("copy", "duel-game"),
        ("duel-game", "copy"),
        ("manila-game", "tabletop-ladder"),
    ]
    checked = tiny_cli("game", "check", "manila")
    assert checked.returncode == 1 and "of manila-game is broken" in checked.stderr


def test_damaged_metadata_hides_no_other_game(shelf):
    shelf.declare("damaged", "no equals sign")
    shelf.add("duel")
    assert game_ids() == [*OURS, "duel"]


def test_a_checkout_goes_by_its_source_and_an_installed_copy_by_its_metadata(shelf, monkeypatch):
    shelf.declare("tabletop-ladder", "stale = engines.stale")
    assert (game_ids(), registry.broken_games()) == (OURS, [])
    monkeypatch.setattr(entries, "_OUR_PROJECT", shelf.site_packages / "pyproject.toml")
    forget_games()
    assert [entry.id for entry in entries.declared()] == ["stale"]


def test_a_bot_imports_its_own_game_alone_and_reads_no_metadata():
    script = "import sys, json, ladder.sdk as sdk; sdk.get_game('manila')\n"
    script += "print(json.dumps(list(sys.modules)))"
    environment = os.environ | registry.environment()
    loaded = set(
        json.loads(subprocess.check_output([sys.executable, "-c", script], env=environment))
    )
    assert "engines.manila" in loaded
    assert loaded.isdisjoint({"engines.manifest", "engines.conformance", "importlib.metadata"})


def test_a_lone_module_is_a_game_and_claims_no_neighbours_files(shelf):
    shelf.write("duel")
    (shelf.site_packages / "lone.py").write_text("from ladder_duel import GAME")
    (shelf.site_packages / "rules.md").write_text("Not its own.")
    shelf.declare("lone", "duel = lone")
    assert "duel" in game_ids()
    assert (assets.rules_page("duel"), assets.web_files("duel")) == (None, {})


def test_a_game_with_no_greedy_has_no_such_house_bot_and_still_plays(shelf, tiny_cli):
    shelf.add("duel", WITHOUT_GREEDY, WITHOUT_EVALUATE)
    assert tiny_cli("game", "check", "duel").returncode == 0
    assert tiny_cli("play", "duel", "search", "random").returncode == 0
    refused = tiny_cli("play", "duel", "greedy", "random")
    assert refused.returncode == 2 and "house bots are: random, search." in refused.stderr
    assert "ladder play duel mine random\n" in tiny_cli("new", "mine", "--game", "duel").stdout
