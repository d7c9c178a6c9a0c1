"""`ladder enter`: put a bot on a ladder, or in a tournament."""

import msgspec
import typer

from ladder.cli import entries, own_bot
from ladder.cli.local_play import JsonOption, printable

app = typer.Typer(add_completion=False)


@app.command()
def enter(
    bot: own_bot.BotArgument = ".",
    ladder: entries.LadderOption = None,
    tournament: entries.TournamentOption = None,
    as_json: JsonOption = False,
) -> None:
    from ladder.cli.site import current_site, route

    site = current_site()
    site.user()
    found = own_bot.find(site, bot)
    kind, contest = entries.contest_of(site, found, ladder, tournament)
    name, slug = found["name"], contest["slug"]
    entry = site.post(route(f"{kind}s", slug, "entries"), json={"bot": name})
    told = f"{name} is entered in the {kind} {slug}. {entry.get('left_out') or ''}"
    typer.echo(msgspec.json.encode({kind: slug, **entry}) if as_json else printable(told.strip()))
