from django.contrib import admin
from django.urls import URLResolver, get_resolver, resolve, reverse

from ladder.urls import no_such_route
from tests.ladder.api.routes import CALLERS, CALLS, client_with
from tests.ladder.api.world import undone

METHODS = {"GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}


def clients(world, settings):
    tokens = world.tokens | {"stranger": None, "worker": settings.WORKER_TOKEN}
    return [client_with(tokens[caller]) for caller in CALLERS]


def views(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^")
        if isinstance(pattern, URLResolver):
            yield from views(pattern.url_patterns, route)
        elif getattr(pattern.callback, "__wrapped__", None) is not no_such_route:
            yield route, pattern.callback


def test_the_table_has_every_route(world):
    served = {
        route
        for route, _ in views(get_resolver().url_patterns)
        if route.startswith(("api/", "worker/"))
    }
    assert {resolve(call.path(world)).route for call in CALLS} == served


def test_a_method_that_is_not_in_the_table_is_not_served(world, settings):
    *_, organiser, worker = clients(world, settings)
    paths, listed = {}, {}
    for call in CALLS:
        route = resolve(call.path(world)).route
        paths[route] = call.path(world)
        listed.setdefault(route, set()).add(call.method)
    del paths["api/docs/"]
    served = [
        (method, path)
        for route, path in paths.items()
        for method in METHODS - listed[route]
        if (worker if "worker" in route else organiser).generic(method, path).status_code != 405
    ]
    assert served == []


def test_each_caller_gets_what_the_table_says_and_only_a_worker_sees_a_seed(world, settings):
    wrong, everyone = [], clients(world, settings)
    for call in CALLS:
        for caller, client, expected in zip(CALLERS, everyone, call.statuses, strict=True):
            with undone():
                response = call.send(client, world)
                body = response.getvalue().decode("latin-1")
            if response.status_code != expected:
                wrong.append((call.line, caller, response.status_code, body[:200]))
            elif expected >= 400:
                assert response.json()["detail"]
            if caller != "worker":
                assert not any(seed in body for seed in world.secret_seeds), call.line
    assert wrong == []


def admin_pages():
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        yield reverse(f"{name}_changelist")
        rows = model.objects.all()
        assert rows, f"The world has no {model.__name__}."
        shown = rows if model._meta.model_name == "match" else rows[:1]
        yield from (reverse(f"{name}_change", args=[row.pk]) for row in shown)


def test_the_admin_opens_to_organisers_alone_and_shows_no_seed(world, client):
    pages = [reverse("admin:index"), *admin_pages()]
    for caller in (None, "owner"):
        if caller:
            client.force_login(world.users[caller])
        for page in pages:
            assert client.get(page).headers["Location"].startswith("/admin/login/"), page
    client.force_login(world.users["organiser"])
    for page in pages:
        response = client.get(page)
        assert response.status_code == 200, page
        assert not any(seed in response.text for seed in world.secret_seeds), page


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
