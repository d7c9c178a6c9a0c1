"""Regenerate the Python code beside the .proto files: `python -m protos.generate [--check]`."""

import argparse
import sys
import tempfile
from pathlib import Path

from grpc_tools import protoc

ROOT = Path(__file__).resolve().parent.parent


def generate(target: Path) -> None:
    sources = sorted(str(path) for path in (ROOT / "protos").rglob("*.proto"))
    outputs = [f"--{kind}_out={target}" for kind in ("python", "pyi", "grpc_python")]
    if protoc.main(["protoc", f"--proto_path={ROOT}", *outputs, *sources]):
        sys.exit("protoc failed.")


def generated_code(root: Path) -> dict[Path, str]:
    paths = (root / "protos").rglob("*_pb2*.py*")
    return {path.relative_to(root): path.read_text() for path in paths if path.suffix != ".pyc"}


def stale_files(root: Path = ROOT) -> list[Path]:
    """The generated files under `root` that are out of date, missing or left over."""
    with tempfile.TemporaryDirectory() as scratch:
        generate(Path(scratch))
        fresh = generated_code(Path(scratch))
    return sorted({path for path, _ in fresh.items() ^ generated_code(root).items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if out of date")
    if not parser.parse_args().check:
        generate(ROOT)
    elif stale := stale_files():
        sys.exit(f"Out of date: {', '.join(map(str, stale))}. Run `python -m protos.generate`.")


if __name__ == "__main__":
    main()
