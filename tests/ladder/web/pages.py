"""A small site with something on every page, and ways to read what a page says."""

import re
from html import unescape
from types import SimpleNamespace

from django.test import Client
from django.utils.html import strip_tags

from ladder.access import SITE
from ladder.accounts.services import notify
from ladder.ladders import fitting
from ladder.ladders import services as ladders
from ladder.matches.challenges import challenge
from tests.ladder.ladders import running
from tests.ladder.tournaments import playing
from tests.support.rows import GAME, add_workers, hosted_bot, house_bot, remote_bot


def visitor(user=None):
    client = Client()
    if user:
        client.force_login(user)
    return client


def words(response):
    """The page as a reader sees it, on one line."""
    return " ".join(unescape(strip_tags(response.text.replace("<", " <"))).split())


def post(client, address, **data):
    """The words of the page that a form leads to."""
    response = client.post(address, data, follow=True)
    assert response.status_code == 200
    return words(response)


def match_numbers(response):
    return [
        int(number) for number in re.findall(r'match-number" href="/matches/(\d+)', response.text)
    ]


def populate(ada, bob):
    add_workers()
    ladder = running.new_ladder()
    own, rival = hosted_bot(ada, "own"), hosted_bot(bob, "rival")
    for bot in (own, rival):
        ladders.enter(SITE, ladder, bot)
    ladder = ladders.change_ladder(SITE, ladder, paused=True)
    rated = running.played(ladder, [own, rival], log="thinking")
    running.played(ladder, [rival, own], faults={1: "crashed"})
    running.tick()
    fitting.refresh(ladder.season, rated.finished_at)
    cup = playing.started([own, rival], format="knockout")
    playing.play_out(cup)
    notify(ada, "A notice.")
    return SimpleNamespace(
        ladder=ladder,
        own=own,
        rival=rival,
        remote=remote_bot(ada, "far"),
        rated=rated,
        cup=cup,
        cup_match=cup.paired_rounds.get().tables.get().fixtures.first().match,
        coming=playing.schedule([own], slug="coming"),
        queued=challenge(ada, GAME, [own, house_bot("random")]),
    )
