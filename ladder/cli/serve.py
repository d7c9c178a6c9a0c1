import socket
from pathlib import Path
from typing import Annotated

import typer

from ladder.cli.parallel import usable_cores
from ladder.runtime import addresses, boot
from workers.tickets import Queue

LOOPBACK, WEB_PORT, GRPC_PORT = "127.0.0.1", 8000, 50051
REMOTE_SLOTS = 16

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]
Cores = Annotated[
    int | None,
    typer.Option(
        min=1, help="Matches at once among hosted and house bots.", show_default="all usable cores"
    ),
]
TrustBots = Annotated[
    bool,
    typer.Option(
        "--trust-bots", help="Run uploaded bots with no sandbox. Only for people that you trust."
    ),
]

app = typer.Typer(add_completion=False, no_args_is_help=True)


@app.callback()
def serve() -> None:
    from ladder.runtime.supervisor import die_with_supervisor

    die_with_supervisor()


@app.command()
def web(
    host: Host = LOOPBACK,
    port: Port = WEB_PORT,
    processes: Annotated[int, typer.Option(min=1, help="Of the web server.")] = 2,
) -> None:
    """The site, the REST API, and the routes that workers call."""
    addresses.require_free(host, port, "--port")
    boot.load_django()
    from ladder.runtime.web import WebServer

    WebServer(addresses.join(host, port), processes).run()


@app.command()
def gateway(
    host: Host = LOOPBACK,
    port: Port = GRPC_PORT,
    advertise: Annotated[
        str | None, typer.Option(help="HOST:PORT at which workers reach this very gateway.")
    ] = None,
    certificate: Annotated[
        Path | None, typer.Option(help="A PEM certificate chain, to speak TLS with no proxy.")
    ] = None,
    key: Annotated[Path | None, typer.Option(help="The certificate's private key.")] = None,
) -> None:
    """The gRPC server that remote bots dial."""
    addresses.require_free(host, port, "--port")
    boot.load_django()
    from ladder.gateway import server

    own_address = addresses.join(addresses.reachable(host), port)
    own_address = f"grpcs://{own_address}" if certificate else own_address
    server.serve(addresses.join(host, port), advertise or own_address, certificate, key)


@app.command()
def scheduler() -> None:
    """Pairs bots, releases matches to the workers, and takes up the results."""
    boot.load_django()
    from ladder import scheduler

    scheduler.serve()


@app.command()
def worker(
    queue: Annotated[Queue | None, typer.Option(help="Serve one queue only.")] = None,
    cores: Cores = None,
    remote_slots: Annotated[
        int, typer.Option(min=1, help="Matches at once that mostly wait for remote bots.")
    ] = REMOTE_SLOTS,
    name: Annotated[str, typer.Option(help="What organisers see; else the host's name.")] = "",
    trust_bots: TrustBots = False,
) -> None:
    """Plays matches. On SIGTERM it finishes those under way, and takes no more."""
    name = name or socket.gethostname()
    cores = cores or usable_cores()
    if queue is None:
        flags = [f"--name={name}", f"--cores={cores}", f"--remote-slots={remote_slots}"]
        _serve_both_queues([*flags, *["--trust-bots"] * trust_bots])
    else:
        from workers import pool

        slots = cores if queue == Queue.CORE else remote_slots
        pool.serve(f"{queue}@{name}", queue, slots, trust_bots)


def _serve_both_queues(flags: list[str]) -> None:
    from ladder.runtime.supervisor import Supervisor

    with Supervisor() as pools:
        for queue in Queue:
            pools.start(f"{queue} worker", "ladder", "serve", "worker", f"--queue={queue}", *flags)
        try:
            # Restarting is the job of whatever runs this command.
            pools.wait_until(lambda: False)
        finally:
            pools.drain()
