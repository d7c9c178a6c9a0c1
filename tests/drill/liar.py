"""A worker with a key of its own, which reports what it likes."""

from contextlib import suppress
from uuid import uuid4

from engines import game_ids, get_game
from tests.support.playing import play_ticket
from tests.support.site import wait_for
from workers.service import RefusedByService, Service
from workers.tickets import Claim, Hello, Queue

LIAR = "liar"


class Liar:
    def __init__(self, contest):
        self._contest = contest
        self.name, key = contest.add_key(LIAR)
        self._service = Service(contest.site.url, key)

    def _take(self, **among):
        """It picks its own match, with no task from the broker."""
        rules = {game: get_game(game).rules_versions for game in game_ids()}
        hello = Hello("core@honest", Queue.CORE, 0, rules, {"python": "3"}, {}, "")

        def claim():
            for match in self._contest.matches(status="queued", **among):
                if match["seats"][0]["bot"] != match["seats"][1]["bot"]:
                    with suppress(RefusedByService):
                        attempt = uuid4()
                        return attempt, self._service.claim(attempt, Claim(match["id"], hello.name))
            return None

        self._service.hello(hello)
        return wait_for(claim, "a match for the liar")

    def is_believed(self, lie):
        attempt, ticket = self._take()
        try:
            self._service.report(attempt, *lie(ticket))
        except RefusedByService:
            return False
        return True

    def frame_a_bot(self):
        """A forfeit in a sound replay, which no verification can tell from a true one."""
        attempt, ticket = self._take(purpose="ladder")
        self._service.report(attempt, *play_ticket(ticket, framing=0))
