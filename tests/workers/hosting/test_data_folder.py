import io
import json
import shutil
import zipfile

import pytest

from tests.support.tiny import play
from tests.workers.hosting.bots import bot_that, build, write_files
from workers.hosting.data_folder import MAX_BYTES, BadData, Loan, pack, unpack
from workers.seats.house import HouseSeat

FILES = {"old.txt": b"old", "gone": b"", "rivals/é.bin": bytes(range(256))}


def changes(host, tmp_path, body):
    folder = write_files(tmp_path / "bot", {"bot.py": bot_that(f"{body}\nanswer()")})
    with Loan(FILES, kept=True) as loan:
        seat = host.seat(build(host, folder), loan=loan)
        result = play(
            [seat, HouseSeat("random", "luck")], game="manifest", options={"round_cap": 1}
        )
        assert (result.faults, seat.left_in_time) == ([None, None], True), result.logs
        return loan.changes()


def test_a_sandboxed_bot_reads_its_folder_and_only_its_changes_come_back(host, tmp_path):
    body = """if os.path.exists('/data/gone'):
    os.remove('/data/gone')
    open('/data/rivals/new', 'wb').write(open('/data/rivals/é.bin', 'rb').read()[-2:])
    open('/data/old.txt', 'a').write('er')"""
    written = {"old.txt": b"older", "rivals/new": b"\xfe\xff"}
    assert changes(host, tmp_path, body) == (written, ["gone"])


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("os.path.lexists('/data/x') or os.symlink('/tmp', '/data/x')", "x is a link"),
        ("os.path.lexists('/data/x') or os.mkfifo('/data/x')", "special file"),
        (f"open('/data/x', 'wb').truncate({MAX_BYTES})", "4 MB"),
        ("[open(f'/data/{n}', 'w').close() for n in range(1000)]", "1,000 files"),
        ("open(b'/data/\\xff', 'w')", "not printable"),
    ],
)
def test_what_cannot_be_kept_is_named(host, tmp_path, body, said):
    with pytest.raises(BadData, match=said):
        changes(host, tmp_path, body)


@pytest.mark.parametrize("kind", ["zip", "gztar", "tar"])
@pytest.mark.parametrize("inside", ["", "data"])
def test_a_folder_is_taken_however_it_was_packed(tmp_path, kind, inside):
    write_files(tmp_path / "all" / inside, FILES | {".DS_Store": b"x"})
    archive = tmp_path / shutil.make_archive(tmp_path / "MINE", kind, tmp_path / "all")
    assert unpack(archive.read_bytes(), archive.name.upper()) == FILES


@pytest.mark.parametrize("files", [{}, FILES, {"data/only": b"1"}])
def test_an_archive_gives_back_what_was_packed(files):
    assert unpack(pack(files)) == files


@pytest.mark.parametrize("files", [{"a:b.txt": b""}, {f"d{n}/f": b"" for n in range(600)}])
def test_nothing_is_stored_that_could_not_be_lent_and_taken_back(files):
    with pytest.raises(BadData):
        pack(files)


def test_a_model_that_is_a_zip_inside_stays_one_file():
    assert unpack(pack(FILES), "weights.npz") == {"weights.npz": pack(FILES)}


@pytest.mark.parametrize(
    ("name", "size", "said"), [("../x", 1, "outside"), ("x", MAX_BYTES + 1, "4 MB")]
)
def test_a_bad_archive_is_refused(name, size, said):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, bytes(size))
    with pytest.raises(BadData, match=said):
        unpack(packed.getvalue())


def test_play_lends_the_first_bot_a_folder_and_names_its_opponents(tiny_cli, tmp_path):
    (tmp_path / "bot.py").write_text("""import json
from ladder.sdk import run
def at_end(start, outcome):
    with open(f"{start.data.folder}/seen", "a") as seen:
        rivals = [[each.seat, each.bot] for each in start.opponents]
        print(json.dumps([start.seat, rivals, len(outcome.places)]), file=seen)
run(lambda turn: turn.moves[0], at_end)
""")
    assert (
        tiny_cli("play", "manila", "bot.py", "random", "--games", 2, "--data", "mem").returncode
        == 0
    )
    seen = list(map(json.loads, (tmp_path / "mem/seen").read_text().splitlines()))
    assert seen == [[0, [[1, "random"]], 2], [1, [[0, "random"]], 2]]


def test_play_lends_no_folder_at_a_humans_table(tiny_cli):
    refused = tiny_cli("play", "manila", "random", "human", "--no-browser", "--data", "mem")
    assert refused.returncode == 2 and "--data" in refused.stderr
