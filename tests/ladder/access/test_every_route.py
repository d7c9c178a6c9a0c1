"""Every route of the site, in every role."""

import json
import re
from contextlib import contextmanager
from dataclasses import replace
from http.cookies import SimpleCookie

import pytest
from django.db import connection
from django.test import Client
from django.urls import resolve

from tests.ladder.access import competition
from tests.ladder.access.competition import ROLES
from tests.ladder.access.pages import FORM, IN, PAGES, admin_pages, answer_of, served_routes
from tests.ladder.api.routes import CALLERS, CALLS, client_with
from tests.ladder.api.world import undone
from tests.ladder.web.pages import visitor, words

METHODS = {"GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}


ALL_CALLS = CALLS + competition.CALLS


def programs(world, settings):
    tokens = world.tokens | {"stranger": None, "worker": settings.WORKER_TOKEN}
    return {caller: client_with(token) for caller, token in tokens.items()}


def check_secrets(world, line, caller, body):
    if caller != "worker":
        assert not any(seed in body for seed in world.secret_seeds), line
    if caller in ("stranger", "other", "owner", "outsider") and "{code}" not in line:
        # An answer may repeat what the caller gave.
        unsaid = [secret for secret in competition.SECRETS if secret not in line]
        assert not re.findall(rf"\b({'|'.join(unsaid)})\b", body), (line, caller)


def wrong_calls(world, call, clients):
    for caller, expected in zip(call.callers, call.statuses, strict=True):
        with undone():
            response = call.send(clients[caller], world)
            body = response.getvalue().decode("latin-1")
        if response.status_code != expected:
            yield call.line, caller, response.status_code, body[:200]
        elif expected >= 400:
            assert response.json()["detail"]
        check_secrets(world, f"{call.line} {call.body}", caller, body)


@contextmanager
def verbs_of_queries():
    """Django's own capture quotes each query's values, which on SQLite is a second query."""
    verbs = set()

    def note(execute, sql, *rest):
        verbs.add(sql.split(maxsplit=1)[0])
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        yield verbs


def wrong_pages(world, line, answers, clients):
    method, path = line.format(**world.names).split()
    for caller, expected in answers.items():
        client = clients[caller]
        cookies = {name: morsel.value for name, morsel in client.cookies.items()}
        with undone(), verbs_of_queries() as verbs:
            response = client.post(path, FORM) if method == "POST" else client.get(path)
        client.cookies = SimpleCookie(cookies)
        answer = answer_of(response, path)
        if answer not in (expected if isinstance(expected, tuple) else [expected]):
            yield line, caller, answer
        if "/welcome/" not in line:
            check_secrets(world, line, caller, response.getvalue().decode("latin-1"))
        # A request that is rationed is counted before it can fail.
        if answer not in (IN, 409):
            assert verbs.isdisjoint({"INSERT", "UPDATE", "DELETE"}), (line, caller)


def route_of(path):
    return resolve(path.partition("?")[0]).route.removeprefix("^")


@pytest.mark.timeout(900)
def test_each_route_is_known_and_answers_each_role_as_its_table_says(whole_world, settings):
    world = whole_world
    pages = [
        (line, dict(zip(callers, answers, strict=True)))
        for table, callers in [(PAGES | admin_pages(), CALLERS), (competition.PAGES, ROLES)]
        for line, answers in table.items()
    ]
    paths = [call.path(world) for call in ALL_CALLS]
    paths += [line.format(**world.names).split()[1] for line, _ in pages]
    assert set(map(route_of, paths)) == set(served_routes())

    with_tokens = programs(world, settings)
    browsers = {caller: visitor(world.users.get(caller)) for caller in with_tokens}
    browsers["worker"] = with_tokens["worker"]
    wrong = [each for call in ALL_CALLS for each in wrong_calls(world, call, with_tokens)]
    for line, answers in pages:
        wrong += wrong_pages(world, line, answers, browsers)
    assert not wrong, "\n".join(map(str, wrong))


def test_a_private_competition_answers_an_outsider_as_one_that_never_was(whole_world, settings):
    outsider = programs(whole_world, settings)["outsider"]
    asked = [call for call in competition.CALLS if "cs101" in call.line + str(call.body)]
    for call in (call for call in asked if "code" not in call.body):
        absent = replace(
            call,
            line=call.line.replace("cs101", "cs999"),
            body=json.loads(json.dumps(call.body).replace("cs101", "cs999")),
        )
        hidden, missing = (each.send(outsider, whole_world).text for each in (call, absent))
        assert hidden == missing.replace("cs999", "cs101"), call.line
    for query in [
        *("bots/?competition=cs101", "bots/?team=Red", "ladders/?competition=cs101"),
        *("tournaments/?competition=cs101", "matches/?competition=cs101", "matches/?bot=red@cs101"),
        *(
            "matches/?milestone=past@cs101",
            "matches/?ladder=main@cs101",
            "matches/?purpose=milestone",
        ),
    ]:
        hidden, missing = (
            outsider.get(f"/api/v1/{each}").text
            for each in (query, query.replace("cs101", "cs999"))
        )
        assert hidden == missing.replace("cs999", "cs101") and '"results":[]' in hidden, query


def test_no_change_is_made_by_a_link_or_by_another_sites_form(whole_world):
    world = whole_world
    client = Client(enforce_csrf_checks=True)
    client.force_login(world.users["organiser"])
    for line in PAGES | competition.PAGES:
        method, path = line.format(**world.names).split()
        if method == "POST":
            assert path.endswith("/edit/") or client.get(path).status_code == 405, path
            assert "gone stale" in words(client.post(path, FORM)), path


def test_a_method_that_is_not_in_the_table_is_not_served(whole_world, settings):
    world = whole_world
    organiser, worker = (programs(world, settings)[caller] for caller in ("organiser", "worker"))
    paths, listed = {}, {}
    for call in ALL_CALLS:
        route = route_of(call.path(world))
        paths[route] = call.path(world)
        listed.setdefault(route, set()).add(call.method)
    del paths["api/docs/"], paths["api/"]
    served = [
        (method, path)
        for route, path in paths.items()
        for method in METHODS - listed[route]
        if (worker if "worker/v1" in route else organiser).generic(method, path).status_code != 405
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
