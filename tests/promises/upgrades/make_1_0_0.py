"""Made the folder `1.0.0`: a site of that release with a row in each state that migrations touch.

It ran once, in a checkout of 574a978, whose names it uses. It is kept to say what is in the sample:

    LADDER_DATA=$(mktemp -d) python make_1_0_0.py FOLDER
"""

import gzip
import json
import sys
from pathlib import Path

from ladder.runtime import boot

boot.load_django()
boot.prepare_site()

from django.conf import settings
from django.core.files.base import ContentFile
from django.db import connection
from django.utils import timezone

from ladder.accounts.services import issue_token
from ladder.bots import admin as bots_admin
from ladder.bots import services as bots
from ladder.bots import uploads
from ladder.ladders import rulings
from ladder.ladders import services as ladders
from ladder.matches.models import Match
from ladder.operations.backup import back_up
from ladder.tournaments import services as tournaments
from tests.ladder.ladders import running
from tests.ladder.tournaments import playing
from tests.support import rows

folder = Path(sys.argv[1])
olive = rows.make_user("olive", organiser=True)
rows.add_workers()
LONG_BANK = {"bank_ms": 900_000}

# A closed season at two seats, with a void match and a disqualified bot. A frozen one at three.
main = running.new_ladder(paused=True, kinds=["hosted"])
b1, b2, b3, b4 = field = playing.entrants(4)
for bot in field:
    ladders.enter(main, bot)
results = [running.played(main, pair) for pair in ([b1, b2], [b2, b3], [b4, b1], [b3, b1])]
rulings.void_match(main, results[1], "A bad disk.", olive)
rulings.disqualify(running.entry_of(b4), "A copy.", olive)
ladders.close_season(main)
main = ladders.change_ladder(main, table_size=3, clock=LONG_BANK)
ladders.open_season(main)
running.played(main, [b1, b2, b3], faults={2: "crashed"}, log="Oops.")
running.tick()
ladders.freeze_season(main)

# b1 has rolled back, and b3 is benched.
bots.accept(bots.add_version(b1, language="python"))
bots.roll_back(b1.versions.get(number=1))
bots_admin.bench(b3)

# A knockout with a bye, a tie-break, a final decided by seeding and a match played again.
cup = playing.started([b1, b2, b3], format="knockout", slug="main")
tournaments.replay_match(cup, playing.open_matches(cup)[0].pk)
for places in (playing.by_seat, playing.by_name, *[playing.by_seat] * 3):
    playing.play_open(cup, places)
under_way = playing.started([b1, b2, b3], slug="under-way", clock=LONG_BANK)
tournaments.withdraw(under_way.entries.get(bot=b3))
rows.finish(playing.open_matches(under_way)[0], [1, 2])
playing.tick(under_way)
tournaments.pause(under_way)

# An upload that waits to be validated, and a tournament that it is in time for.
uploads.submit_version(b2, ContentFile(b"print()\n", "bot.py"))
playing.schedule([b1, b2], slug="coming", starts_at=timezone.datetime(2130, 1, 1), clock=LONG_BANK)

routes = ["bots/", "matches/", "ladders/main/seasons/", "tournaments/main/"]
routes += [f"bots/{bot}/versions/" for bot in field]
routes += [f"matches/?{kind}=main" for kind in ("ladder", "tournament")]
for part in ("standings", "ledger", "rulings", "entries", "entries/b1/history"):
    routes += [f"ladders/main/{part}/?season={number}" for number in (1, 2)]
for part in ("standings", "rounds", "entries"):
    routes += [f"tournaments/{slug}/{part}/" for slug in ("main", "under-way", "coming")]
routes += ["notices/", "tokens/", f"matches/{Match.objects.get(seats__fault='crashed').pk}/logs/"]
token = issue_token(olive)
api = rows.APIClient(headers={"Authorization": f"Bearer {token}", "Host": "localhost"})
answers = {route: api.get(f"/api/v1/{route}").json() for route in routes}

files = back_up(folder / "site.zip").files
(folder / "site.json").write_text(json.dumps({"token": token, "files": files, "answers": answers}))
connection.cursor().execute("VACUUM")
connection.close()
database = Path(settings.DATABASES["default"]["NAME"]).read_bytes()
(folder / "ladder.sqlite3.gz").write_bytes(gzip.compress(database))
