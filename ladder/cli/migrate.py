import typer

from ladder.runtime import boot

app = typer.Typer(add_completion=False)


@app.command()
def migrate() -> None:
    """Bring a deployment's database up to this release. `ladder up` does so by itself."""
    boot.load_django()
    boot.prepare_site()
    print("The database is up to date.")
