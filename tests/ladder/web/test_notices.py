from ladder.matches.challenges import challenge
from tests.ladder.web.pages import visitor, words
from tests.support.rows import GAME, client_of, finish, hosted_bot, house_bot


def test_a_notice_of_a_forfeit_leads_to_the_log(ada, settings):
    match = challenge(ada, GAME, [hosted_bot(ada, "own"), house_bot("random")])
    finish(match, [2, 1], faults={0: "crashed"}, log="KeyError: 7")
    page = f"/matches/{match.pk}/logs/"
    assert f'<a href="{page}">own forfeited' in visitor(ada).get("/account/notices/").text
    assert "KeyError: 7" in words(visitor(ada).get(page))
    (notice,) = client_of(ada).get("/api/v1/notices/").json()["results"]
    assert notice["link"] == settings.SITE_URL + page
