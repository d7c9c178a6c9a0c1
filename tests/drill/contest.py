"""A ladder and tournaments among faultless bots, run through the API as an organiser would."""

from contextlib import ExitStack
from datetime import UTC, datetime
from itertools import count, cycle

import httpx

from tests.drill import processes
from tests.drill.processes import Role
from tests.support.site import wait_for

GAME = "manhattan-project"
LADDER = "drill"
# Short games, on a clock that any of the longer faults would run down if it were charged.
TERMS = {
    "game": GAME,
    "options": {"round_cap": 4},
    "clock": {"bank_ms": 5000, "increment_ms": 100},
    "table_size": 2,
}
FORMATS = ["swiss", "double-elimination", "round-robin", "knockout"]
HOSTED_BOT = """\
import json, random, sys, time
for message in map(json.loads, sys.stdin):
    if message["type"] == "start":
        print(json.dumps({"type": "ready"}), flush=True)
    elif message["type"] == "decide":
        time.sleep(0.02)
        index = random.randrange(len(message["moves"]))
        print(json.dumps({"type": "move", "id": message["id"], "index": index}), flush=True)
"""
# It uses 60% of its bank in CPU time, on its first move.
THINKER, THINKERS_CLOCK = "thinker", {"bank_ms": 500, "increment_ms": 100}
THINKING_BOT = HOSTED_BOT.replace(
    "time.sleep(0.02)",
    """until = time.process_time() + 0.3 * (message["id"] == 1)
        while time.process_time() < until: pass""",
)


class Contest(ExitStack):
    """`site` is a Cluster or a OneMachine."""

    def __init__(self, site):
        super().__init__()
        self.site = site
        self.bots, self.remote, self.tournaments = [], set(), []
        self._formats, self._serials = cycle(FORMATS), count(1)
        self.api = self.enter_context(
            httpx.Client(
                base_url=f"{site.url}/api/v1/",
                headers={"Authorization": f"Bearer {site.token}"},
                limits=httpx.Limits(max_keepalive_connections=0),
                timeout=60,
            )
        )

    def get(self, route, **query):
        """Waits out the site's downtime."""
        return wait_for(lambda: self._answer(route, query), route).raise_for_status().json()

    def _answer(self, route, query):
        if dead := [role.name for role in self.site.roles() if not role.running]:
            raise AssertionError(f"These ended by themselves: {', '.join(dead)}.")
        try:
            response = self.api.get(route, params=query)
        except httpx.TransportError:
            return None
        return None if response.is_server_error else response

    def send(self, method, route, **body):
        response = self.api.request(method, route, **body)
        assert response.is_success, f"{route}: {response.status_code} {response.text[:500]}"
        return response.json()

    def matches(self, **query):
        return self.get("matches/", **query)["results"]

    def add_hosted_bot(self, name, program=HOSTED_BOT):
        self.send("POST", "bots/", json={"name": name, "game": GAME, "kind": "hosted"})
        wait_for(lambda: self.get("site/")["languages"], "a worker that hosts bots")
        # No two uploads are the same, so that each has to be fetched and built.
        source = f"# {name}\n{program}"
        self.send("POST", f"bots/{name}/versions/", files={"file": ("bot.py", source)})

    def add_remote_bot(self, name):
        """Returns its key."""
        self.remote.add(name)
        return self.send("POST", "bots/", json={"name": name, "game": GAME, "kind": "remote"})[
            "key"
        ]

    def add_key(self, kind="worker"):
        """Returns its name and its secret."""
        name = f"{kind}-{next(self._serials)}"
        return name, self.send("POST", "workers/", json={"name": name})["key"]

    def add_workers(self, *flags):
        """One with the shared token, and one with a key."""
        self.get("site/")
        self.key_name, key = self.add_key()
        self.site.add_worker(*flags)
        self.keyed_worker = self.site.add_worker(*flags, LADDER_WORKER_TOKEN=key)

    def add_thinker(self):
        self.add_hosted_bot(THINKER, THINKING_BOT)
        self.wait_until_validated(THINKER)

    def play_the_thinker(self):
        """One deal from both seats, against the house."""
        slug = f"think-{next(self._serials)}"
        bots = [THINKER, f"{GAME}-random"]
        self._start(slug, format="round-robin", bots=bots, clock=THINKERS_CLOCK)
        wait_for(lambda: self.get(f"tournaments/{slug}/")["status"] == "finished", slug, pause=1)

    def wait_until_validated(self, name):
        def verdict():
            version = self.get(f"bots/{name}/versions/1/")
            return version if version["status"] != "validating" else None

        version = wait_for(verdict, f"{name} to be validated")
        assert version["status"] == "active", version

    def open(self, bots_of_each_kind=3, matches_per_hour=1_000_000):
        """Enter hosted and remote bots in a new ladder."""
        self.get("site/")
        numbers = range(1, bots_of_each_kind + 1)
        hosted, remote = ([f"{kind}-{n}" for n in numbers] for kind in ("hosted", "remote"))
        keys = " ".join(map(self.add_remote_bot, remote))
        dial = processes.environment(BOT_KEYS=keys, LADDER_GATEWAY_ADDRESS=self.site.gateway)
        self.enter_context(Role("bots", self.site.folder, ["tests.drill.remote_bots"], dial))
        for name in hosted:
            self.add_hosted_bot(name)
        for name in hosted:
            self.wait_until_validated(name)
        self.open_ladder(hosted + remote, matches_per_hour=matches_per_hour)

    def open_ladder(self, bots, **settings):
        self.bots = bots
        rules = {"kinds": ["hosted", "remote"], "one_per_owner": False, "max_waiting": 8}
        self.send("POST", "ladders/", json=TERMS | rules | settings | {"slug": LADDER})
        for name in bots:
            self.send("POST", f"ladders/{LADDER}/entries/", json={"bot": name})

    def start_tournament(self):
        """Each has the next of the formats."""
        slug = f"cup-{len(self.tournaments) + 1}"
        self._start(slug, format=next(self._formats), bots=self.bots)
        self.tournaments.append(slug)

    def _start(self, slug, **fields):
        usual = {"slug": slug, "starts_at": datetime.now(UTC).isoformat(), "deals_per_table": 1}
        self.send("POST", "tournaments/", json=TERMS | usual | fields)

    def rated(self):
        """How many of the ladder's matches have been rated."""
        rows = self.get(f"ladders/{LADDER}/standings/")["results"]
        return sum(row["games"] for row in rows) // TERMS["table_size"]

    def play_until(self, rated):
        """Gives up only when the count stands still."""
        while (so_far := self.rated()) < rated:
            wait_for(lambda: self.rated() > so_far, "another rated match", pause=1)

    def play_on(self, matches):
        self.play_until(self.rated() + matches)

    def finish(self):
        """Stop pairing, let everything be played out, and return the audit."""
        self.send("PATCH", f"ladders/{LADDER}/", json={"paused": True})
        while left := self.unfinished():
            wait_for(lambda: self.unfinished() != left, "a match to end", pause=1)
        return processes.ask("tests.drill.audit", self.site.settings)

    def unfinished(self):
        """The ids of open matches, and the slugs of tournaments that may yet ask for more."""
        cups = self.get("tournaments/")["results"]
        slugs = {cup["slug"] for cup in cups if cup["status"] != "finished"}
        waiting = self.matches(status="queued") + self.matches(status="running")
        return slugs | {match["id"] for match in waiting}
