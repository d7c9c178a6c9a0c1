"""Makes the API calls on stdin to the site in LADDER_DATA, and prints the answers."""

import json
import sys

from ladder.runtime import boot

boot.load_django()
boot.prepare_site()


def main():
    from django.test import Client

    token, calls = json.load(sys.stdin)
    client = Client(headers={"Authorization": f"Bearer {token}", "Host": "localhost"})
    answers = {}
    for name, call in calls.items():
        method, route = call.split()
        body = json.dumps({"reason": "Why."}) if method == "POST" else ""
        answers[name] = client.generic(method, f"/api/v1/{route}", body, "application/json").json()
    print(json.dumps(answers))


main()
