import pytest

from tests.workers.hosting.bots import (
    PATIENCE,
    build,
    decision,
    require_language,
    start_message,
    write_files,
)
from workers.hosting.archive import repack
from workers.hosting.errors import BadBot, BuildFailed
from workers.hosting.languages import hosted_as
from workers.hosting.local import local_program, local_seat

MODULE = "module example.org/mine\n\ngo 1.19\n"
NEEDS = "require example.org/plan v1.0.0\n"
PLAN = "package plan\nconst Index = 2"
GENERATOR = "//go:build ignore\n\npackage main\nfunc main() {}"


def main(imported="", index="plan.Index"):
    return f"""package main
import (
    "bufio"
    "fmt"
    "os"
    {imported and f'"{imported}"'}
)
func main() {{
    input := bufio.NewScanner(os.Stdin)
    input.Scan()
    fmt.Println(`{{"type":"ready"}}`)
    input.Scan()
    fmt.Println(`{{"type":"move","id":1,"index":`, {index}, "}}")
    input.Scan()
}}"""


PROJECTS = {
    "cmd/bot/run.go": {
        "go.mod": MODULE + NEEDS,
        "cmd/bot/run.go": main("example.org/plan"),
        "cmd/train/main.go": "package main\nfunc main() {}",
        "tools/plot.py": "",
        "vendor/modules.txt": "# example.org/plan v1.0.0\n## explicit\nexample.org/plan\n",
        "vendor/example.org/plan/plan.go": PLAN,
    },
    "player.go": {
        "player.go": main(index="index"),
        "index.go": "package main\nconst index = 2",
        "index_test.go": 'package main\nimport "example.org/absent"',
        "generate.go": GENERATOR,
    },
}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("workers.hosting.local.user_cache_path", lambda name: tmp_path / "cache")


@pytest.fixture
def pack(tmp_path):
    return lambda files: repack(write_files(tmp_path / "project", files), tmp_path / "out.zip")


def answer_of(seat):
    try:
        seat.start(start_message(), PATIENCE)
        return seat.decide(decision(), PATIENCE).move_index
    finally:
        seat.close()


@pytest.mark.parametrize("entry", PROJECTS)
def test_a_project_plays_in_the_sandbox(entry, pack, host, tmp_path):
    packed = pack(PROJECTS[entry])
    assert (packed.language, packed.entry) == ("go", entry)
    require_language("go")
    assert answer_of(host.seat(build(host, tmp_path / "project"))) == 2


def test_a_run_that_names_the_built_program_has_it_built(tmp_path):
    require_language("go")
    files = {
        "bot.toml": 'run = "./bot.bin --depth 3"',
        "go.mod": f"{MODULE}{NEEDS}replace example.org/plan => ./plan\n",
        "main.go": main("example.org/plan"),
        "plan/go.mod": "module example.org/plan",
        "plan/plan.go": PLAN,
    }
    assert answer_of(local_seat(local_program(write_files(tmp_path / "project", files)))) == 2


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_module_that_is_not_vendored_is_refused_unless_only_tests_need_it(pack, line_end):
    module = f"{MODULE}require (\n\texample.org/plan v1.0.0 // indirect\n)\n".replace(
        "\n", line_end
    )
    pack({"go.mod": module, "main.go": main(), "main_test.go": main("example.org/plan")})
    with pytest.raises(BadBot, match=r"example.org/plan\. .* Run `go mod vendor`"):
        pack({"main.go": main("example.org/plan/deep").replace("\n", line_end)})


@pytest.mark.parametrize("newer", ["go 1.22.0", "go 1.19\ntoolchain go1.22.3"])
def test_a_module_of_a_newer_go_is_refused_with_what_to_change(tmp_path, newer):
    require_language("go")
    if not hosted_as("go").version.startswith("1.19"):
        pytest.skip("This Go is not Debian 12's")
    files = {"go.mod": f"module bot\n{newer}\n", "main.go": main()}
    with pytest.raises(BuildFailed, match=r"A newer Go .* wrote go.mod. Put `go 1.19` in it"):
        local_program(write_files(tmp_path / "project", files))


def test_a_build_downloads_nothing(host, tmp_path):
    require_language("go")
    files = {
        "bot.toml": 'build = "go build -mod=mod -o player"\nrun = "./player"',
        "go.mod": MODULE + NEEDS,
        "main.go": main("example.org/plan"),
    }
    with pytest.raises(BuildFailed) as failure:
        build(host, write_files(tmp_path / "project", files))
    assert "GOPROXY=off" in failure.value.log


@pytest.mark.parametrize(
    "files",
    [
        {"bot.py": "", "main.go": "", "go.mod": MODULE},
        {"solver.py": "", "main.go": ""},
        {"solver.py": "", "main.go": "", "bot.toml": 'run = "./start go"'},
    ],
)
def test_go_files_in_a_bot_of_the_first_release_are_still_data(pack, files):
    packed = pack(files)
    assert (packed.language, packed.builder) == ("python", "")


def test_a_go_bot_with_its_own_run_still_runs_where_it_is(tmp_path):
    files = {"bot.toml": 'language = "go"\nrun = "go run ."', "main.go": main()}
    program = local_program(write_files(tmp_path / "project", files))
    assert (program.folder, program.command) == (tmp_path / "project", ("go", "run", "."))
