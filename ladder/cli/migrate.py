import typer

from ladder.runtime import boot

app = typer.Typer(add_completion=False)


@app.command()
def migrate() -> None:
    boot.load_django()
    boot.prepare_site()
    print("The database is up to date.")
