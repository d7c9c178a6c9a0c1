"""Makes a new site with an organiser, and prints that user's API token as JSON."""

import json
import secrets

from ladder.runtime import boot

if __name__ == "__main__":
    boot.load_django()
    boot.prepare_site()
    from ladder.accounts import services as accounts
    from ladder.ladders.models import Ladder

    # The house bots' full-length games would take the CPU that the drill needs.
    Ladder.objects.update(paused=True)
    organiser = accounts.create_user("drill", secrets.token_hex(8), organiser=True)
    print(json.dumps(accounts.issue_token(organiser)))
