import io
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from engines.registry import why_missing
from engines.replay import Header, ReplayError, pack, read_lines, unpack
from ladder.cli.errors import Refusal
from workers.seats.tail import printable


def show(
    file: Annotated[Path, typer.Argument(help="The replay.")],
    browser: Annotated[bool, typer.Option(help="Open it, or only print the address.")] = True,
    port: Annotated[int, typer.Option(min=0, max=65535, help="By default, any free one.")] = 0,
) -> None:
    """Watch a replay in the browser. No service is needed."""
    from ladder.web.local_pages import viewer_server

    try:
        lines = unpack(file)
        (header,) = [line for _, line in read_lines(io.BytesIO(lines)) if isinstance(line, Header)]
    except ReplayError as error:
        raise Refusal(f"{file}: {error}") from None
    try:
        server, address = viewer_server(file.name, header.game, pack(lines), port)
    except OSError as error:
        raise Refusal(f"Cannot listen on port {port}: {error.strerror}.") from None
    if missing := why_missing(header.game):
        print(f"{printable(missing)} So its board is not drawn.", file=sys.stderr)
    print(f"Showing it at {address} until Ctrl-C.", flush=True)
    with server, suppress(KeyboardInterrupt):
        if browser:
            webbrowser.open(address)
        server.serve_forever()
