"""Each guard, against a small bot that aims only at what the test has made."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from engines.faults import Cause
from tests.workers.hosting.bots import (
    END,
    PATIENCE,
    bot_that,
    build,
    decision,
    is_running,
    wait_until,
    write_files,
)
from workers.hosting import bubblewrap, sandbox
from workers.hosting.bubblewrap import MAX_PROCESSES, Cell
from workers.hosting.sandbox import Sandboxed, sandbox_problem
from workers.seats.base import BotFault, PlatformFault

pytestmark = pytest.mark.usefixtures("host")


def finding(seat):
    """What a bot printed as JSON during one decision."""
    seat.decide(decision(), PATIENCE)
    seat.close()
    return json.loads(seat.log())


def error_of(jailed, statement):
    """The name of the errno that a statement meets in the sandbox, or None."""
    body = f"""
        import errno, socket
        try: {statement}; met = None
        except OSError as error: met = errno.errorcode[error.errno]
        print(json.dumps(met)); answer()
    """
    return finding(jailed(body))


def breach_of(seat):
    with pytest.raises(BotFault) as caught:
        seat.decide(decision(), PATIENCE)
    assert caught.value.fault.cause is Cause.OVER_LIMIT
    return caught.value.fault.detail


@pytest.fixture
def new_processes():
    before = set(psutil.Process().children(recursive=True))
    return lambda: set(psutil.Process().children(recursive=True)) - before


def test_a_listener_on_the_workers_loopback_is_out_of_reach(jailed):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        socket.create_connection(address).close()
        assert error_of(jailed, f"socket.create_connection({address!r}, 5)") == "ECONNREFUSED"


def test_the_workers_files_and_other_bots_are_out_of_sight(jailed, host, tmp_path):
    secret = write_files(tmp_path, {"token": "secret"}) / "token"
    rival = build(host, write_files(tmp_path / "rival", {"bot.py": "# mine"})).folder / "bot.py"
    jailed("open('/tmp/note', 'w').close(); answer()").decide(decision(), PATIENCE)
    paths = [str(secret), str(rival), "/tmp/note", "/bot/bot.py"]
    body = f"print(json.dumps([path for path in {paths} if os.path.exists(path)])); answer()"
    assert finding(jailed(body)) == ["/bot/bot.py"]


def test_the_workers_environment_and_processes_are_out_of_sight(jailed, monkeypatch):
    monkeypatch.setenv("LADDER_TEST_CANARY", "tweet")
    body = """
        pids = [name for name in os.listdir('/proc') if name.isdigit()]
        print(json.dumps([open(f'/proc/{pid}/environ').read() for pid in pids])); answer()
    """
    environments = finding(jailed(body))
    assert len(environments) == 2
    assert all("PATH=" in text and "tweet" not in text for text in environments)


def test_a_private_folder_within_a_shown_one_is_blanked(tmp_path):
    shown = write_files(tmp_path / "shown", {"data/token": "secret", "tool": ""})
    for path in (shown, shown / "data"):
        path.chmod(0o755)
    cell = Cell(64, {"/tmp": 1}, {"/bot": shown}, {}, private=[shown / "data"])
    child = Sandboxed(cell, ["find", ".", "-type", "f"])
    assert child.process.communicate()[0] == b"./tool\n"
    child.kill()


def test_only_the_scratch_folders_are_writable(jailed):
    body = """
        mounts = [line.split() for line in open('/proc/self/mounts')]
        writable = {m[1] for m in mounts if os.path.isdir(m[1]) and m[3].startswith('rw')}
        print(json.dumps(sorted(writable - {'/dev/pts'}))); answer()
    """
    assert finding(jailed(body)) == ["/dev/shm", "/tmp"]
    assert error_of(jailed, "open('/bot/new', 'w')") == "EROFS"


def test_the_disk_is_capped(jailed):
    fill = "[open(f'/tmp/{n}', 'wb').write(bytes(2**20)) for n in range(70)]"
    assert error_of(jailed, fill) == "ENOSPC"


def test_empty_files_are_capped(jailed, monkeypatch):
    monkeypatch.setattr(sandbox, "MAX_SCRATCH_FILES", 100)
    assert "100 files" in breach_of(jailed("for n in range(200): open(f'/tmp/{n}', 'w').close()"))


def test_processes_are_capped(jailed):
    body = """
        started = 0
        try:
            while started < 100:
                os.posix_spawn('/bin/sleep', ['sleep', '60'], {}); started += 1
        except BlockingIOError: pass
        print(started); answer()
    """
    assert MAX_PROCESSES - 5 < finding(jailed(body)) < MAX_PROCESSES


HOGS = {
    "heap": "held = b'x' * 100 * 2**20",
    "children": "os.fork(); os.fork(); held = b'x' * 25 * 2**20",
    "shared mapping": """
        import mmap
        held = mmap.mmap(-1, 100 * 2**20)
        for _ in range(100): held.write(bytes(2**20))
    """,
    "after the main thread has left": """
        import ctypes, threading
        def hog(): time.sleep(0.1); held = b'x' * 100 * 2**20; time.sleep(60)
        threading.Thread(target=hog).start(); ctypes.CDLL(None).pthread_exit(0)
    """,
}


@pytest.mark.parametrize("hog", HOGS)
def test_memory_is_capped_over_the_whole_tree(jailed, hog):
    assert "more than 64 MB of memory" in breach_of(jailed(HOGS[hog], memory_mb=64))


def test_pages_shared_after_a_fork_count_once(jailed):
    body = """
        held = b'x' * 30 * 2**20
        for _ in range(3):
            if not os.fork(): time.sleep(60)
        time.sleep(0.3); answer(1)
    """
    assert jailed(body, memory_mb=64).decide(decision(), PATIENCE).move_index == 1


def test_memory_that_no_poll_would_see_is_denied(jailed):
    assert error_of(jailed, "os.memfd_create('hoard')") == "ENOSYS"


def test_the_kernel_would_kill_the_bot_first_and_the_bot_cannot_change_that(jailed):
    score = "/proc/self/oom_score_adj"
    assert finding(jailed(f"print(open('{score}').read()); answer()")) == 1000
    assert error_of(jailed, f"open('{score}', 'w')") == "EROFS"


def test_a_bot_is_not_root_and_has_no_capabilities(jailed, new_processes):
    seat = jailed("print(json.dumps(open('/proc/self/status').read())); answer()")
    assert all(0 not in process.uids() for process in new_processes())
    assert "CapEff:\t0000000000000000" in finding(seat)


def test_a_bot_that_burns_cpu_out_of_turn_is_suspended_until_its_turn(jailed, new_processes):
    body = """
        if message['id'] == 1 and not os.fork():
            os.setsid()
            while time.process_time() < 5: pass
            os._exit(0)
        answer(message['id'])
    """
    seat = jailed(body)
    seat.decide(decision(1), PATIENCE)
    bots = [process for process in new_processes() if process.name().startswith("python")]
    assert len(bots) == 2
    wait_until(lambda: all(process.status() == psutil.STATUS_STOPPED for process in bots))
    assert seat.decide(decision(2), PATIENCE).move_index == 2


def test_a_bot_that_keeps_waking_out_of_turn_forfeits(jailed, new_processes, monkeypatch):
    monkeypatch.setattr(sandbox, "MAX_STOLEN_CPU_SECONDS", 0.05)
    seat = jailed("answer()\nwhile time.process_time() < 5: pass")
    seat.decide(decision(), PATIENCE)
    (bot,) = (process for process in new_processes() if process.name().startswith("python"))

    def ended_despite_waking():
        with suppress(psutil.NoSuchProcess):
            bot.resume()
        return not is_running(bot)

    wait_until(ended_despite_waking)
    assert "out of turn" in breach_of(seat)


def test_the_cpu_time_of_children_is_measured(tmp_path):
    burn = "(ulimit -t 1; while :; do :; done); exec sleep 60"
    tmp_path.chmod(0o755)
    child = Sandboxed(Cell(64, {"/tmp": 1}, {"/bot": tmp_path}, {}), ["sh", "-c", burn])
    with child.process:
        try:
            wait_until(lambda: child.cpu_seconds > 0.2)
        finally:
            child.kill()
    assert child.cpu_seconds < 1.5


@pytest.mark.parametrize(
    ("victim", "number"),
    [
        ("python", signal.SIGKILL),
        ("python", signal.SIGTERM),
        ("sh", signal.SIGKILL),
        ("bwrap", signal.SIGTERM),
    ],
)
def test_a_kill_from_outside_is_our_fault_but_not_excused(jailed, new_processes, victim, number):
    seat = jailed("time.sleep(60)")
    (process,) = (each for each in new_processes() if each.name().startswith(victim))
    process.send_signal(number)
    with pytest.raises(PlatformFault, match=f"{number.name}.*from outside") as raised:
        seat.decide(decision(), PATIENCE)
    assert not raised.value.excused


@pytest.mark.parametrize(
    "body",
    [
        "os.kill(os.getpid(), 9)",
        "os.killpg(0, 15)",
        "import signal, threading; signal.pthread_kill(threading.get_ident(), 9)",
        "print('Killed', file=sys.stderr); sys.exit(137)",
        "os.system('cat /dev/zero > /tmp/fill'); sys.exit(143)",
    ],
)
def test_a_bot_that_feigns_a_kill_has_crashed(jailed, body):
    with pytest.raises(BotFault) as caught:
        jailed(body).decide(decision(), PATIENCE)
    assert caught.value.fault.cause is Cause.CRASHED


def test_a_scripts_status_137_is_believed_when_memory_ran_out(jailed, monkeypatch):
    seat = jailed("sys.exit(137)")
    kills = sandbox._oom_kills()
    monkeypatch.setattr(sandbox, "_oom_kills", lambda: kills + 1)
    with pytest.raises(PlatformFault, match="from outside"):
        seat.decide(decision(), PATIENCE)


def test_a_bot_can_kill_its_children_but_cannot_make_itself_wait_for_a_core(jailed):
    body = """
        import subprocess
        child = subprocess.Popen(['sleep', '60']); child.kill()
        def standing(): return os.nice(0), os.sched_getscheduler(0), os.sched_getaffinity(0)
        before = standing()
        os.nice(5); os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
        os.sched_setaffinity(0, [min(before[2])])
        print(json.dumps([child.wait(), standing() == before])); answer()
    """
    assert finding(jailed(body)) == [-9, True]


def test_the_peak_of_memory_is_kept(jailed):
    seat = jailed("held = b'x' * 40 * 2**20; time.sleep(0.4); del held; time.sleep(0.1); answer()")
    seat.decide(decision(), PATIENCE)
    seat.close()
    assert 40 < seat.peak_memory_kb / 1024 < 80


def test_nothing_survives_the_match_not_even_a_zombie(jailed, new_processes):
    body = """
        if not os.fork():
            os.setsid()
            if not os.fork(): answer(); time.sleep(60)
            os._exit(0)
        os.wait()
    """
    seat = jailed(body)
    seat.decide(decision(), PATIENCE)
    tree = new_processes()
    assert len(tree) >= 4
    seat.end(END)
    seat.close()
    assert [process for process in tree if process.is_running()] == []


def test_a_seat_leaves_no_descriptor_open(jailed):
    before = psutil.Process().num_fds()
    jailed("answer()").close()
    assert psutil.Process().num_fds() <= before


def test_the_sandbox_dies_with_the_worker(tmp_path):
    folder = write_files(tmp_path / "bot", {"bot.py": bot_that("pass")})
    folder.chmod(0o755)
    script = f"""
from pathlib import Path
from workers.hosting.sandbox import Cell, Sandboxed
cell = Cell(64, {{'/tmp': 1}}, {{'/bot': Path({str(folder)!r})}}, {{}})
child = Sandboxed(cell, ['sh', '-c', 'echo; exec sleep 100'])
child.process.stdout.read(1); print(flush=True); input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    root = Path(sandbox.__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", script], cwd=root, **pipes) as worker:
        worker.stdout.readline()
        tree = psutil.Process(worker.pid).children(recursive=True)
        worker.kill()
    assert len(tree) == 3
    wait_until(lambda: not any(map(is_running, tree)))


def test_a_sandbox_that_cannot_start_is_our_fault_and_says_how_to_fix_it(
    jailed, tmp_path, monkeypatch
):
    monkeypatch.setattr(bubblewrap, "BOT_FOLDER", "/absent")
    with pytest.raises(PlatformFault, match=r"did not start.*absent"):
        jailed("answer()")
    assert "user namespaces" in sandbox_problem()
    monkeypatch.setitem(os.environ, "PATH", str(tmp_path))
    assert "apt install bubblewrap" in sandbox_problem()
