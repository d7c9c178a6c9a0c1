"""Saving the replays of local games."""

from pathlib import Path

from engines.chance import seed_hash
from ladder.cli.errors import Refusal, WrongCall
from ladder.cli.local_play import Terms


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WrongCall(f"{folder} cannot hold replays: {error.strerror}.") from None


def file_name(terms: Terms, bots: list[str], number: int) -> str:
    """Only a repeat of the same command overwrites a replay."""
    return f"{terms.game}-{seed_hash(repr((terms, bots)))[:8]}-{number + 1:04}.jsonl.gz"


def save(path: Path, replay: bytes) -> None:
    if not replay:
        raise Refusal("The game was too long for a replay. Give a lower --option round_cap=N.")
    try:
        path.write_bytes(replay)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from None
