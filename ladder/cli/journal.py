"""The sets that `compare` or `tune` has played, kept so that a stopped run can go on.

A resumed run starts from the top and is handed the recorded sets in place of playing them, so it
reaches the very state of an unbroken one.
"""

import secrets
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import tee
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from platformdirs import user_state_path

from engines.chance import seed_hash
from ladder.cli.bot_stamps import stamps
from ladder.cli.comparison import PlayedSet, SetJob
from ladder.cli.errors import Refusal
from ladder.cli.local_play import Contender, Terms, console, printable
from ladder.cli.parallel import Pool
from workers.hosting.errors import listing

KEPT_DAYS = 30
_DAMAGE = (msgspec.DecodeError, UnicodeDecodeError)


class _Header(msgspec.Struct):
    seed: str
    # All that the results depend on, under the names by which a refusal calls it.
    facts: dict[str, Any]


class _Entry(msgspec.Struct):
    number: int
    bot: str
    played: PlayedSet


class _Run(NamedTuple):
    path: Path
    header: _Header
    entries: list[_Entry]


class Journal:
    def __init__(
        self,
        command: str,
        terms: Terms,
        bots: Sequence[Contender],
        settings: dict[str, Any],
        *,
        seed: str | None,
        resume: bool,
    ) -> None:
        """`seed` is the one that the user gave, if any. Play by `terms`, which has the run's."""
        self._notes = console(stderr=True)
        folder = user_state_path("tabletop-ladder") / "runs"
        places = [str(bot.path.resolve()) if bot.path else bot.name for bot in bots]
        stem = f"{command}-{seed_hash(repr((terms.game, places)))[:16]}"
        facts = _facts(terms, bots, settings)
        _forget_old_runs(folder)
        # The one that got furthest comes first.
        runs = [run for path in sorted(folder.glob(f"{stem}-*")) if (run := _read(path))]
        runs.sort(key=lambda run: -len(run.entries))
        same = next((run for run in runs if not _changes(run.header, facts, seed)), None)
        if resume and same:
            self._notes.print(f"Resuming after set {len(same.entries):,}.")
            run = same
        elif resume:
            raise Refusal(_why_not([_changes(run.header, facts, seed) for run in runs]))
        else:
            if same:
                self._notes.print(
                    f"Starting afresh. With --resume, it would go on after set "
                    f"{len(same.entries):,} of an earlier run."
                )
            path = folder / f"{stem}-{secrets.token_hex(4)}.jsonl"
            run = _Run(path, _Header(terms.seed, facts), [])
        self.terms = terms._replace(seed=run.header.seed)
        self._path, self._header = run.path, run.header
        self._recorded, self._count = deque(run.entries), len(run.entries)
        self._writable = True

    def sets(self, jobs: Iterable[SetJob], pool: Pool) -> Iterator[PlayedSet]:
        """Each job's set, from the record while that lasts. A set is recorded once it is used."""
        todo = iter(jobs)
        while self._recorded and (job := next(todo, None)):
            entry = self._recorded.popleft()
            if (entry.bot, entry.played.seed) != (job.new.name, job.seed):
                raise Refusal(
                    "The stopped run chose other games than this one does, perhaps because a "
                    "package was upgraded. Leave out --resume to start afresh."
                )
            yield entry.played
        named, todo = tee(todo)
        for job, played in zip(named, pool.in_order(todo), strict=True):
            yield played
            self._write(_Entry(self._count, job.new.name, played._replace(replays=())))

    def say_how_to_resume(self) -> None:
        if self._count:
            self._notes.print("Stopped. To go on, give the same command with --resume.")

    def discard(self) -> None:
        with suppress(OSError):
            self._path.unlink()

    def _write(self, entry: _Entry) -> None:
        if not self._writable:
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("ab") as file:
                header = b"" if file.tell() else msgspec.json.encode(self._header)
                # The newline comes first, to end whatever a kill left unfinished.
                file.write(header + b"\n" + msgspec.json.encode(entry))
            self._count += 1
        except OSError as error:
            self._writable = False
            self._notes.print(
                f"{self._path.parent} cannot be written ({error.strerror}), "
                "so --resume will not have the games from here on."
            )


def _facts(terms: Terms, bots: Sequence[Contender], settings: dict[str, Any]) -> dict[str, Any]:
    facts = {
        "--rules": terms.rules_version,
        "--option": terms.options,
        "--clock": terms.clock,
        "--memory": terms.limits,
        "the bots' parameters": [[bot.name, bot.params] for bot in bots],
        **settings,
    }
    for bot in bots:
        facts |= stamps(bot.path) if bot.path else {}
    # As they will be when they are read back.
    return msgspec.json.decode(msgspec.json.encode(facts))


def _changes(header: _Header, facts: dict[str, Any], seed: str | None) -> list[str]:
    """A file that is new since then is no change: the bot did without it."""
    changed = [name for name, was in header.facts.items() if facts.get(name) != was]
    return changed + ([] if seed in (None, header.seed) else ["--seed"])


def _why_not(changes: list[list[str]]) -> str:
    if not changes:
        return (
            "There is no stopped run of these bots in this game. Leave out --resume to start one."
        )
    fewest = min(changes, key=len)
    return printable(
        f"It cannot resume, since the stopped run differs in: {listing(fewest)}. "
        "Undo that, or leave out --resume to start afresh."
    )


def _read(path: Path) -> _Run | None:
    try:
        first, *lines = path.read_bytes().split(b"\n")
        run = _Run(path, msgspec.json.decode(first, type=_Header), [])
    except (OSError, *_DAMAGE):
        return None
    for line in lines:
        with suppress(*_DAMAGE):
            entry = msgspec.json.decode(line, type=_Entry)
            # Two commands that resume one run at once would record its sets twice.
            if entry.number == len(run.entries):
                run.entries.append(entry)
    return run


def _forget_old_runs(folder: Path) -> None:
    for path in folder.glob("*.jsonl"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > KEPT_DAYS * 86_400:
                path.unlink()
