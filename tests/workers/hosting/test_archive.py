import gzip
import io
import random
import stat
import tarfile
import tracemalloc
import zipfile
from contextlib import suppress

import pytest

from tests.workers.hosting.bots import write_files
from workers.hosting import sources
from workers.hosting.archive import file_sha256, read_manifest, repack
from workers.hosting.errors import BadBot

BOT = {"bot.py": "print(1)\n", "données/poids é.bin": b"\r\n\0\1"}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            info = name if isinstance(name, zipfile.ZipInfo) else zipfile.ZipInfo(name)
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def tarred(files, kind=tarfile.REGTYPE, global_header=None):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", pax_headers=global_header) as archive:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            info = tarfile.TarInfo(name)
            info.size, info.type, info.linkname = len(data), kind, "elsewhere"
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def tar_gzipped(files, kind=tarfile.REGTYPE):
    return gzip.compress(tarred(files, kind), mtime=0)


def renamed(change):
    return {change(name): content for name, content in BOT.items()}


def without_utf8_flag():
    name = "données/poids é.bin".encode()
    stand_in = "?" * len(name)
    data = zipped({"bot.py": BOT["bot.py"], stand_in: BOT[name.decode()]})
    return data.replace(stand_in.encode(), name)


@pytest.fixture
def pack(tmp_path):
    def run(data, name="upload"):
        (tmp_path / name).write_bytes(data)
        return repack(tmp_path / name, tmp_path / "out.zip")

    return run


