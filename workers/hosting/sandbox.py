"""Running a stranger's program in bubblewrap, under guard. `docs/security.md` has the promises."""

import json
import os
import platform
import re
import select
import shutil
import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import Popen
from tempfile import TemporaryDirectory
from threading import Event, Lock, Thread

from workers.hosting.bubblewrap import BOT_FOLDER, INIT_NOTES, SYSTEM_PATH, Cell, command_line
from workers.hosting.seccomp import MACHINES, compile_filter
from workers.hosting.tree import Tree
from workers.seats.base import PlatformFault
from workers.seats.child import ENDING_SIGNALS, Child, over_memory

POLL_SECONDS = 0.025
LAUNCH_SECONDS = 30
# tmpfs limits bytes only, and each empty file still costs kernel memory.
MAX_SCRATCH_FILES = 20_000
# A suspended bot uses no CPU at all unless it arranges to be woken.
MAX_STOLEN_CPU_SECONDS = 0.5


class Sandboxed(Child):
    """Raises PlatformFault if the sandbox cannot be made. No code of the bot has run by then.

    The sandbox dies with the thread that made it.
    """

    process: Popen[bytes]

    def __init__(self, cell: Cell, command: Sequence[str]) -> None:
        self._cell = cell
        self._resources = ExitStack()
        self._lock = Lock()
        self._over = Event()
        self._oom_kills = _oom_kills()
        self.cpu_seconds = 0.0
        self._turns = 0
        self._on_turn = True
        self._suspended = False
        self._scratch: dict[str, int] = {}
        self._guard_error: OSError | None = None
        try:
            self._launch(command)
        except (OSError, ValueError) as error:
            self._resources.close()
            raise PlatformFault(f"The sandbox did not start: {self._abandon() or error}") from None
        self._guard = Thread(target=self._watch, name="sandbox-guard", daemon=True)
        self._guard.start()

    def _launch(self, command: Sequence[str]) -> None:
        with ExitStack() as stack:
            seccomp = stack.enter_context(os.fdopen(os.memfd_create("seccomp"), "w+b"))
            seccomp.write(compile_filter(platform.machine()))
            seccomp.seek(0)
            reading, writing = os.pipe()
            info = stack.enter_context(os.fdopen(reading, "rb"))
            with os.fdopen(writing, "wb"):
                descriptors = (writing, seccomp.fileno())
                line = command_line(self._cell, command, *descriptors)
                super().__init__(line, Path("/"), {"PATH": _launcher_path()}, descriptors)
            assert self.process.stdin and self.process.stdout
            greeting = select.poll()
            greeting.register(self.process.stdout, select.POLLIN)
            if not greeting.poll(LAUNCH_SECONDS * 1000) or self.process.stdout.read(1) != b"\n":
                raise OSError("bwrap did not answer")
            init_pid = json.load(info)["child-pid"]
        self._tree = Tree(init_pid)
        self._resources.callback(self._tree.close)
        for inside in self._cell.scratch:
            self._scratch[inside] = os.open(f"/proc/{init_pid}/root{inside}", os.O_RDONLY)
            self._resources.callback(os.close, self._scratch[inside])
        notes = Path(f"/proc/{init_pid}/root{INIT_NOTES}")
        self._notes = self._resources.enter_context(notes.open("rb"))
        notes.unlink()
        self._tree.send(signal.SIGCONT)
        self.process.stdin.write(b"\n")

    def _abandon(self) -> str:
        """Clear up after a failed launch, and return what it printed."""
        if not hasattr(self, "process"):
            return ""
        super().kill()
        return self.process.communicate()[1].decode(errors="replace").strip()

    def hold(self, inside: str) -> int:
        """A descriptor that keeps a scratch folder readable after the sandbox has ended."""
        return os.dup(self._scratch[inside])

    def begin_turn(self) -> None:
        with self._lock:
            self._turns += 1
            self._on_turn = True
            if self._suspended:
                self._suspended = False
                self._tree.send(signal.SIGCONT)

    def end_turn(self) -> None:
        self._on_turn = False
        if self._guard_error:
            raise PlatformFault(f"The sandbox's guard failed: {self._guard_error}")

    def killed_from_outside(self) -> bool:
        code = self.process.poll() or 0
        if code - 128 not in ENDING_SIGNALS:
            # Nothing inside can signal bwrap itself.
            return code < 0
        exited = os.pread(self._notes.fileno(), 64, 0).split() == [b"%d" % code]
        # A script passes on the status of a program that it ran.
        return not exited or _oom_kills() > self._oom_kills

    def note_descendants(self) -> None:
        """The kernel ends them all along with the first."""

    def kill(self) -> None:
        if self._over.is_set():
            return
        self._over.set()
        self._guard.join()
        self._end_all()
        self.process.wait()
        self._resources.close()

    def _end_all(self) -> None:
        try:
            self._tree.send(signal.SIGKILL, pid="1")
        except OSError:
            self.process.kill()

    def _watch(self) -> None:
        try:
            self.breach = self._first_breach()
        except OSError as error:
            self._guard_error = error
        self._end_all()

    def _first_breach(self) -> str | None:
        limit_kb = self._cell.memory_mb * 1024
        stolen = 0.0
        stopped_in_turn, settled = None, False
        while not self._over.wait(POLL_SECONDS):
            cpu_seconds, memory_kb = self._tree.usage(exact_above_kb=limit_kb)
            spent = max(0.0, cpu_seconds - self.cpu_seconds)
            self.cpu_seconds += spent
            self.peak_memory_kb = max(self.peak_memory_kb or 0, memory_kb)
            # Suspending here, and not after every answer, keeps quick decisions free of signals.
            with self._lock:
                if not self._on_turn:
                    # The first reading after a stop still holds CPU from before it.
                    still = stopped_in_turn == self._turns
                    stolen += spent if still and settled else 0.0
                    stopped_in_turn, settled = self._turns, still
                    self._suspended = True
                    self._tree.send(signal.SIGSTOP)
            if memory_kb > limit_kb:
                return over_memory(self._cell.memory_mb)
            if stolen > MAX_STOLEN_CPU_SECONDS:
                return "kept using the CPU out of turn"
            if self._scratch_files() > MAX_SCRATCH_FILES:
                return f"made more than {MAX_SCRATCH_FILES:,} files"
        return None

    def _scratch_files(self) -> int:
        volumes = map(os.fstatvfs, self._scratch.values())
        return sum(volume.f_files - volume.f_ffree for volume in volumes)


