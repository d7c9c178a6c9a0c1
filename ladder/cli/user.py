import json
import secrets
from typing import TYPE_CHECKING, Annotated

import typer

from ladder.cli.errors import Refusal
from ladder.runtime import boot

if TYPE_CHECKING:
    from ladder.accounts.models import User

app = typer.Typer(add_completion=False, no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The user's name.")]


@app.command()
def add(
    name: Name,
    organiser: Annotated[
        bool, typer.Option("--organiser", help="May run ladders and tournaments.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
) -> None:
    """Add a user, and print a first password and an API token."""
    boot.load_django()
    boot.prepare_site()
    from django.core.exceptions import ValidationError

    from ladder.accounts import services

    password = secrets.token_hex(8)
    try:
        person = services.create_user(name, password, organiser=organiser)
        token = services.issue_token(person, "ladder user add")
    except ValidationError as error:
        raise Refusal(f"Cannot add {name!r}. {error.messages[0]}") from None
    if as_json:
        print(json.dumps({"name": name, "password": password, "token": token}))
    else:
        print(f"Name      {name}\nPassword  {password}\nToken     {token}")


@app.command()
def email(
    name: Name, address: Annotated[str, typer.Argument(help="An empty one removes it.")]
) -> None:
    """Set where a user's password resets go. It needs no confirmation."""
    person = _find(name)
    from django.core.exceptions import ValidationError

    from ladder.access import SITE
    from ladder.accounts import addresses

    try:
        addresses.set_email(SITE, person, address)
    except ValidationError as error:
        raise Refusal(f"Cannot use {address!r:.80}. {error.messages[0]}") from None
    print(f"{person} now has {person.email or 'no email address'}.")


@app.command("password")
def replace_password(
    name: Name,
    revoke_tokens: Annotated[
        bool, typer.Option("--revoke-tokens", help="Also revoke the user's API tokens.")
    ] = False,
) -> None:
    """Replace a user's password, and print the new one."""
    person = _find(name)
    from ladder.access import SITE
    from ladder.accounts import passwords

    password = secrets.token_hex(8)
    tokens = passwords.set_password(SITE, person, password, revoke_tokens=revoke_tokens)
    print(f"Name      {person}\nPassword  {password}")
    if tokens:
        print(tokens if revoke_tokens else f"{tokens} To end that, repeat with --revoke-tokens.")


@app.command()
def erase(
    name: Name, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False
) -> None:
    """Erase a person and their bots, for good. Results stay, under other names."""
    person = _find(name)
    from django.core.exceptions import ValidationError

    from ladder.access import SITE
    from ladder.removal import people

    if not yes and not typer.confirm(f"Erase {person} and their bots, for good?"):
        raise Refusal("Nobody is erased.")
    try:
        people.erase(SITE, person)
    except ValidationError as error:
        raise Refusal(f"Cannot erase {person}. {error.messages[0]}") from None
    print(f"{person} is erased. The site rewrites the stored replays while it runs.")


def _find(name: str) -> "User":
    boot.load_django()
    boot.prepare_site()
    from ladder.accounts.models import User

    if name.isascii() and (person := User.objects.filter(username__iexact=name).first()):
        return person
    raise Refusal(f"There is no user {name!r:.80}.")
