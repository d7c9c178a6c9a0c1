"""Games that are written from the template, altered, and installed in this process alone."""

import importlib
import json
import sys

import pytest

from engines import entries, registry
from ladder.cli.game_new import write_game


class Shelf:
    def __init__(self, folder, monkeypatch):
        self.folder, self.put_on_path = folder, monkeypatch.syspath_prepend
        self.site_packages = folder / "site-packages"
        self.site_packages.mkdir()
        self.put_on_path(self.site_packages)

    def write(self, game_id, *edits):
        """Each edit is a file, a text in it and its replacement. Gives the package's folder."""
        write_game(self.folder / game_id, game_id, game_id.title())
        (package,) = (self.folder / game_id / "src").iterdir()
        for name, old, new in edits:
            text = (package / name).read_text()
            assert old in text
            (package / name).write_text(text.replace(old, new, 1))
        self.put_on_path(package.parent)
        return package

    def declare(self, distribution, line, requires=()):
        """The metadata that `pip install -e` leaves."""
        info = self.site_packages / f"{distribution.replace('-', '_')}-1.0.dist-info"
        info.mkdir()
        needs = "".join(f"Requires-Dist: {each}\n" for each in requires)
        files = {
            "METADATA": f"Metadata-Version: 2.1\nName: {distribution}\nVersion: 1.0\n{needs}",
            "entry_points.txt": f"[{entries.GROUP}]\n{line}\n",
            "direct_url.json": json.dumps({"dir_info": {"editable": True}}),
        }
        files["RECORD"] = "".join(f"{info.name}/{name},,\n" for name in files)
        for name, text in files.items():
            (info / name).write_text(text)
        forget_games()

    def add(self, game_id, *edits, requires=()):
        package = self.write(game_id, *edits)
        self.declare(f"{game_id}-game", f"{game_id} = {package.name}:GAME", requires)
        return package


def forget_games():
    importlib.invalidate_caches()
    entries.declared.cache_clear()
    registry._load.cache_clear()


@pytest.fixture
def shelf(tmp_path):
    folder = tmp_path / "shelf"
    folder.mkdir()
    with pytest.MonkeyPatch.context() as monkeypatch:
        yield Shelf(folder, monkeypatch)
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]
    forget_games()


def on_import(line):
    return "__init__.py", "GAME = ", f"{line}\nGAME = "


WITHOUT_GREEDY = "game.py", "def greedy(", "def unused("
WITHOUT_EVALUATE = "game.py", "def evaluate(", "def unused_too("
