"""Projects are built as their own files say, and what tools have left in them stays behind."""

import shutil
import subprocess
import venv
import zipfile
from pathlib import Path

import pytest

from tests.workers.hosting.bots import (
    PATIENCE,
    build,
    decision,
    require_language,
    start_message,
    write_files,
)
from tests.workers.hosting.projects import CMAKE, CPP, EXAMPLES, crate, java, python
from workers.hosting.archive import file_sha256, repack
from workers.hosting.errors import BadBot
from workers.hosting.languages import installed_builders
from workers.hosting.local import local_program, local_seat

OFFERED = {"numpy": "2.1.0", "msgspec": "0.19.0"}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("workers.hosting.local.user_cache_path", lambda name: tmp_path / "cache")


@pytest.fixture
def pack(tmp_path):
    return lambda files, **site: repack(
        write_files(tmp_path / "project", files), tmp_path / "out.zip", **site
    )


def names_in(archive):
    with zipfile.ZipFile(archive) as opened:
        return opened.namelist()


def answer_of(seat):
    try:
        seat.start(start_message(), PATIENCE)
        return seat.decide(decision(), PATIENCE).move_index
    finally:
        seat.close()


def require_tools(packed):
    require_language(packed.language)
    if packed.builder not in ("", *installed_builders()):
        pytest.skip(f"{packed.builder} is not installed")


@pytest.mark.parametrize(
    ("entry", "target"), [("src/bot.py", "src/"), ("mine/bot.py", ""), ("agent.py", "")]
)
def test_what_pip_installed_is_never_the_entry_and_hides_none(pack, entry, target):
    installed = ["bar/__main__.py", "bar/main.py", "bin/bar.py", "one.py"]
    record = "\n".join(f"{name.replace('bin/', '../../bin/')},," for name in installed)
    files = {target + name: "input()" for name in installed} | {"README.md": ""}
    files |= {f"{target}bar-1.dist-info/RECORD": record, entry: python("INDEX = 2")}
    assert pack(files).entry == entry


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_project_plays_in_the_sandbox(name, pack, host, tmp_path):
    entry, builder, files = EXAMPLES[name]
    packed = pack(files, packages=OFFERED)
    assert (packed.entry, packed.builder, packed.warnings) == (entry, builder, [])
    # The site packs again what `ladder submit` sends, and a browser sends the folder zipped.
    zipped = shutil.make_archive(tmp_path / "zipped", "zip", tmp_path, "project")
    for upload in ("out.zip", zipped):
        assert repack(tmp_path / upload, tmp_path / "again.zip", packages=OFFERED) == packed
    require_tools(packed)
    assert answer_of(host.seat(build(host, tmp_path / "project"))) == 2


@pytest.mark.parametrize(
    "name",
    [
        *("package with __main__", "folder named like a library", "sources named like output"),
        *("scripts.start", "typescript with a stale outDir", "maven"),
        *("cmake with several targets", "cargo with src/bin"),
    ],
)
def test_a_project_plays_locally_and_its_entry_is_named(name, pack, tmp_path):
    require_tools(pack(EXAMPLES[name].files))
    before = sorted((tmp_path / "project").rglob("*"))
    program = local_program(tmp_path / "project")
    assert sorted((tmp_path / "project").rglob("*")) == before
    assert program.notes[0].startswith(f"The entry is {EXAMPLES[name].entry}, ")
    assert answer_of(local_seat(program)) == 2


def test_a_built_jar_plays_alone_or_as_bot_toml_says(host, tmp_path):
    require_language("java")
    folder = write_files(tmp_path / "made", {"Player.java": java("", "Player", 2)})
    subprocess.run(["javac", "Player.java"], cwd=folder, check=True)
    for manifest, settings in [("Main-Class: Player\n", 'run = "java -jar my.jar"'), ("", "")]:
        project = write_files(tmp_path / f"jar{len(settings)}", {"bot.toml": settings})
        with zipfile.ZipFile(project / "my.jar", "w") as jar:
            jar.write(folder / "Player.class", "Player.class")
            jar.writestr("META-INF/MANIFEST.MF", manifest)
        assert answer_of(host.seat(build(host, project))) == 2
    assert answer_of(local_seat(local_program(project / "my.jar"))) == 2


def test_environments_and_output_are_known_by_their_marks(pack, tmp_path):
    venv.create(tmp_path / "project" / "my tools", symlinks=True)
    marks = ["py3/conda-meta/history", "rel/CMakeCache.txt", "x/y/CACHEDIR.TAG"]
    kept = ["bot.py", "build/model.py", "env/rules.py", "target/release/aim.py"]
    pack(dict.fromkeys([*marks, "py3/bin/main.py", "rel/main.cpp", *kept], ""))
    assert names_in(tmp_path / "out.zip") == kept


def test_an_environment_made_in_the_project_itself_is_left_out(pack, tmp_path):
    venv.create(tmp_path / "project", symlinks=True)
    pack({"bot.py": ""})
    assert set(names_in(tmp_path / "out.zip")) <= {"bot.py", ".gitignore"}


