import json
from datetime import UTC, datetime
from typing import Annotated

import typer

from ladder.cli.local_play import JsonOption
from ladder.cli.own_site import on_the_site

app = typer.Typer(add_completion=False, no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The key's name.")]


@app.command()
def add(
    name: Name,
    competition: Annotated[str, typer.Option(help="The only one whose matches it plays.")] = "",
    as_json: JsonOption = False,
) -> None:
    """Make a key, and print it. The worker takes it as LADDER_WORKER_TOKEN."""
    with on_the_site():
        from ladder.access import SITE
        from ladder.competitions.models import Competition
        from ladder.operations import worker_keys

        only_for = Competition.objects.find(SITE, competition) if competition else None
        key, secret = worker_keys.add(SITE, name, only_for)
    print(json.dumps({"name": key.name, "key": secret}) if as_json else secret)


@app.command("list")
def list_keys(as_json: JsonOption = False) -> None:
    """Show every key, and what its worker has done."""
    with on_the_site():
        from ladder.access import SITE
        from ladder.operations import worker_keys
        from ladder.operations.api import WorkerDetailSerializer

        keys = [WorkerDetailSerializer(key).data for key in worker_keys.listed(SITE)]
    if as_json:
        print(json.dumps(keys))
        return
    for key in keys:
        state = "revoked" if key["revoked_at"] else f"for {key['competition'] or 'the whole site'}"
        counts = [f"{n} {what.replace('_', ' ')}" for what, n in key["attempts"].items() if n]
        print(f"{key['name']}, {state}: {', '.join(counts) or 'no matches'}")


@app.command()
def revoke(name: Name) -> None:
    """Turn a worker away, for good. Its results stand."""
    with on_the_site():
        from ladder.access import SITE
        from ladder.operations import worker_keys

        worker_keys.revoke(SITE, key := worker_keys.find(SITE, name))
    print(f"The key of {key} is revoked.")


@app.command()
def play_again(
    name: Name,
    reason: Annotated[str, typer.Option(help="Shown with each ruling.")],
    organiser: Annotated[str, typer.Option(help="In whose name the rulings are made.")],
    since: Annotated[
        datetime | None, typer.Option(help="Only matches that ended since then, in UTC.")
    ] = None,
) -> None:
    """Revoke a worker, and have its matches in contests played again."""
    with on_the_site():
        from ladder.operations import worker_keys
        from ladder.removal import people

        user = people.find(organiser)
        key = worker_keys.find(user, name)
        count = worker_keys.play_again(user, key, reason, since and since.replace(tzinfo=UTC))
    print(f"The key of {key} is revoked. Matches to play again while the site runs: {count}.")
