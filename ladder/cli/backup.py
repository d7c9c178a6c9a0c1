from typing import Annotated

import typer

from ladder.cli.errors import Refusal
from ladder.runtime import boot

app = typer.Typer(add_completion=False)


@app.command()
def backup(file: Annotated[str, typer.Argument(help="A path, or s3://BUCKET/KEY.")]) -> None:
    boot.load_django()
    from ladder.operations.backup import BackupError, back_up

    try:
        contents = back_up(file)
    except (BackupError, OSError) as error:
        raise Refusal(str(error)) from error
    print(f"Saved {sum(contents.rows.values())} rows and {contents.files} files in {file}.")
