"""What the site gives a newcomer. `release/test_installed.py` installs it."""

import io
import sys
import zipfile
from importlib import metadata
from urllib.parse import urlsplit

import grimp
import pytest
from bs4 import BeautifulSoup
from packaging.utils import canonicalize_name

from engines import game_ids
from ladder.cli.main import LOCAL, ON_A_SITE
from ladder.cli.new import write_starter
from ladder.starters import STARTERS
from ladder.web import authors_package, manual
from tests.ladder.web.pages import post, visitor, words
from tests.support.games import shelf  # noqa: F401
from tests.support.rows import GAME

pytestmark = pytest.mark.django_db


def files_of(response):
    archive = zipfile.ZipFile(io.BytesIO(response.content))
    return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(autouse=True)
def fresh_package():
    """Another test may have had it made while a game was taken away."""
    authors_package.ours.cache_clear()


def wheels(client, address):
    return [files_of(client.get(urlsplit(line).path)) for line in client.get(address).text.split()]


def about(wheel, name):
    return next(data.decode() for path, data in wheel.items() if path.endswith(f"-info/{name}"))


def test_the_authors_package_has_all_that_their_commands_import_and_no_service(client):
    (wheel,) = wheels(client, "/start/requirements.txt")
    ours = ["engines", "ladder", "protos", "workers"]
    graph = grimp.build_graph(*ours, include_external_packages=True, cache_dir=None)
    used = {f"ladder.cli.{name}" for name in ("main", "root", *LOCAL, *ON_A_SITE)}
    used |= graph.find_descendants("engines") | graph.find_descendants("ladder.sdk")
    used.add("ladder.learning")
    used |= {module for each in used for module in graph.find_upstream_modules(each)}
    inside = {module for module in used if module.partition(".")[0] in ours}
    shipped = {name.removesuffix(".py").removesuffix("/__init__") for name in wheel}
    assert {module.replace(".", "/") for module in inside} - shipped == set(), "Add them to PARTS."

    needs = {canonicalize_name(each.name) for each in authors_package.own_requirements()}
    homes = metadata.packages_distributions()
    for module in used - inside - sys.stdlib_module_names:
        assert needs & set(map(canonicalize_name, homes.get(module, [module]))), module
    assert not needs & {"django", "celery", "scipy"}
    assert "ladder/settings.py" not in wheel
    assert all(f"\n{game} = " in about(wheel, "entry_points.txt") for game in game_ids())
    assert "MIT" in about(wheel, "licenses/LICENSE")


def test_a_change_to_any_file_changes_the_version(monkeypatch):
    make, files = authors_package.ours.__wrapped__, authors_package.own_files()
    assert make() == authors_package.ours()
    files["ladder/__init__.py"] = files["ladder/__main__.py"]
    monkeypatch.setattr(authors_package, "own_files", lambda: files)
    assert make().file_name != authors_package.ours().file_name


def test_a_game_from_another_package_is_served_without_its_authors_secrets(client, shelf):  # noqa: F811
    package = shelf.add("duel", requires=["tenacity>=9", "tabletop-ladder"])
    (package / ".env").write_text("secret")
    address = "/start/games/duel/requirements.txt"
    assert address in words(client.get("/start/?game=duel"))
    _, game = wheels(client, address)
    assert "ladder_duel/web/board.js" in game and "ladder_duel/.env" not in game
    assert about(game, "METADATA").endswith("Name: duel-game\nRequires-Dist: tenacity>=9\n")
    assert "duel = ladder_duel:GAME" in about(game, "entry_points.txt")


@pytest.mark.parametrize(
    ("game", "needs", "file"),
    [
        ("addressed", "lib @ https://me:password@example.org/lib.zip", "a.txt"),
        ("private", "tenacity\nClassifier: Private :: Do Not Upload", "a.txt"),
        ("compiled", "tenacity", "fast.so"),
    ],
)
def test_some_games_are_not_served(client, shelf, game, needs, file):  # noqa: F811
    (shelf.add(game, requires=[needs]) / file).touch()
    page = words(client.get(f"/start/?game={game}"))
    assert "Ask an organiser for it" in page and "/start/requirements.txt" in page
    assert client.get(f"/start/games/{game}/requirements.txt").status_code == 404


def test_a_starter_is_what_ladder_new_writes(client, tmp_path):
    for game, template in zip(game_ids(), ["search", "random", "search"], strict=False):
        for language in STARTERS.values():
            folder = tmp_path / game / language.id
            write_starter(folder, "mine", game, language, template)
            asked = {"game": game, "language": language.id, "name": "mine"}
            asked |= {"template": template} if template == "search" else {}
            written = {f"mine/{path.name}": path.read_bytes() for path in folder.iterdir()}
            assert files_of(client.get("/start/starter.zip", asked)) == written
    refused = client.get("/start/starter.zip", {"game": GAME, "name": '../"'})
    assert refused.status_code == 400 and "Use up to 60 letters" in words(refused)


def test_the_authors_pages_link_only_to_what_the_site_has(client):
    pages = {}

    def fetched(address):
        if address not in pages:
            response = client.get(address)
            assert response.status_code == 200, address
            pages[address] = BeautifulSoup(response.text, "html.parser")
        return pages[address]

    listed = [link["href"] for link in fetched("/start/").select("#manual a")]
    assert {"/manual/writing-a-bot/", "/manual/sdk/"} <= set(listed)
    assert "/manual/operations/" not in listed
    assert listed[0] == "/manual/writing-a-bot/" and "/manual/README/" not in listed
    for address in listed:
        for link in fetched(address).select("article a"):
            assert link.get("href"), (address, link)
            if not (target := urlsplit(link["href"])).netloc:
                page = fetched(target.path or address)
                assert not target.fragment or page.find(id=target.fragment), (address, link)
    assert {"/games/", "/start/bot.proto"} <= pages.keys()


def test_no_file_is_served_that_the_manual_does_not_link_to(client):
    assert "examples/node/bot.js" in manual.sources()
    for path in ("ladder/settings.py", "examples/../pyproject.toml", "engines/match.py"):
        assert client.get(f"/manual/files/{path}").status_code == 404


def test_a_keys_page_has_the_command(ada, settings):
    page = post(visitor(ada), "/new/bot/", name="far", game=GAME, kind="remote")
    key = next(word for word in page.split() if word.startswith("bot_"))
    assert f"ladder connect --address {settings.GATEWAY_ADDRESS} --key {key} " in page
