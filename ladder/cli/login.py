"""`ladder login`: choose a site, and keep an API token for it."""

import os
import socket
import sys
from typing import Annotated

import typer

from ladder.cli import credentials
from ladder.cli.errors import Refusal
from ladder.cli.local_play import printable

app = typer.Typer(add_completion=False)


@app.command()
def login(
    url: Annotated[
        str | None, typer.Argument(help="The site. By default the last one, or this machine's.")
    ] = None,
    token: Annotated[str | None, typer.Option(help="An API token that you already have.")] = None,
    name: Annotated[
        str | None, typer.Option(help="Your name. The password is asked for, or read from stdin.")
    ] = None,
    token_name: Annotated[
        str | None, typer.Option(help="What to call the new token. By default, after this machine.")
    ] = None,
) -> None:
    from ladder.cli.site import Site, current_url, site_url

    url = site_url(url) if url else current_url()
    if not token and not name:
        name = typer.prompt(f"Your name on {url} (or Enter, to give an API token)", "", err=True)
    if not token and name:
        given = {"name": name.strip(), "password": _secret("Password")}
        label = token_name or f"ladder login on {socket.gethostname():.40}"
        try:
            token = Site(url).post("tokens/", json=given | {"token_name": label})["token"]
        except Refusal as refusal:
            # A 1.0.0 site says so before it tries the password.
            if "no field 'token_name'" not in str(refusal):
                raise
            token = Site(url).post("tokens/", json=given)["token"]
    token = (token or _secret("API token")).strip()
    user = Site(url, token).user()
    with credentials.editing() as stored:
        stored.url = url
        stored.account(url).token = token
    typer.echo(printable(f"Logged in to {url} as {user}."))
    if os.environ.get("LADDER_TOKEN") or current_url() != url:
        typer.echo("LADDER_URL or LADDER_TOKEN is set, and overrides this login.", err=True)


def _secret(prompt: str) -> str:
    if sys.stdin.isatty():
        return typer.prompt(prompt, hide_input=True, err=True)
    return sys.stdin.readline().rstrip("\r\n")