LITTER = ["__MACOSX/b/._bot.py", "b/.DS_Store", "b/.git/HEAD", "b/bot.py~", "b/.bot.py.swp", ".env"]
FORMS = {
    "zip": zipped(BOT),
    "tar.gz": tar_gzipped(BOT),
    "tar": tarred(BOT),
    "git archive": tarred(renamed("bot-main/{}".format), global_header={"comment": "f" * 40}),
    "reversed": zipped(dict(reversed(BOT.items()))),
    "dot-slash": tar_gzipped(renamed("./{}".format)),
    "two wrappers": zipped(renamed("My Bot/v2/{}".format) | {"My Bot/": ""}),
    "litter": zipped(renamed("b/{}".format) | dict.fromkeys(LITTER, "x")),
    "backslashes": zipped(renamed(lambda name: f"b/{name}".replace("/", "\\"))),
    "decomposed accents": zipped(renamed(lambda name: name.replace("é", "e\u0301"))),
    "unflagged utf-8": without_utf8_flag(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_zip_as_the_folder(pack, tmp_path, form):
    expected = repack(write_files(tmp_path / "folder", BOT), tmp_path / "expected.zip")
    assert pack(FORMS[form]) == expected
    assert expected.sha256 == file_sha256(tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert archive.namelist() == list(BOT)
        assert archive.read("données/poids é.bin") == b"\r\n\0\1"


def test_repacking_the_canonical_zip_changes_nothing(pack, tmp_path):
    first = pack(FORMS["litter"])
    assert pack((tmp_path / "out.zip").read_bytes()) == first


@pytest.mark.parametrize(
    ("name", "language"),
    [("My bot.PY", "python"), ("a.mjs", "javascript"), ("a.cc", "cpp"), ("A.java", "java")],
)
def test_a_single_source_file_may_have_any_name(pack, name, language):
    assert pack(b"code", name).language == language


@pytest.mark.parametrize(
    ("files", "language"),
    [
        ({"Main.java": "", "Util.java": "", "tools/main.py": ""}, "java"),
        ({"Cargo.toml": "", "src/main.rs": "", "src/ai.rs": ""}, "rust"),
        ({"bot.js": "", "bot.py": "", "bot.toml": 'language = "JS"'}, "javascript"),
        ({"bot.py": "", "main.py": "", "bot.toml": "entry = '.\\Main.py'"}, "python"),
        ({"a.py": "", "b.js": "", "bot.toml": 'run = "node b.js"'}, "javascript"),
        ({"a.cpp": "", "b.cpp": "", "bot.toml": 'build = "make"\nrun = "./a"'}, "cpp"),
    ],
)
def test_the_language_follows_from_the_entry_or_the_manifest(pack, files, language):
    assert pack(zipped(files)).language == language


def zipped_link():
    info = zipfile.ZipInfo("weights")
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({"bot.py": "", info: "elsewhere"})


REFUSALS = {
    "parent": (zipped({"bot.py": "", "a/../../x": ""}), "outside"),
    "windows parent": (zipped({"..\\bot.py": ""}), "outside"),
    "absolute": (tar_gzipped({"/bot.py": ""}), "outside"),
    "drive": (zipped({"C:\\bot.py": ""}), "outside"),
    "zip link": (zipped_link(), "weights is a link"),
    "symlink": (tar_gzipped({"bot.py": ""}, tarfile.SYMTYPE), "bot.py is a link"),
    "hard link": (tar_gzipped({"bot.py": ""}, tarfile.LNKTYPE), "bot.py is a link"),
    "pipe": (tar_gzipped({"bot.py": ""}, tarfile.FIFOTYPE), "special file"),
    "twice": (zipped({"bot.py": "", "./bot.py": ""}), "bot.py twice"),
    "file and folder": (zipped({"bot.py": "", "bot.py/x": ""}), "both a file and a folder"),
    "long name": (zipped({"a/" * 200 + "bot.py": ""}), "240 bytes"),
    "control name": (zipped({"bot\x1b.py": ""}), r"bot\\x1b.py"),
    "huge header": (tar_gzipped({"a" * 100_000: ""}), "impossible size"),
    "global header": (tarred(BOT, global_header={"x": "y" * 2000}), "impossible size"),
    "sparse": (tarred(BOT, global_header={"GNU.sparse.major": "1"}), "sparse file"),
    "empty": (zipped({}), "no files"),
    "cut short": (zipped(BOT)[:-30], "damaged"),
    "no entry": (zipped({"a.py": "", "b.py": ""}), "Found: a.py, b.py. Expected a file named bot"),
    "two entries": (zipped({"bot.py": "", "main.js": ""}), "ambiguous. Found: bot.py, main.js"),
    "absent entry": (zipped({"a.py": "", "bot.toml": 'entry="b.py"'}), "b.py. Found: a.py"),
    "zig": (zipped({"main.zig": ""}), "is in Zig, and hosted bots must be in one of: Python"),
    "ruby": (zipped({"b.rb": "", "bot.toml": 'run = "ruby b.rb"'}), "is in Ruby"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_a_bad_upload_is_refused_with_its_cause(pack, tmp_path, case):
    data, message = REFUSALS[case]
    with pytest.raises(BadBot, match=message):
        pack(data)
    assert not (tmp_path / "out.zip").exists()


@pytest.mark.parametrize("archive", [zipped, tar_gzipped])
@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("MAX_UPLOAD_BYTES", 100, "upload is over"),
        ("MAX_UNPACKED_BYTES", 50_000, "Unpacked"),
        ("MAX_FILES", 9, "9 files"),
        ("MAX_ENTRIES", 9, "9 entries"),
    ],
)
def test_each_limit_is_enforced(pack, monkeypatch, archive, limit, value, message):
    data = archive({f"{number}.bin": bytes(10_000) for number in range(9)} | {"bot.py": ""})
    pack(data)
    monkeypatch.setattr(sources, limit, value)
    with pytest.raises(BadBot, match=message):
        pack(data)


def test_a_zip_whose_index_would_fill_the_memory_is_refused(pack):
    entries = [zipfile.ZipInfo(f"{number}.txt") for number in range(300)]
    for entry in entries:
        entry.comment = bytes(60_000)
    with pytest.raises(BadBot, match="index is over 16 MB"):
        pack(zipped(dict.fromkeys(entries, "") | {"bot.py": ""}))


@pytest.mark.parametrize("form", [zipped, tarred, tar_gzipped, lambda files: files["bot.py"]])
def test_a_large_file_is_never_held_whole(tmp_path, form):
    (tmp_path / "bot.py").write_bytes(form({"bot.py": b"#!/bin/python\r\n" + bytes(24_000_000)}))
    tracemalloc.start()
    try:
        repack(tmp_path / "bot.py", tmp_path / "out.zip")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 10 * sources.MB


def test_packing_in_blocks_gives_the_very_zip_that_the_first_release_made_at_once(pack, tmp_path):
    chance = random.Random(0)
    text = chance.randbytes(sources.MB).hex().encode()
    # One line's end straddles two blocks, and the last is only half of one.
    script = (b"#!/bin/sh\r\n" + text)[: sources.MB - 1] + b"\r\n" + text + b"\r"
    sent = {
        "A.java": b"\xef\xbb\xbf" + text,
        "bot.py": b"",
        "run": script,
        "weights": chance.randbytes(2 * sources.MB + 1),
    }
    pack(tarred(sent))
    with zipfile.ZipFile(tmp_path / "at-once.zip", "w") as archive:
        for name, data in (sent | {"A.java": text, "run": script.replace(b"\r\n", b"\n")}).items():
            info = zipfile.ZipInfo(name)
            info.create_system, info.external_attr = 3, 0o100755 << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED, compresslevel=1)
    assert file_sha256(tmp_path / "out.zip") == file_sha256(tmp_path / "at-once.zip")


def test_a_hundred_megabytes_of_weights_are_within_the_limits(tmp_path):
    folder = write_files(tmp_path / "bot", {"bot.py": ""})
    with (folder / "weights.npy").open("wb") as weights:
        weights.truncate(100 * sources.MB)
    with sources.open_bot(folder) as files:
        assert files["weights.npy"].size == 100 * sources.MB < sources.MAX_UPLOAD_BYTES


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("bot.toml", '\ufeffname = "zoë"\r\ngame = "manila"\r\n'),
        ("Bot.TOML", 'Name =\xa0"zoë"\rGAME = "Manila"'),
        ("bot.toml.txt", "# mine\n\n  name='zoë'  \ngame = 'manila' # for now\n"),
    ],
)
def test_a_manifest_is_read_as_people_save_it(tmp_path, name, text):
    manifest = read_manifest(write_files(tmp_path / "bot", {name: text, "bot.py": ""}))
    assert (manifest.name, manifest.game) == ("zoë", "manila")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'rnu = "x"', "unknown field `rnu`. Its keys are name, game"),
        (b"run = python bot.py", "line 1"),
        (b"run = 3", r"\$.run"),
        (b'run = ""', "`run` is empty"),
        (b'run = "python src\\bot.py"', "Write paths with /"),
        ('run = "x"'.encode("utf-16"), "Save it as UTF-8"),
        (b"run = " + b"[" * 5000, "nested too deeply"),
        (b"#" * 20_000, "16 KB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_manifest_names_the_cause(pack, data, message):
    with pytest.raises(BadBot, match=message):
        pack(zipped({"bot.py": "", "bot.toml": data}))


@pytest.mark.parametrize("form", ["zip", "tar", "tar.gz"])
def test_a_mangled_archive_is_refused_or_packed_safely(pack, tmp_path, form):
    chance = random.Random(form)
    taken = 0
    for _ in range(400):
        data = bytearray(FORMS[form])
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(min(len(data), 2600))
            data[at : at + chance.choice([1, 1, 1, 0, 4])] = chance.choice(
                [chance.randbytes(1), b"\xff", b"\0", b"/", b"../.", b"\xff\xff\xff\x7f"]
            )
        with suppress(BadBot):
            pack(data)
            taken += 1
            with zipfile.ZipFile(tmp_path / "out.zip") as archive:
                assert all({"", ".."}.isdisjoint(name.split("/")) for name in archive.namelist())
    assert taken < 400
