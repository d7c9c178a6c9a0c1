"""What a sandbox holds and allows, and the command line that makes it."""

import os
import site
import stat
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

MB = 1024 * 1024
NOBODY = 65534
# Threads count as processes.
MAX_PROCESSES = 64
MAX_OPEN_FILES = 256
BOT_FOLDER = "/bot"
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib64")
_SYSTEM_SETTINGS = ("alternatives", "ld.so.cache", "java", "java-*")
# Of a toolchain outside /usr. Its parent may well be somebody's home.
_TOOLCHAIN_PARTS = ("bin", "lib", "lib64", "libexec", "include", "conf")

# The sandbox's first process. It reports in, waits until the guard is watching, and then stays
# on to reap orphans. bwrap reaps it in turn, which it does not do for an init of its own.
# A shell gives the same status for death by signal N as for exit code 128 + N, but remarks on
# the first. So its own stderr goes to a file, whose first line reserves the room.
INIT_NOTES = "/tmp/.init"
_INIT = f"""exec 3>&2 2>{INIT_NOTES}; echo >&2; echo
read -r _ && (exec "$@" 2>&3 3>&-); status=$?; echo $status >&2; exit $status"""
# Binds each folder before "--" to /sys/N, in a private mount namespace. Nothing needs the real
# /sys there, and it is the one place sure not to hide a folder that we want.
_EXPOSE = """mount -n -t tmpfs -o mode=755 exposed /sys; n=0
while [ "$1" != -- ]; do mount -n --rbind -o X-mount.mkdir "$1" /sys/$n; n=$((n + 1)); shift; done
shift; exec "$@"
"""


class Cell(NamedTuple):
    memory_mb: int
    # Writable folders, which live in memory, and their sizes in MB.
    scratch: Mapping[str, int]
    # Read-only folders: where each appears, and where it really is.
    folders: Mapping[str, Path]
    environment: Mapping[str, str]
    # Folders to blank out, should they lie within something that is shown.
    private: Sequence[Path] = ()


def toolchain_folders(executable: Path, home: Path | None = None) -> dict[str, Path]:
    """What a toolchain needs beyond the system's folders. It keeps its usual place."""
    root = executable.parent.parent
    parts = {home} if home else {executable.parent, *(root / part for part in _TOOLCHAIN_PARTS)}
    return {
        str(part): part.resolve()
        for part in sorted(parts)
        if part.is_dir() and not any(part.is_relative_to(system) for system in _SYSTEM)
    }


def command_line(cell: Cell, command: Sequence[str], info_fd: int, seccomp_fd: int) -> list[str]:
    prefix, folders = _drop_root(cell.folders) if os.geteuid() == 0 else ([], cell.folders)
    environment = {"HOME": "/tmp", "LANG": "C.UTF-8", "PATH": SYSTEM_PATH, **cell.environment}
    return [
        # If memory runs out between two polls, the kernel picks a bot and not the worker.
        *("choom", "-n", "1000", "--"),
        *prefix,
        *("bwrap", "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
        *("--uid", str(NOBODY), "--gid", str(NOBODY), "--hostname", "sandbox"),
        *("--die-with-parent", "--new-session", "--as-pid-1", "--clearenv"),
        *("--info-fd", str(info_fd), "--seccomp", str(seccomp_fd)),
        *(word for pair in environment.items() for word in ("--setenv", *pair)),
        *_mounts(cell, folders),
        *("--chdir", BOT_FOLDER, "--"),
        # Inside, so that processes are counted per sandbox and not per user.
        *("prlimit", f"--nproc={MAX_PROCESSES}", f"--nofile={MAX_OPEN_FILES}", "--core=0"),
        f"--fsize={max(cell.scratch.values()) * MB}",
        # Only a backstop to the poll: runtimes reserve far more than they touch.
        f"--data={(2 * cell.memory_mb + 1024) * MB}",
        *("--", "sh", "-c", _INIT, "sandbox", *command),
    ]


def _mounts(cell: Cell, folders: Mapping[str, Path]) -> list[str]:
    words = ["--proc", "/proc", "--dev", "/dev"]
    for path in map(Path, _SYSTEM):
        if path.is_symlink():
            words += ["--symlink", str(path.readlink()), str(path)]
        else:
            words += ["--ro-bind-try", str(path), str(path)]
    for path in (found for pattern in _SYSTEM_SETTINGS for found in Path("/etc").glob(pattern)):
        words += ["--ro-bind-try", str(path), str(path)]
    for inside, size_mb in cell.scratch.items():
        words += ["--size", str(size_mb * MB), "--tmpfs", inside]
    for inside, outside in folders.items():
        words += ["--ro-bind", str(outside), inside]
    blanks = _blanks(cell)
    for inside in blanks:
        words += ["--tmpfs", inside]
    # A writable /proc would let a bot lower its OOM score again.
    for inside in (*blanks, "/proc", "/dev", "/"):
        words += ["--remount-ro", inside]
    return words


def _blanks(cell: Cell) -> list[str]:
    """Where our environment, code or data would show through the system's folders."""
    ours: list[str | Path] = [
        *site.getsitepackages([sys.prefix, sys.base_prefix]),
        *([sys.prefix] if sys.prefix != sys.base_prefix else []),
        Path(__file__).parents[2],
        *filter(None, [os.environ.get("LADDER_DATA")]),
        *("/usr/src", "/usr/local/src", "/usr/local/etc", "/usr/local/var"),
        *cell.private,
    ]
    shown = {"/usr": Path("/usr"), **cell.folders}
    places = {
        Path(inside, path.relative_to(outside))
        for path in (Path(each).resolve() for each in ours)
        for inside, outside in shown.items()
        if outside in path.parents and path.is_dir()
    }
    return sorted(str(place) for place in places if places.isdisjoint(place.parents))


def _drop_root(folders: Mapping[str, Path]) -> tuple[list[str], Mapping[str, Path]]:
    """A prefix that becomes `nobody`, since root ignores the process limit, and the folders as
    `nobody` can reach them: pyenv, rustup and caches tend to lie under a private home."""
    prefix = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    closed = [path for path in folders.values() if not _open_to_others(path.parents)]
    if not closed:
        return prefix, folders
    moved = {path: Path(f"/sys/{number}") for number, path in enumerate(closed)}
    expose = ["unshare", "--mount", "sh", "-ec", _EXPOSE, "expose", *map(str, closed), "--"]
    return expose + prefix, {inside: moved.get(path, path) for inside, path in folders.items()}


def _open_to_others(folders: Iterable[Path]) -> bool:
    return all(folder.stat().st_mode & stat.S_IXOTH for folder in folders)
