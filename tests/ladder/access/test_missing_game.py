"""A site whose database is full of a game that has since broken, or been uninstalled."""

from copy import deepcopy

from django.utils import timezone

from engines import entries, registry
from ladder import scheduler
from ladder.ladders.services import ensure_default_ladders
from ladder.matches.models import Match
from tests.ladder.access import competition
from tests.ladder.access.pages import FORM, PAGES, admin_pages
from tests.ladder.access.test_every_route import ALL_CALLS, programs
from tests.ladder.api.world import undone
from tests.ladder.web.pages import visitor, words
from tests.support.rows import GAME, add_workers

CAUSE = f"The game '{GAME}' of tabletop-ladder is broken: ModuleNotFoundError"


def take_away(monkeypatch, *instead):
    others = [entry for entry in entries.declared() if entry.id != GAME]
    monkeypatch.setattr(entries, "declared", lambda: [*others, *instead])


def test_every_page_and_route_answers_and_the_cause_is_given(whole_world, settings, monkeypatch):
    """The test client raises whatever would have been a 500."""
    take_away(monkeypatch, entries.Entry(GAME, "engines.gone", entries.OURS))
    world, organiser = whole_world, visitor(whole_world.users["organiser"])
    clients, session = programs(world, settings), deepcopy(organiser.cookies)
    for call in ALL_CALLS:
        with undone():
            caller = "worker" if "/worker/" in call.line else call.able_caller
            assert call.send(clients[caller], world).status_code < 500, call.line
    for line in PAGES | admin_pages() | competition.PAGES:
        method, path = line.format(**world.names).split()
        with undone():
            answers = [organiser.get(path), *[organiser.post(path, FORM)] * (method == "POST")]
        organiser.cookies = deepcopy(session)
        assert all(answer.status_code < 500 for answer in answers), line
    queued = f"/matches/{world.names['queued']}/"
    for path in ("/operations/", f"/games/{GAME}/", "/ladders/main/", queued):
        assert CAUSE in words(organiser.get(path)), path
    assert CAUSE in clients["stranger"].get(f"/api/v1/games/{GAME}/").json()["detail"]


def test_it_starts_and_plays_the_other_games_alone(whole_world, monkeypatch):
    take_away(monkeypatch)
    before, sent = Match.objects.filter(game=GAME).count(), []
    ensure_default_ladders()
    add_workers()
    for step in scheduler.steps(lambda match, queue, priority: sent.append(match)):
        step(timezone.now())
    assert {match.game for match in Match.objects.filter(pk__in=sent)} == {*registry.game_ids()}
    assert Match.objects.filter(game=GAME).count() == before
