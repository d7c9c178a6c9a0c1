import typer

from ladder.runtime import boot

app = typer.Typer(add_completion=False)


@app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    add_help_option=False,
)
def manage(context: typer.Context) -> None:
    boot.load_django()
    from django.core.management import execute_from_command_line

    execute_from_command_line(["ladder manage", *context.args])
