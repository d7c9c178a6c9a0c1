"""The commands, and what `ladder --help` says of them. Nothing here is slow to import."""

import shutil
import textwrap
from collections.abc import Mapping

from ladder import release

WIDEST, NARROWEST = 100, 50

# Each names a module of this package that has a Typer `app`, whose own help opens with these words.
LOCAL = {
    "new": "Start a bot that already plays legal games.",
    "play": "Play games between bots on this machine, or take a seat yourself.",
    "compare": "Play NEW against OLD until it is clear whether NEW is stronger.",
    "tune": "Search for the best values of a bot's parameters, and confirm them on fresh deals.",
    "replay": "Work with replays.",
    "sim": "Try moves for a program: answer each `simulate` line of stdin, until it ends.",
    "game": "List, write and check games.",
}
ON_A_SITE = {
    "login": "Log in to a site, for the other commands. LADDER_URL and LADDER_TOKEN override it.",
    "submit": "Upload a new version of a bot, to be built and run by the site.",
    "connect": (
        "Play from this machine until Ctrl-C, which first finishes the matches already paired."
    ),
    "standings": "Show the standings of a ladder or a tournament.",
    "versions": "List a bot's versions, or compare two of them on the site.",
    "rollback": "Make a version the live one: an earlier one, or one sent with --no-live.",
    "data": "Show, download or replace what a hosted bot keeps between matches.",
    "challenge": "Have the site play unrated games among its bots.",
    "matches": "List matches, by default your own, or show where the points of one came from.",
    "logs": "Show what your bots printed in a match, what they used, and why they forfeited.",
    "enter": "Enter a bot on a ladder, or in a tournament.",
    "withdraw": "Withdraw a bot from a ladder, or from a tournament.",
    "tournament": "List and run tournaments.",
}
# The authors' package cannot run these.
OPERATORS = {
    "up": "Run the whole service on this machine.",
    "serve": "Run one role of the service, for deployments.",
    "user": "Manage the users of the service on this machine.",
    "worker": "Manage workers' keys, on the service's machine.",
    "migrate": "Bring a deployment's database up to this release. `ladder up` does so by itself.",
    "backup": "Save the database, uploads and replays as one zip. The service may keep running.",
    "restore": (
        "Load a backup into a new site, on SQLite or PostgreSQL, and migrate it to this release."
    ),
    "manage": "Run one of Django's management commands.",
}
SUMMARIES = LOCAL | ON_A_SITE | OPERATORS
HEADINGS = {"On your machine": LOCAL, "With a site": ON_A_SITE, "Running a site": OPERATORS}
OPTIONS = {"--version": "Show the release.", "--help": "Show this message and exit."}


def offered() -> list[str]:
    return list(LOCAL | ON_A_SITE if release.is_authors_package() else SUMMARIES)


def overview() -> str:
    names = set(offered())
    commands = {heading: rows for heading, rows in HEADINGS.items() if rows.keys() <= names}
    sections = [_section(*each) for each in ({"Options": OPTIONS} | commands).items()]
    usage = "Usage: ladder [OPTIONS] COMMAND [ARGS]..."
    return "\n\n".join([usage, "Elo ladders and tournaments for board-game bots.", *sections])


def _section(heading: str, rows: Mapping[str, str]) -> str:
    width = max(min(shutil.get_terminal_size().columns, WIDEST) - 2, NARROWEST)
    lines = [f"{heading}:"]
    for name, summary in rows.items():
        lead = f"  {name:{max(map(len, rows))}}  "
        lines += textwrap.wrap(
            summary, width, initial_indent=lead, subsequent_indent=" " * len(lead)
        )
    return "\n".join(lines)
