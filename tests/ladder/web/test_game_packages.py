"""A game from another package, on the site and in the standalone viewer."""

import re

import httpx
import pytest
from django.core.exceptions import ValidationError
from django.test import Client

from ladder.bots.models import Bot
from ladder.bots.services import register_bot
from ladder.ladders.models import Ladder
from ladder.ladders.services import ensure_default_ladders
from ladder.removal.bots import rename
from ladder.runtime.demo import prepare_demo
from ladder.web.standalone import STATIC
from tests.ladder.web.pages import visitor, words
from tests.support.browser import shown
from tests.support.games import WITHOUT_GREEDY
from tests.support.lecturer import ROOT
from tests.support.rows import GAME, hosted_bot

SERVED = ["board.js", "board.css", "emblem.svg", "art/a card.png"]
NOT_SERVED = ["tool.py", ".env.json", "link.js", "../game.py", "%2e%2e/game.py", "../rules.md", ""]


@pytest.mark.parametrize("listed_at_the_start", [True, False])
def test_only_the_files_for_browsers_are_served(db, shelf, settings, listed_at_the_start):
    settings.WHITENOISE_AUTOREFRESH = not listed_at_the_start
    web = shelf.add("duel") / "web"
    (web / "art").mkdir()
    for name in ("art/a card.png", "tool.py", ".env.json"):
        (web / name).write_text("x")
    (web / "link.js").symlink_to(web.parent / "game.py")
    with shown("duel", b"") as address:
        standalone = httpx.Client(base_url=httpx.URL(address).join("/"), trust_env=False)
        for client in (Client(), standalone):
            names = SERVED + NOT_SERVED
            found = [n for n in names if client.get(f"/static/games/duel/{n}").status_code == 200]
            assert found == SERVED


def test_a_game_with_only_its_rules_gets_a_ladder_a_page_and_honest_house_bots(shelf, ada):
    package = shelf.add("duel", WITHOUT_GREEDY)
    for path in (package / "rules.md", *(package / "web").iterdir()):
        path.unlink()
    ensure_default_ladders()
    entered = Ladder.objects.get(slug="duel").season.entries
    assert sorted(entered.values_list("bot__name", flat=True)) == ["duel-random", "duel-search"]
    page = visitor(ada).get("/games/duel/").text
    assert "no page of rules" in page and "/static/ladder/die.svg" in page
    assert "greedy" not in visitor(ada).get("/games/duel/challenge/").text
    with pytest.raises(ValidationError, match="belongs to a house bot"):
        register_bot(ada, "Duel-Greedy", "duel", "hosted")
    assert "duel-example" in prepare_demo()


def test_a_bot_that_had_a_house_bots_name_first_is_pointed_out(shelf, ada, organiser):
    squatter = hosted_bot(ada, "Duel-Random")
    shelf.add("duel")
    ensure_default_ladders()
    assert "Duel-Random has the name of a house bot" in words(
        visitor(organiser).get("/operations/")
    )
    assert Bot.objects.called("duel-random").get().game == GAME
    rename(ada, squatter, "mine")
    ensure_default_ladders()
    assert Bot.objects.called("duel-random").get().kind == Bot.Kind.HOUSE


def test_the_drawing_helpers_that_the_manual_promises_are_there():
    manual = (ROOT / "docs" / "boards.md").read_text()
    table = manual.partition("| `/static/ladder/drawing/` |")[2].partition("\n\n")[0]
    rows = dict(re.findall(r"^\| `(\S+)` \|(.*)", table, re.MULTILINE))
    assert len(rows) == 3
    for module, promised in rows.items():
        source = (STATIC / "ladder" / "drawing" / module).read_text()
        exported = re.findall(r"^export \w+ (\w+)", source, re.MULTILINE)
        assert set(re.findall(r"`(\w+)[`(]", promised)) <= set(exported)
