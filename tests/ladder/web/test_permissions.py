import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLPattern, reverse

from ladder.accounts.models import User
from ladder.accounts.services import issue_token
from ladder.rulings import benching
from ladder.web import urls
from tests.ladder.web.pages import visitor, words
from tests.support.rows import GAME

# Each may do all that those before it may.
STRANGER, USER, OWNER, ORGANISER = range(4)
BOT = {"bot": "own", "reason": "Because."}


@pytest.fixture(autouse=True)
def ruling(world, organiser):
    world.ruling = benching.bench(organiser, world.rival, "Because.")


def routes(world):
    """Each route's method, arguments, and the least that its caller must be."""
    rated, queued = [world.rated.pk], [world.queued.pk]
    lists = ["home", "games", "bots", "matches", "ladders", "tournaments", "api_docs"]
    return {
        **{name: ("get", [], STRANGER) for name in lists},
        "game": ("get", [GAME], STRANGER),
        "bot": ("get", ["own"], STRANGER),
        "match": ("get", rated, STRANGER),
        "ladder": ("get", ["main"], STRANGER),
        "season": ("get", ["main", 1], STRANGER),
        "tournament": ("get", ["cup"], STRANGER),
        **{name: ("get", [], USER) for name in ["account", "notices", "new_bot"]},
        "challenge": ("get", [GAME], USER),
        "account_email": ("get", [], USER),
        "account_reset_password": ("get", [], STRANGER),
        "new_token": ("post", [], USER),
        "match_logs": ("get", queued, OWNER),
        **{f"bot_{name}": ("post", ["own"], OWNER) for name in ["describe", "unbench", "upload"]},
        "bot_key": ("post", ["far"], OWNER),
        **{f"bot_{name}": ("post", ["own"], OWNER) for name in ["rename", "delete"]},
        "bot_remove_version": ("post", ["own", 1], OWNER),
        "erase": ("get", [], USER),
        "bot_roll_back": ("post", ["own", 1], OWNER),
        **{f"ladder_{name}": ("post", ["main"], OWNER) for name in ["enter", "withdraw"]},
        **{f"tournament_{name}": ("post", ["coming"], OWNER) for name in ["enter", "withdraw"]},
        **{name: ("get", [], ORGANISER) for name in ["organise", "new_ladder", "new_tournament"]},
        "estimate": ("post", [], ORGANISER),
        "ladder_edit": ("post", ["main"], ORGANISER),
        "tournament_edit": ("post", ["coming"], ORGANISER),
        **{name: ("post", ["newcomer"], ORGANISER) for name in ["approve", "decline"]},
        "match_cancel": ("post", queued, ORGANISER),
        "bot_bench": ("post", ["own"], ORGANISER),
        "tournament_disqualify": ("post", ["cup"], ORGANISER),
        "ruling_reverse": ("post", [world.ruling.pk], ORGANISER),
        "match_void": ("post", rated, ORGANISER),
        "match_play_again": ("post", [world.cup_match.pk], ORGANISER),
        **{f"season_{n}": ("post", ["main"], ORGANISER) for n in ["freeze", "close", "open"]},
        **{f"season_{n}": ("post", ["main", 1], ORGANISER) for n in ["rebuild", "disqualify"]},
        **{
            f"tournament_{n}": ("post", ["coming"], ORGANISER)
            for n in ["pause", "resume", "cancel"]
        },
    }


def names_in(patterns):
    for pattern in patterns:
        if not isinstance(pattern, URLPattern):
            yield from names_in(pattern.url_patterns)
        elif pattern.name and pattern.lookup_str.startswith(("ladder.", "django.views")):
            yield pattern.name


def test_every_route_is_open_to_exactly_those_it_should_be(world, ada, bob, organiser):
    User.objects.create(username="newcomer", is_active=False)
    table = routes(world)
    assert set(names_in(urls.urlpatterns)) == {*table, "revoke_token"}
    for role, client in enumerate(map(visitor, [None, bob, ada, organiser])):
        for name, (method, arguments, least) in table.items():
            with transaction.atomic(), CaptureQueriesContext(connection) as queries:
                data = BOT if method == "post" else {}
                response = getattr(client, method)(reverse(name, args=arguments), data)
                transaction.set_rollback(True)
            to_login = response.get("Location", "").startswith("/account/login/")
            if role >= least:
                assert response.status_code in (200, 302) and not to_login, (name, role)
            else:
                assert to_login if role == STRANGER else response.status_code == 403, (name, role)
                verbs = {query["sql"].split()[0] for query in queries}
                assert verbs.isdisjoint({"INSERT", "UPDATE", "DELETE"}), (name, role)


def test_no_change_is_made_by_a_link_or_by_another_sites_form(world, organiser):
    client = Client(enforce_csrf_checks=True)
    client.force_login(organiser)
    for name, (method, arguments, _) in routes(world).items():
        if method == "post":
            address = reverse(name, args=arguments)
            assert name.endswith("_edit") or client.get(address).status_code == 405, name
            assert "gone stale" in words(client.post(address, BOT)), name


def test_a_token_is_revoked_only_by_its_user(ada, organiser):
    issue_token(ada)
    address = reverse("revoke_token", args=[ada.auth_token_set.get().token_key])
    assert visitor(organiser).post(address).status_code == 404
    assert visitor(ada).post(address).status_code == 302
    assert not ada.auth_token_set.exists()


def test_only_a_bots_managers_see_its_logs_and_controls(world, ada, bob):
    world.own.versions.update(log="secret traceback")
    for private in ["secret traceback", "Workshop", "Withdraw"]:
        assert private in visitor(ada).get("/bots/own/").text
        assert private not in visitor(bob).get("/bots/own/").text
    logs = words(visitor(bob).get(f"/matches/{world.rated.pk}/logs/"))
    assert "Seat 1: rival" in logs and "Seat 0" not in logs


def test_a_withheld_match_shows_no_board_and_no_logs(world, ada):
    world.rated.withheld = True
    world.rated.save()
    client = visitor(ada)
    page = client.get(f"/matches/{world.rated.pk}/").text
    assert "share this deal" in page and "data-replay" not in page
    assert client.get(f"/matches/{world.rated.pk}/logs/").status_code == 403


@pytest.mark.django_db
def test_the_admins_login_is_the_sites_own(client):
    assert client.post("/admin/login/?next=/admin/").url == "/account/login/?next=%2Fadmin%2F"
