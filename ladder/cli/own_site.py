"""For commands that work straight on the database of this machine's site."""

from collections.abc import Iterator
from contextlib import contextmanager

from ladder.cli.errors import Refusal
from ladder.runtime import boot


@contextmanager
def on_the_site() -> Iterator[None]:
    """Models can be imported within it."""
    boot.load_django()
    boot.prepare_site()
    with refusing():
        yield


@contextmanager
def refusing(lead: str = "") -> Iterator[None]:
    """Where the site says no, the command fails with its reasons, after `lead`."""
    from django.core.exceptions import PermissionDenied, ValidationError
    from django.http import Http404

    try:
        yield
    except (ValidationError, Http404, PermissionDenied) as error:
        reasons = error.messages if isinstance(error, ValidationError) else [str(error)]
        raise Refusal(" ".join([lead, *reasons]).lstrip()) from None
