import json
import secrets
from typing import Annotated

import typer

from ladder.cli.errors import Refusal
from ladder.runtime import boot

app = typer.Typer(add_completion=False, no_args_is_help=True)


@app.callback()
def user() -> None:
    """Manage the users of the service on this machine."""


@app.command()
def add(
    name: str,
    organiser: Annotated[
        bool, typer.Option("--organiser", help="May run ladders and tournaments.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json")] = False,
) -> None:
    """Add a user, and print a first password and an API token."""
    boot.load_django()
    boot.prepare_site()
    from django.core.exceptions import ValidationError

    from ladder.accounts import services

    password = secrets.token_hex(8)
    try:
        token = services.issue_token(services.create_user(name, password, organiser=organiser))
    except ValidationError as error:
        raise Refusal(f"Cannot add {name!r}. {error.messages[0]}") from None
    if as_json:
        print(json.dumps({"name": name, "password": password, "token": token}))
    else:
        print(f"Name      {name}\nPassword  {password}\nToken     {token}")
