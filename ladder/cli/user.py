import json
import secrets
from typing import TYPE_CHECKING, Annotated

import typer

from ladder.cli.errors import Refusal
from ladder.cli.local_play import JsonOption
from ladder.cli.own_site import on_the_site, refusing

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
    as_json: JsonOption = False,
) -> None:
    """Add a user, and print a first password and an API token."""
    password = secrets.token_hex(8)
    with on_the_site(), refusing(f"Cannot add {name!r}."):
        from ladder.accounts import services

        person = services.create_user(name, password, organiser=organiser)
        token = services.issue_token(person, "ladder user add")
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
    from ladder.access import SITE
    from ladder.accounts import addresses

    with refusing(f"Cannot use {address!r:.80}."):
        addresses.set_email(SITE, person, address)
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
    from ladder.access import SITE
    from ladder.removal import people

    if not yes and not typer.confirm(f"Erase {person} and their bots, for good?"):
        raise Refusal("Nobody is erased.")
    with refusing(f"Cannot erase {person}."):
        people.erase(SITE, person)
    print(f"{person} is erased. The site rewrites the stored replays while it runs.")


def _find(name: str) -> "User":
    with on_the_site():
        from ladder.accounts.models import User

        if name.isascii() and (person := User.objects.filter(username__iexact=name).first()):
            return person
    raise Refusal(f"There is no user {name!r:.80}.")
