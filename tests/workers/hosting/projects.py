"""Projects as people lay them out. Each answers 2, which it gets from another of its files."""

import json
from typing import NamedTuple

from tests.workers.hosting.bots import bot_that


class Example(NamedTuple):
    entry: str
    builder: str
    files: dict[str, str]


_READY = json.dumps('{"type":"ready"}')
_MOVE = json.dumps('{"type":"move","id":1,"index":')


def python(statement):
    return f"{statement}\n{bot_that('answer(INDEX)')}"


def java(package, name, index):
    return f"""{f"package {package};" if package else ""}
public class {name} {{
    public static void main(String[] args) throws Exception {{
        var in = new java.io.BufferedReader(new java.io.InputStreamReader(System.in));
        in.readLine();
        System.out.println({_READY});
        in.readLine();
        System.out.println({_MOVE} + {index} + "}}");
        in.readLine();
    }}
}}"""


def node(statement):
    return f"""{statement}
let count = 0;
process.stdin.on("data", () => console.log(count++ ? {_MOVE} + INDEX + "}}" : {_READY}));"""


CPP = f"""#include <stdio.h>
#include "plan.hpp"
void skip() {{ fflush(stdout); for (int c = 0; c != 10 && c != EOF;) c = getchar(); }}
int main() {{ skip(); puts({_READY}); skip(); printf({_MOVE} "%d}}\\n", plan()); skip(); }}"""
RUST = f"""fn skip() {{ std::io::stdin().read_line(&mut String::new()).unwrap(); }}
fn main() {{
    skip(); println!("{{}}", {_READY}); skip();
    println!("{{}}{{}}}}}}", {_MOVE}, brain::INDEX); skip();
}}"""
PLAN_PY = "INDEX = 2"
PLAN_TS = "export const INDEX: number = 2;"
PLAN_JS = "exports.INDEX = 2;"
JUNIT = "import org.junit.Test; class PlanTest { public static void main(String[] a) {} }"
CMAKE = "cmake_minimum_required(VERSION 3.10)\nproject(demo CXX)\n"


def crate(name, more=""):
    return f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n{more}'


