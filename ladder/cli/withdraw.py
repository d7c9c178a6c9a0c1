"""`ladder withdraw`: take a bot off a ladder, or out of a tournament."""

import msgspec
import typer

from ladder.cli import entries, own_bot
from ladder.cli.errors import Refusal
from ladder.cli.local_play import JsonOption, printable

app = typer.Typer(add_completion=False)


@app.command()
def withdraw(
    bot: own_bot.BotArgument = ".",
    ladder: entries.LadderOption = None,
    tournament: entries.TournamentOption = None,
    yes: entries.YesOption = False,
    as_json: JsonOption = False,
) -> None:
    from ladder.cli.site import current_site, route

    site = current_site()
    site.user()
    found = own_bot.find(site, bot)
    kind, contest = entries.contest_of(site, found, ladder, tournament)
    name, slug = found["name"], contest["slug"]
    address = route(f"{kind}s", slug, "entries", name)
    if not (entry := site.find(address)):
        raise Refusal(printable(f"{name} is not entered in the {kind} {slug}."))
    if kind == "ladder":
        is_final = contest["season"]["status"] == "frozen"
    else:
        is_final = not (contest["registration_open"] or contest["finished_at"])
    if is_final and entry["status"] == "active" and not yes:
        entries.confirm(f"The {kind} {slug} takes no entries now, so {name} could not come back.")
    site.delete(address)
    # Until a tournament's draw, a withdrawn entry is not listed.
    entry = site.find(address) or entry | {"status": "withdrawn"}
    told = printable(f"{name} is out of the {kind} {slug}: {entry['status']}.")
    typer.echo(msgspec.json.encode({kind: slug, **entry}) if as_json else told)
