import json
import os
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from engines.faults import Cause
from tests.workers.hosting.bots import (
    PATIENCE,
    bot_that,
    build,
    decision,
    require_language,
    start_message,
    write_files,
)
from workers.hosting import build as building
from workers.hosting import host as hosting
from workers.hosting.archive import repack
from workers.hosting.cache import Cache
from workers.hosting.errors import BuildFailed
from workers.hosting.host import Host
from workers.hosting.languages import LANGUAGES
from workers.hosting.staging import package_versions
from workers.seats.base import BotFault, PlatformFault


def built_by(folder, command, body="answer()"):
    manifest = f"build = {json.dumps(command)}"
    return write_files(folder / "bot", {"bot.py": bot_that(body), "bot.toml": manifest})


def one_decision(host, program):
    seat = host.seat(program)
    try:
        seat.start(start_message(), PATIENCE)
        index = seat.decide(decision(), PATIENCE).move_index
    finally:
        seat.close()
    return index, seat.log()


def test_python_bots_import_what_is_offered_and_nothing_else(jailed):
    body = """
        import importlib.util, ladder.sdk, markdown_it, mdurl, msgspec, numpy
        from engines import game_ids, get_game
        [get_game(game) for game in game_ids()]
        names = ['django', 'psutil', 'pip', 'workers', 'ladder.settings', 'ladder.cli']
        print([name for name in names if importlib.util.find_spec(name)])
        answer(int(numpy.ones(2) @ numpy.ones(2)))
    """
    seat = jailed(body)
    assert seat.decide(decision(), PATIENCE).move_index == 2
    seat.close()
    assert seat.log() == "[]\n"


def test_the_listed_packages_include_dependencies():
    assert set(package_versions([])) == {"tabletop-ladder", "msgspec", "numpy"}
    assert {"markdown-it-py", "mdurl"} < set(package_versions(["Markdown_It_Py"]))
    with pytest.raises(PlatformFault, match="no-such-thing"):
        package_versions(["no-such-thing"])


def test_a_build_is_fetched_once_until_its_toolchain_changes(host, tmp_path, monkeypatch):
    packed = repack(
        built_by(tmp_path, "echo 2 > n", "answer(int(open('n').read()))"), tmp_path / "z"
    )
    fetched = []

    def fetch(path):
        fetched.append(shutil.copy(tmp_path / "z", path))

    program = host.build(packed.sha256, fetch)
    assert host.build(packed.sha256, fetch) == program
    assert one_decision(host, program)[0] == 2
    assert len(fetched) == 1
    monkeypatch.setattr(LANGUAGES["python"], "version", "9.9")
    host.build(packed.sha256, fetch)
    assert len(fetched) == 2


def test_a_windows_script_without_an_exec_bit_runs(host, tmp_path):
    files = {
        "run.sh": "#!/bin/sh\r\nexec python src/play.py\r\n",
        "src/play.py": bot_that("answer(1)"),
        "bot.toml": "run = '.\\run.sh'",
    }
    assert one_decision(host, build(host, write_files(tmp_path / "bot", files)))[0] == 1


def test_a_missing_run_command_is_the_bots_fault(host, tmp_path):
    folder = write_files(tmp_path / "bot", {"bot.py": "", "bot.toml": 'run = "./absent"'})
    with pytest.raises(BotFault) as caught:
        one_decision(host, build(host, folder))
    assert caught.value.fault.cause is Cause.COULD_NOT_START
    assert "absent" in caught.value.fault.detail


def test_a_compile_error_comes_with_the_compilers_output(host, tmp_path):
    require_language("cpp")
    with pytest.raises(BuildFailed) as caught:
        build(host, write_files(tmp_path / "bot", {"bot.cpp": "int main() { oops; }"}))
    assert "bot.cpp:1:14: error" in caught.value.log


def test_a_build_sees_neither_our_files_nor_our_listeners(host, tmp_path):
    secret = write_files(tmp_path, {"token": "secret"}) / "token"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        dial = f"import socket; socket.create_connection({listener.getsockname()!r}, 5)"
        with pytest.raises(BuildFailed) as caught:
            build(host, built_by(tmp_path, f'cat {secret}; python -c "{dial}"'))
    assert "No such file" in caught.value.log
    assert "ConnectionRefusedError" in caught.value.log


