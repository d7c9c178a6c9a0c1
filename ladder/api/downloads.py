from django.utils.http import content_disposition_header


def attachment(filename: str) -> dict[str, str]:
    """The headers that make a browser save an answer under this name."""
    return {"Content-Disposition": content_disposition_header(True, filename) or ""}
