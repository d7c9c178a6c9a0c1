"""A bot with no library. It parses each message, and answers at random, the same for a seed."""

import json
import random
import sys
import time

# It sleeps this long over each of its first NAPS decisions, which stands for thinking.
NAP_SECONDS = 0.0
NAPS = 20


def main() -> None:
    chance = random.Random(0)
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            chance.seed(f"{message['seed_hash']} {message['seat']}")
            answer: dict[str, object] = {"type": "ready"}
        elif message["type"] == "decide":
            if NAP_SECONDS and message["id"] <= NAPS:
                time.sleep(NAP_SECONDS)
            index = chance.randrange(len(message["moves"]))
            answer = {"type": "move", "id": message["id"], "index": index}
        else:
            return
        sys.stdout.write(json.dumps(answer) + "\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