EXAMPLES = {
    "package with __main__": Example(
        "ai/__main__.py",
        "projects",
        {
            "ai/__init__.py": "",
            "ai/__main__.py": python("from .bot import INDEX"),
            "ai/bot.py": PLAN_PY,
        },
    ),
    "package imported by name": Example(
        "ai/bot.py",
        "projects",
        {
            "ai/__init__.py": "",
            "ai/bot.py": python("from ai.plan import INDEX"),
            "ai/plan.py": PLAN_PY,
        },
    ),
    "package with no bot.py": Example(
        "ai/player.py",
        "projects",
        {
            "ai/__init__.py": "",
            "ai/player.py": python("from .plan import INDEX"),
            "ai/plan.py": PLAN_PY,
            "ai/train.py": "if __name__ == '__main__': pass",
        },
    ),
    "package that starts itself": Example(
        "ai/__init__.py",
        "projects",
        {"ai/__init__.py": python("from .plan import INDEX"), "ai/plan.py": PLAN_PY},
    ),
    "package under src": Example(
        "src/ai/main.py",
        "projects",
        {
            "pyproject.toml": "",
            "setup.py": "raise SystemExit",
            "src/ai/__init__.py": PLAN_PY,
            "src/ai/main.py": python("from ai import INDEX"),
            "build/lib/ai/main.py": "raise SystemExit",
            "build/bdist.linux-x86_64/wheel": "",
            "tests/main.py": "raise SystemExit",
        },
    ),
    "folder named like a library": Example(
        "bot.py",
        "",
        {
            "random/bot.py": python("import random\nfrom plan import INDEX"),
            "random/plan.py": PLAN_PY,
        },
    ),
    "script that tries a relative import": Example(
        "bot.py",
        "",
        {
            "bot.py": python(
                "try:\n from . import x\nexcept ImportError:\n INDEX = int(open('index').read())"
            ),
            "index": "2",
        },
    ),
    "sources named like output": Example(
        "bot.py",
        "projects",
        {
            "bot.py": python("from build.plan import INDEX"),
            "pyproject.toml": "",
            "build/__init__.py": "",
            "build/plan.py": "from target.plan import INDEX",
            "target/plan.py": "from venv.plan import INDEX",
            "venv/__init__.py": "",
            "venv/plan.py": PLAN_PY,
        },
    ),
    "vendored with pip": Example(
        "bot.py",
        "",
        {
            "bot.py": python("from brain import INDEX"),
            "requirements.txt": "brain==1.0",
            "brain/__init__.py": PLAN_PY,
            "brain/__main__.py": "raise SystemExit",
            "brain-1.0.dist-info/METADATA": "",
            "brain-1.0.dist-info/RECORD": "brain/__init__.py,,\r\nbrain/__main__.py,,\r\n",
        },
    ),
    "scripts.start": Example(
        "app/play.js",
        "projects",
        {
            "package.json": '\ufeff{"main": "index.js", "scripts": {"start": "node app/play.js"}}',
            "app/play.js": node('const { INDEX } = require("..");'),
            "index.js": PLAN_JS,
            "jest.config.js": "",
        },
    ),
    "bin": Example(
        "bin/cli.js",
        "projects",
        {
            "package.json": '{"bin": {"play": "./bin/cli.js"}, "dependencies": {"brain": "1"}}',
            "bin/cli.js": node('const { INDEX } = require("brain");'),
            "node_modules/brain/package.json": "{}",
            "node_modules/brain/index.js": PLAN_JS,
            "tool.js": "",
        },
    ),
    "typescript with a stale outDir": Example(
        "src/player.ts",
        "esbuild",
        {
            "package.json": '{"type": "module", "main": "compiled/player.js"}',
            "tsconfig.json": '{ // Ours\n"compilerOptions": {"outDir": "./compiled",}}',
            "src/player.ts": node('import { INDEX } from "./plan.js";'),
            "src/plan.ts": PLAN_TS,
            "compiled/player.js": "process.exit(1)",
        },
    ),
    "typescript beside a config": Example(
        "src/bot.ts",
        "esbuild",
        {
            "eslint.config.js": "module.exports = [];",
            "src/bot.ts": node('import { INDEX } from "./plan";'),
            "src/plan.ts": PLAN_TS,
        },
    ),
    "maven": Example(
        "src/main/java/org/club/Player.java",
        "projects",
        {
            "pom.xml": "<project/>",
            "src/main/java/org/club/Player.java": java("org.club", "Player", "Plan.index()"),
            "src/main/java/org/club/Plan.java": """package org.club;
                // Not a static void main(String[] args).
                class Plan { static int index() throws Exception {
                    return Plan.class.getResourceAsStream("/index.txt").read() - '0'; } }""",
            "src/main/resources/index.txt": "2",
            "src/test/java/org/club/PlanTest.java": JUNIT,
            "target/classes/org/club/Player.class": "stale",
            "target/demo-1.jar": "stale",
        },
    ),
    "gradle": Example(
        "app/src/main/java/club/App.java",
        "projects",
        {
            "settings.gradle.kts": 'include("app")',
            "gradle/wrapper/gradle-wrapper.jar": "",
            "app/build.gradle.kts": 'application { mainClass.set("club.App") }',
            "app/src/main/java/club/App.java": java("club", "App", "club.build.Main.INDEX"),
            "app/src/main/java/club/build/Main.java": """package club.build; public class Main {
                public static int INDEX = 2; public static void main(String[] a) {} }""",
            "app/src/test/java/club/PlanTest.java": JUNIT,
            "app/build/libs/app.jar": "stale",
        },
    ),
    "cmake with several targets": Example(
        "apps/play.cpp",
        "cmake",
        {
            "CMakeLists.txt": CMAKE
            + """add_library(core src/plan.cpp)
                target_include_directories(core PUBLIC headers)
                target_compile_definitions(core PRIVATE INDEX=2)
                add_executable(train apps/train.cpp)
                add_executable(${PROJECT_NAME} apps/play.cpp)
                target_link_libraries(demo core)
                enable_testing()
                add_subdirectory(tests)""",
            "headers/plan.hpp": "int plan();",
            "src/plan.cpp": "int plan() { return INDEX; }",
            "apps/play.cpp": CPP,
            "apps/train.cpp": "int main() {}",
            "tests/CMakeLists.txt": """add_executable(checks main.cpp)
                target_link_libraries(checks GTest::gtest)""",
            "tests/main.cpp": "#include <gtest/gtest.h>\nint main() {}",
            "out/x64/CMakeCache.txt": "",
            "out/x64/CMakeFiles/CMakeCXXCompilerId.cpp": "int main() {}",
        },
    ),
    "c++ beside another program": Example(
        "bot.cpp",
        "projects",
        {
            "bot.cpp": CPP,
            "train.cpp": "int main() {}",
            "include/plan.hpp": "int plan() { return 2; }",
        },
    ),
    "cargo with src/bin": Example(
        "src/bin/play.rs",
        "cargo",
        {
            "Cargo.toml": crate(
                "brain", 'default-run = "play"\n[dev-dependencies]\nproptest = "1"'
            ),
            "src/lib.rs": "pub const INDEX: u8 = 2;",
            "src/bin/play.rs": RUST,
            "src/bin/train.rs": "fn main() {}",
            "elsewhere/CACHEDIR.TAG": "",
            "elsewhere/debug/build/main.rs": "fn main() {}",
        },
    ),
    "cargo with vendored crates": Example(
        "src/main.rs",
        "cargo",
        {
            "Cargo.toml": crate("player", '[dependencies]\nbrain = "0.1"'),
            "src/main.rs": RUST,
            "vendor/brain/Cargo.toml": crate("brain"),
            "vendor/brain/.cargo-checksum.json": '{"files": {}}',
            "vendor/brain/src/lib.rs": "pub const INDEX: u8 = 2;",
        },
    ),
    "cargo workspace": Example(
        "crates/player/src/main.rs",
        "cargo",
        {
            "Cargo.toml": '[workspace]\nmembers = ["crates/*"]\nresolver = "2"',
            "crates/brain/Cargo.toml": crate("brain"),
            "crates/brain/src/lib.rs": "mod target; pub use target::INDEX;",
            "crates/brain/src/target/mod.rs": "pub const INDEX: u8 = 2;",
            "crates/player/Cargo.toml": crate("player", '[dependencies]\nbrain.path = "../brain"'),
            "crates/player/src/main.rs": RUST,
        },
    ),
}
