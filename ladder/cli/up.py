from typing import Annotated

import typer

from ladder.cli.errors import WrongCall
from ladder.cli.serve import GRPC_PORT, LOOPBACK, WEB_PORT, Cores, Host, TrustBots

app = typer.Typer(add_completion=False)


@app.command()
def up(
    demo: Annotated[
        bool, typer.Option("--demo", help="Add an example bot, a tournament and steady play.")
    ] = False,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The site's port.")] = WEB_PORT,
    grpc_port: Annotated[
        int, typer.Option(min=1, max=65535, help="The port that remote bots dial.")
    ] = GRPC_PORT,
    host: Host = LOOPBACK,
    cores: Cores = None,
    trust_bots: TrustBots = False,
) -> None:
    from ladder.runtime import single_machine

    if port == grpc_port:
        raise WrongCall("--port and --grpc-port must differ.")
    single_machine.run(host, port, grpc_port, demo=demo, trust_bots=trust_bots, cores=cores)
