from typing import Annotated

import typer

from ladder.cli.errors import Refusal
from ladder.runtime import boot

app = typer.Typer(add_completion=False)


@app.command()
def restore(file: Annotated[str, typer.Argument(help="A path, or s3://BUCKET/KEY.")]) -> None:
    boot.load_django()
    from ladder.operations import backup

    try:
        contents = backup.restore(file)
    except (backup.BackupError, OSError) as error:
        raise Refusal(str(error)) from error
    boot.prepare_site()
    print(f"Restored {sum(contents.rows.values())} rows and {contents.files} files.")