def _oom_kills() -> int:
    """How many processes the kernel has killed for want of memory, in any container."""
    with suppress(OSError):
        if count := re.search(r"^oom_kill (\d+)", Path("/proc/vmstat").read_text(), re.MULTILINE):
            return int(count[1])
    return 0


def _launcher_path() -> str:
    """The launcher gets no more of our environment than where to find bwrap."""
    bwrap = shutil.which("bwrap")
    return f"{Path(bwrap).parent}:{SYSTEM_PATH}" if bwrap else SYSTEM_PATH


def sandbox_problem() -> str | None:
    """Why the sandbox cannot run here and how to fix it, or None if a trial run works."""
    if sys.platform != "linux" or platform.machine() not in MACHINES:
        return "The sandbox needs Linux on x86-64 or AArch64. Run the workers on such a machine."
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed. Install it, e.g. with `apt install bubblewrap`."
    with TemporaryDirectory() as private:
        folder = Path(private, "bot")
        folder.mkdir()
        folder.chmod(0o755)
        try:
            trial = Sandboxed(Cell(64, {"/tmp": 1}, {BOT_FOLDER: folder}, {}), ["true"])
        except PlatformFault as fault:
            return f"{str(fault).rstrip('.')}. {_remedy(str(fault))}"
        with suppress(OSError):
            trial.process.communicate()
        trial.kill()
    return None


def _remedy(complaint: str) -> str:
    if "Unknown option" in complaint:
        return "Install bubblewrap 0.8 or later."
    if os.geteuid() == 0 and ("unshare:" in complaint or "mount:" in complaint):
        return "Root lacks the right to mount here: run the worker as an ordinary user."
    return (
        "It needs util-linux and unprivileged user namespaces. On Ubuntu, load AppArmor's "
        "bwrap-userns-restrict profile. In Docker, run as an ordinary user with the security "
        "options seccomp=unconfined, apparmor=unconfined and systempaths=unconfined."
    )
