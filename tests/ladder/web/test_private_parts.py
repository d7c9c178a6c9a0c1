import pytest
from django.urls import reverse

from ladder.accounts.services import issue_token
from tests.ladder.web.pages import visitor, words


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