def test_a_link_left_by_a_build_does_not_bring_our_files_in(host, tmp_path):
    secret = write_files(tmp_path, {"token": "secret"}) / "token"
    secret.chmod(0o600)
    folder = built_by(tmp_path, f"ln -s {secret} loot", "answer(int(os.path.exists('loot')))")
    assert one_decision(host, build(host, folder))[0] == 0
    assert secret.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("module", "limit", "value", "command", "said"),
    [
        (building, "BUILD_SECONDS", 0.2, "sleep 60", "took more than"),
        (building, "MAX_BUILD_OUTPUT_BYTES", 2**20, "head -c 3000000 /dev/zero", "printed more"),
        (hosting, "BUILD_FOLDER_MB", 1, "head -c 3000000 /dev/zero > big", "No space left"),
        (hosting, "BUILD_FOLDER_MB", 1, "truncate -s 3M sparse", "left more than 1 MB"),
        (
            hosting,
            "BUILD_MEMORY_MB",
            32,
            ["python", "-c", "import time; held = b'x' * 2**26; time.sleep(60)"],
            "more than 32 MB of memory",
        ),
    ],
)
def test_builds_are_capped(host, tmp_path, monkeypatch, module, limit, value, command, said):
    # The toolchain's own trial run is not to meet the lowered limit.
    build(host, built_by(tmp_path, "true"))
    monkeypatch.setattr(module, limit, value)
    with pytest.raises(BuildFailed) as caught:
        build(host, built_by(tmp_path, command))
    assert said in f"{caught.value} {caught.value.log}"


def test_a_build_that_is_killed_is_our_fault(tmp_path):
    with pytest.raises(PlatformFault, match="SIGKILL, apparently from outside"):
        build(Host(tmp_path / "cache", sandboxed=False), built_by(tmp_path, "kill -9 $$"))


def test_a_missing_language_or_a_damaged_download_is_our_fault(tmp_path, monkeypatch):
    host = Host(tmp_path / "cache", sandboxed=False)
    monkeypatch.setattr(LANGUAGES["rust"], "version", None)
    with pytest.raises(PlatformFault, match="lacks Rust"):
        build(host, write_files(tmp_path / "bot", {"main.rs": ""}))
    with pytest.raises(PlatformFault, match="damaged"):
        host.build("0" * 64, lambda path: path.write_bytes(b"half"))


@pytest.mark.usefixtures("host")
def test_a_toolchain_that_fails_in_the_sandbox_is_our_fault(tmp_path, monkeypatch):
    tool = write_files(tmp_path / "rust", {"bin/rustc": "not a program"}) / "bin" / "rustc"
    monkeypatch.setattr(LANGUAGES["rust"], "version", "1.0")
    monkeypatch.setattr(LANGUAGES["rust"], "executable", tool)
    host = Host(tmp_path / "cache", sandboxed=True)
    with pytest.raises(PlatformFault, match="Rust does not run in the sandbox"):
        build(host, write_files(tmp_path / "bot", {"main.rs": "fn main() {}"}))


def test_a_trusted_bot_runs_bare_but_without_the_workers_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("LADDER_TEST_CANARY", "tweet")
    host = Host(tmp_path / "cache", sandboxed=False)
    body = "print(os.environ); answer(int(os.path.exists('made')))"
    index, log = one_decision(host, build(host, built_by(tmp_path, "touch made", body)))
    assert index == 1
    assert "PATH" in log
    assert "tweet" not in log


def test_hosts_that_share_a_cache_may_build_one_bot_at_once(tmp_path):
    packed = repack(built_by(tmp_path, "sleep 0.2"), tmp_path / "z")

    def build_it(_):
        host = Host(tmp_path / "cache", sandboxed=False)
        return host.build(packed.sha256, lambda path: shutil.copy(tmp_path / "z", path))

    with ThreadPoolExecutor(3) as pool:
        program, *others = pool.map(build_it, range(3))
    assert others == [program] * 2
    assert (program.folder / "bot.py").is_file()


def test_a_full_cache_drops_the_longest_idle_and_never_what_is_in_use(tmp_path):
    cache = Cache(tmp_path, max_bytes=350_000)

    def add(key):
        cache.add(key, lambda folder: (folder / "data").write_bytes(bytes(100_000)))
        return {path.name for path in tmp_path.iterdir()}

    for used_at, key in enumerate("abc"):
        add(key)
        os.utime(tmp_path / key, (used_at, used_at))
    cache.find("a")
    assert add("d") == set("acd")
    assert add("e") == set("ade")
    assert add("f") == set("adef")
