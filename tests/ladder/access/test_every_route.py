"""Every route of the site, in every role."""

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import resolve

from tests.ladder.access.pages import FORM, IN, PAGES, admin_pages, answer_of, served_routes
from tests.ladder.api.routes import CALLERS, CALLS, client_with
from tests.ladder.api.world import undone
from tests.ladder.web.pages import visitor, words

METHODS = {"GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}


def clients(world, settings):
    tokens = world.tokens | {"stranger": None, "worker": settings.WORKER_TOKEN}
    return [client_with(tokens[caller]) for caller in CALLERS]


def wrong_calls(world, call, everyone):
    for caller, client, expected in zip(CALLERS, everyone, call.statuses, strict=True):
        with undone():
            response = call.send(client, world)
            body = response.getvalue().decode("latin-1")
        if response.status_code != expected:
            yield call.line, caller, response.status_code, body[:200]
        elif expected >= 400:
            assert response.json()["detail"]
        if caller != "worker":
            assert not any(seed in body for seed in world.secret_seeds), call.line


def wrong_pages(world, line, answers, everyone):
    method, path = line.format(**world.names).split()
    for caller, client, expected in zip(CALLERS, everyone, answers, strict=True):
        cookies = dict(client.cookies)
        with undone(), CaptureQueriesContext(connection) as queries:
            response = client.post(path, FORM) if method == "POST" else client.get(path)
        client.cookies = type(client.cookies)()
        client.cookies.load({name: morsel.value for name, morsel in cookies.items()})
        answer = answer_of(response, path)
        if answer not in (expected if isinstance(expected, tuple) else [expected]):
            yield line, caller, answer
        assert not any(seed in response.text for seed in world.secret_seeds), line
        if answer != IN:
            verbs = {query["sql"].split()[0] for query in queries}
            assert verbs.isdisjoint({"INSERT", "UPDATE", "DELETE"}), (line, caller)


def test_each_route_is_known_and_answers_each_role_as_its_table_says(world, settings):
    pages = PAGES | admin_pages()
    paths = [call.path(world) for call in CALLS]
    paths += [line.format(**world.names).split()[1] for line in pages]
    assert {resolve(path).route.removeprefix("^") for path in paths} == set(served_routes())

    programs = clients(world, settings)
    browsers = [*(visitor(world.users.get(caller)) for caller in CALLERS[:-1]), programs[-1]]
    wrong = [each for call in CALLS for each in wrong_calls(world, call, programs)]
    for line, answers in pages.items():
        wrong += wrong_pages(world, line, answers, browsers)
    assert not wrong, "\n".join(map(str, wrong))


def test_no_change_is_made_by_a_link_or_by_another_sites_form(world):
    client = Client(enforce_csrf_checks=True)
    client.force_login(world.users["organiser"])
    for line in PAGES:
        method, path = line.format(**world.names).split()
        if method == "POST":
            assert path.endswith("/edit/") or client.get(path).status_code == 405, path
            assert "gone stale" in words(client.post(path, FORM)), path


def test_a_method_that_is_not_in_the_table_is_not_served(world, settings):
    *_, organiser, worker = clients(world, settings)
    paths, listed = {}, {}
    for call in CALLS:
        route = resolve(call.path(world)).route
        paths[route] = call.path(world)
        listed.setdefault(route, set()).add(call.method)
    del paths["api/docs/"], paths["^api/"]
    served = [
        (method, path)
        for route, path in paths.items()
        for method in METHODS - listed[route]
        if (worker if "worker" in route else organiser).generic(method, path).status_code != 405
    ]
    assert served == []


def test_the_admins_filters_cannot_spell_out_a_seed(world, client):
    client.force_login(world.users["organiser"])
    for page in (
        "matches/match/?seed__startswith=a",
        "matches/match/?seats__match__seed__gt=a",
        "tournaments/fixture/?match__seed__startswith=a",
        "ladders/ledgerline/?match__seed__startswith=a",
    ):
        assert client.get(f"/admin/{page}").status_code == 400, page
    assert client.get("/admin/matches/match/?status__exact=running").status_code == 200
