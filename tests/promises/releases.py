from pathlib import Path

RELEASES_FOLDER = Path(__file__).parent / "released"
RELEASES = sorted(RELEASES_FOLDER.glob("*"))
