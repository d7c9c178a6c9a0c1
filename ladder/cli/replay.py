"""`ladder replay`: the commands that take replays."""

import typer

from ladder.cli import replay_debug, replay_download, replay_export, replay_show, replay_verify

app = typer.Typer(add_completion=False, no_args_is_help=True)

app.command("verify")(replay_verify.verify)
app.command("show")(replay_show.show)
app.command("debug")(replay_debug.debug)
app.command("export")(replay_export.export)
app.command("download")(replay_download.download)
