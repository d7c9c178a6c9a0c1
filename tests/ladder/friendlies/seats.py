"""A person at a seat's page, as its script would ask."""

from tests.ladder.web.pages import visitor

GAME = "manifest"


class Seated:
    def __init__(self, client, address):
        assert address.startswith("/seats/"), address
        self.client, self.address = client, address

    def sight(self, since=0):
        return self.client.get(f"{self.address}sight/?since={since}").json()

    def post(self, route, **body):
        body = {"at": self.sight()["at"]} | body
        return self.client.post(f"{self.address}{route}/", body, content_type="application/json")

    def move(self, index=0):
        answer = self.post("move", index=index)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def replay(self):
        return self.client.get(f"{self.address}replay/replay.jsonl.gz")


def ask_for(user, *seats, address=f"/games/{GAME}/play/", **more):
    client = visitor(user)
    return client, client.post(address, {f"seat{n}": name for n, name in enumerate(seats)} | more)


def sit(user, *seats, **more):
    client, answer = ask_for(user, *seats, **more)
    assert answer.status_code == 302, answer.context["form"].errors
    return Seated(client, answer.url)