REFUSALS = {
    "There is no entry point": {"eslint.config.js": "", "setup.py": "", "README.md": ""},
    "no entry point. Found: vite.config.js": {"vite.config.js": ""},
    "Found: A.java, B.java": {"A.java": java("", "A", 0), "B.java": java("", "B", 0)},
    "package.json cannot be read": {"package.json": "{", "a.js": "", "b.js": ""},
    "Cargo.toml cannot be read": {"Cargo.toml": "[package", "src/main.rs": "fn main() {}"},
    "Run `npm install`": {"package.json": '{"dependencies": {"x": "1"}}', "bot.js": 'require("x")'},
    "rand. Builds have no network. Run `cargo vendor`": {
        "Cargo.toml": crate("a", '[dependencies]\nrand = "0.8"'),
        "src/main.rs": "use rand::Rng; fn main() {}",
    },
    "com.google.gson.Gson.* Copy their jars": {
        "pom.xml": "",
        "src/main/java/Bot.java": "import com.google.gson.Gson;\n" + java("", "Bot", 0),
    },
    "imports scikit-learn.*pip install --target": {
        "requirements.txt": "Scikit_Learn>=1 # models",
        "bot.py": "import model",
        "model.py": "from sklearn.svm import SVC",
    },
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_project_that_cannot_play_is_told_why(message, pack):
    with pytest.raises(BadBot, match=message):
        pack(REFUSALS[message], packages=OFFERED)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_requirements_that_the_bot_can_start_without_are_warned_of(pack, encoding):
    lines = 'pytest\r\n-e .\r\nnumpy<2\r\nmsgspec\r\npywin32; sys_platform == "win32"\r\n'
    files = {"bot.py": "import numpy", "requirements.txt": lines.encode(encoding)}
    lacking, differing = pack(files, packages=OFFERED).warnings
    assert "the site lacks: pytest. It has msgspec, numpy." in lacking
    assert "numpy<2 (it has 2.1.0)" in differing


def test_without_the_build_tool_plain_commands_stand_in_where_they_can(pack, tmp_path):
    files = {"CMakeLists.txt": CMAKE + "add_executable(demo main.cpp)", "main.cpp": CPP}
    packed = pack(files, builders=["projects"])
    assert (packed.builder, packed.how) == ("", "built by g++ with the sources beside it")
    assert "For want of cmake" in packed.warnings[0]
    shutil.rmtree(tmp_path / "project")
    with pytest.raises(BadBot, match="needs a worker with esbuild"):
        pack({"bot.ts": ""}, builders=["projects"])
    assert pack({"dist/bot.js": ""}, builders=["projects"]).entry == "dist/bot.js"


def test_an_upload_of_the_first_release_is_built_by_its_names_as_then(host, tmp_path):
    files = {
        "main.py": python("from env.plan import INDEX"),
        "env/pyvenv.cfg": "",
        "env/plan.py": "INDEX = 2",
        "package.json": "not JSON",
    }
    with zipfile.ZipFile(stored := tmp_path / "stored.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    program = host.build(file_sha256(stored), lambda path: shutil.copy(stored, path))
    assert answer_of(host.seat(program)) == 2


TRAINER = "import subprocess\nif __name__ == '__main__':\n    subprocess.run(['ls'])"
PLAYER = "from ladder.sdk import run\ndef main():\n    run(max)\nmain()"


@pytest.mark.parametrize(
    ("entry", "others"),
    [
        ("src/main/java/org/example/Main.java", {"build.gradle": "", "train.py": TRAINER}),
        ("src/main/java/com/ada/App.java", {"pom.xml": "", "scripts/plot.py": "input()"}),
        ("com/example/App.java", {"train.py": TRAINER}),
        ("player.py", {"train.py": TRAINER}),
        ("player.py", {"viewer/main.js": "", "viewer/package.json": '{"main": "main.js"}'}),
    ],
)
def test_a_tool_beside_the_bot_is_not_taken_for_it(pack, entry, others):
    source = PLAYER if entry.endswith(".py") else java("", Path(entry).stem, 0)
    assert pack(others | {entry: source}).entry == entry


@pytest.mark.parametrize(
    "name",
    [
        "scripts.start",
        "typescript with a stale outDir",
        "cmake with several targets",
        "cargo with src/bin",
    ],
)
def test_a_projects_own_file_counts_in_a_folder_beside_bot_toml(name, pack, host, tmp_path):
    entry, builder, files = EXAMPLES[name]
    packed = pack({f"my app/{path}": text for path, text in files.items()} | {"bot.toml": ""})
    assert packed.entry == f"my app/{entry}" and packed.builder == (builder or packed.builder)
    require_tools(packed)
    assert answer_of(host.seat(build(host, tmp_path / "project"))) == 2


def test_a_vendored_crate_keeps_its_litter_as_cargo_checks_every_file(pack, tmp_path):
    kept = ["bot.rs", "vendor/a/.cargo-checksum.json", "vendor/a/.env", "vendor/a/x/.vscode/s.json"]
    packed = pack(dict.fromkeys([*kept, ".env", "vendor/b/.vscode/s.json"], ""))
    assert names_in(tmp_path / "out.zip") == kept
    zipped = shutil.make_archive(tmp_path / "zipped", "zip", tmp_path, "project")
    assert repack(Path(zipped), tmp_path / "again.zip") == packed


def test_included_requirements_count_and_a_docstring_imports_nothing(pack):
    files = {"requirements.txt": "-r more/a.txt", "more/a.txt": "-r ../requirements.txt\ntorch"}
    (warning,) = pack(files | {"bot.py": '"""\nimport torch\n"""'}, packages=OFFERED).warnings
    assert "lacks: torch" in warning
    with pytest.raises(BadBot, match="imports torch"):
        pack(files | {"bot.py": "import torch"}, packages=OFFERED)
