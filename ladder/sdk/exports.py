"""Writes replays' decisions as training data. `docs/learning.md` lists the fields."""

from typing import IO, TYPE_CHECKING, Any

import msgspec

from ladder.sdk.training import Example, Record, reward

if TYPE_CHECKING:
    from engines import Game

MAX_ARRAY_BYTES = 2 * 2**30
# Each array of an .npz, which has a row for each decision, and its type.
COLUMNS = {
    "observations": "int16",
    "masks": "bool",
    "actions": "int32",
    "rewards": "float32",
    "places": "int16",
    "scores": "int64",
    "forfeits": "bool",
    "seats": "int16",
    "players": "int16",
    "rules_versions": "int16",
    "replays": "int32",
}


class CannotExport(ValueError):
    pass


class JsonLines:
    """A line for each decision. `encoded` adds the observation and the action ids."""

    def __init__(self, file: IO[bytes], encoded: bool) -> None:
        self._file, self._encoded = file, encoded

    def add(self, record: Record) -> None:
        header = record.header
        for view, moves, chosen in record.examples:
            row = {
                "match": header.match,
                "game": header.game,
                "rules_version": header.rules_version,
                "seat": view.seat,
                "bot": header.seats[view.seat].bot,
                "view": view,
                "moves": moves,
                "index": moves.index(chosen),
                "outcome": record.outcome,
                "faults": record.faults,
                "reward": reward(record.outcome, view.seat),
            }
            if self._encoded:
                row |= record.game.encoding.as_json(view, moves)
            self._file.write(msgspec.json.encode(row) + b"\n")

    def finish(self) -> None:
        pass


class Arrays:
    """An .npz of one game's decisions. They wait in memory, as they will when it is loaded."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._game: Game | None = None
        self._columns = {name: bytearray() for name in COLUMNS}
        self._replays = 0

    def add(self, record: Record) -> None:
        import numpy as np

        self._game = self._game or record.game
        if record.game.id != self._game.id:
            raise CannotExport(
                f"This is {record.game.id}, and those before it are {self._game.id}. "
                "An .npz holds one game."
            )
        for example in record.examples:
            for name, value in self._row(record, example).items():
                self._columns[name] += np.asarray(value, COLUMNS[name]).tobytes()
            if sum(map(len, self._columns.values())) > MAX_ARRAY_BYTES:
                raise CannotExport(
                    f"The arrays would take over {MAX_ARRAY_BYTES // 2**30} GiB of memory. "
                    f"Export at most {self._replays:,} of these replays to one .npz."
                )
        self._replays += 1

    def _row(self, record: Record, example: Example) -> dict[str, Any]:
        (view, moves, chosen), outcome, encoding = example, record.outcome, record.game.encoding
        return {
            "observations": encoding.observe(view),
            "masks": encoding.mask(view, moves),
            "actions": encoding.action_ids(view, [chosen]),
            "rewards": reward(outcome, view.seat),
            "places": outcome.places[view.seat],
            "scores": outcome.scores[view.seat],
            "forfeits": any(record.faults),
            "seats": view.seat,
            "players": len(outcome.places),
            "rules_versions": record.header.rules_version,
            "replays": self._replays,
        }

    def finish(self) -> None:
        import numpy as np

        assert self._game is not None
        encoding = self._game.encoding
        arrays: dict[str, Any] = {
            name: np.frombuffer(data, COLUMNS[name]) for name, data in self._columns.items()
        }
        arrays["observations"] = arrays["observations"].reshape(-1, encoding.size)
        arrays["masks"] = arrays["masks"].reshape(-1, encoding.action_count)
        arrays |= {"game": self._game.id, "encoding_version": encoding.version}
        np.savez_compressed(self._file, **arrays, high=encoding.high)
