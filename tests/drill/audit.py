"""Checks the site that the environment names, and prints `problems` and `figures` as JSON."""

import json
import time

from ladder.runtime import boot

TAKE_UP_WITHIN_SECONDS = 30

if __name__ == "__main__":
    boot.load_django()
    from ladder.matches.models import Match
    from tests.drill import conditions

    deadline = time.monotonic() + TAKE_UP_WITHIN_SECONDS
    while Match.objects.filter(applied=False).exists() and time.monotonic() < deadline:
        time.sleep(0.2)
    print(json.dumps({"problems": conditions.problems(), "figures": conditions.figures()}))
