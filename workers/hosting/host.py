"""Where a worker builds uploaded bots and seats them."""

import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import copyfile, rmtree
from tempfile import TemporaryDirectory

from engines import registry
from engines.messages import Data, Limits
from workers.hosting.archive import file_sha256, stored_recipe
from workers.hosting.bubblewrap import BOT_FOLDER, MB, SYSTEM_PATH, Cell, toolchain_folders
from workers.hosting.build import Builds, compile_bare, finish_build
from workers.hosting.cache import MAX_CACHE_BYTES, Cache, open_to_all
from workers.hosting.data_folder import Loan
from workers.hosting.errors import BadBot, BuildFailed
from workers.hosting.languages import BUILD_TOOLS, LANGUAGES, Command, Language, build_tool
from workers.hosting.program import ONE_THREAD, PYTHON_SETTINGS, Program, may_buffer, run_bare
from workers.hosting.sandbox import MAX_SCRATCH_FILES, Sandboxed
from workers.hosting.sources import open_stored
from workers.hosting.staging import Staging
from workers.seats.base import GameFault, PlatformFault
from workers.seats.child import Child
from workers.seats.process import ProcessSeat

BOT_SCRATCH_MB = {"/tmp": 64, "/dev/shm": 16}
DATA_FOLDER = "/data"
# Room to write a full folder anew, with each file rounded up to pages.
DATA_SCRATCH_MB = 16
BUILD_MEMORY_MB = 2048
BUILD_FOLDER_MB = 512
BUILD_TMP_MB = 256
_MAX_BUILT_DEPTH = 128

# All that a trusted bot gets of the worker's environment, which holds its token.
_PASSED_ON = ("PATH", "HOME", "LANG", "TMPDIR", "JAVA_HOME", "RUSTUP_HOME", "CARGO_HOME")


class Host:
    """Several processes may share one cache folder."""

    def __init__(
        self,
        cache: Path,
        *,
        sandboxed: bool,
        packages: Sequence[str] = (),
        cache_bytes: int = MAX_CACHE_BYTES,
    ) -> None:
        self._cache = Cache(cache.resolve() / "hosted", cache_bytes)
        self._sandboxed = sandboxed
        self._builds = Builds(self._cache, self._compile)
        self._staging = Staging(self._cache, packages)
        self._proven: set[str] = set()

    def build(self, sha256: str, fetch: Callable[[Path], None]) -> Program:
        """`fetch` writes the canonical zip to a path, and is called only on a cache miss."""
        key = f"{'sandboxed' if self._sandboxed else 'bare'}-{sha256}"
        with _our_fault():
            return self._builds.find(key) or self._fetch_and_build(key, sha256, fetch)

    def seat(
        self, program: Program, game_id: str | None = None, loan: Loan | None = None
    ) -> ProcessSeat:
        """A Python bot can import our own games and this one; if none is named, any."""
        seat = ProcessSeat(
            lambda limits: self._launch(program, limits, game_id, loan),
            program.params,
            hosted=True,
            buffers=may_buffer(program),
        )
        if loan:
            seat.data = Data(DATA_FOLDER if self._sandboxed else str(loan.path), loan.kept)
        return seat

    def _fetch_and_build(self, key: str, sha256: str, fetch: Callable[[Path], None]) -> Program:
        with TemporaryDirectory() as scratch:
            upload = Path(scratch, "bot.zip")
            fetch(upload)
            if file_sha256(upload) != sha256:
                raise PlatformFault("The bot's files were damaged on their way to the worker.")
            try:
                with open_stored(upload) as files:
                    recipe = stored_recipe(upload, files)
                    _require(recipe.language)
                    if recipe.builder in BUILD_TOOLS and not build_tool(recipe.builder):
                        raise PlatformFault(f"This worker lacks {recipe.builder}.")
                    return self._builds.add(key, files, recipe)
            except BadBot as error:
                raise BuildFailed(str(error)) from None

    def _launch(
        self, program: Program, limits: Limits, game_id: str | None, loan: Loan | None
    ) -> Child:
        language = _require(LANGUAGES.get(program.language or ""))
        if not self._cache.find(program.folder.parents[1].name):
            raise PlatformFault("The bot's build has left the worker's cache.")
        if not self._sandboxed:
            environment = _bare_environment() | language.environment(limits.memory_mb)
            return run_bare(program.command, program.folder, environment)
        with _our_fault():
            folders = {BOT_FOLDER: program.folder}
            cell = self._cell(language, limits.memory_mb, BOT_SCRATCH_MB, folders)
            cell = self._with_games(language, cell, game_id)
        return _with_data(cell, program.command, loan) if loan else Sandboxed(cell, program.command)

    def _compile(self, command: Command, folder: Path, language: Language | None) -> None:
        if not self._sandboxed:
            return compile_bare(command, folder, _bare_environment())
        open_to_all(folder)
        scratch = {BOT_FOLDER: BUILD_FOLDER_MB, "/tmp": BUILD_TMP_MB}
        cell = self._cell(_require(language), BUILD_MEMORY_MB, scratch, {"/source": folder})
        cell = self._with_games(_require(language), cell, None)
        if command[0] in BUILD_TOOLS and (tool := build_tool(command[0])):
            cell = cell._replace(folders=toolchain_folders(tool) | dict(cell.folders))
            command = (str(tool), *command[1:])
        child = Sandboxed(cell, ["sh", "-c", 'cp -R /source/. . && exec "$@"', "build", *command])
        built = child.hold(BOT_FOLDER)
        try:
            finish_build(child)
            rmtree(folder)
            _copy_out(Path(f"/proc/self/fd/{built}"), folder)
        finally:
            os.close(built)
        return None

    def _cell(
        self, language: Language, memory_mb: int, scratch: dict[str, int], folders: dict[str, Path]
    ) -> Cell:
        assert language.executable
        folders = toolchain_folders(language.executable) | folders
        path = f"{language.executable.parent}:{SYSTEM_PATH}"
        environment = {"PATH": path, **ONE_THREAD, **language.environment(memory_mb)}
        if language.id == "python":
            folders["/python/sdk"], folders["/python/packages"] = self._staging.folders()
            folders["/python/bin"] = self._python_links(language.executable)
            environment |= PYTHON_SETTINGS
            environment["PYTHONPATH"] = "/python/sdk:/python/packages"
            environment["PATH"] = f"/python/bin:{path}"
        cell = Cell(memory_mb, scratch, folders, environment, private=[self._cache.root.parent])
        if language.id not in self._proven:
            _prove(language, cell)
            self._proven.add(language.id)
        return cell

    def _with_games(self, language: Language, cell: Cell, game_id: str | None) -> Cell:
        if language.id != "python":
            return cell
        cell = cell._replace(environment={**cell.environment, **registry.environment()})
        if game_id:
            return self._with_game(cell, game_id)
        for each in registry.game_ids():
            # Its own matches will say what is wrong.
            with suppress(GameFault):
                cell = self._with_game(cell, each)
        return cell

    def _with_game(self, cell: Cell, game_id: str) -> Cell:
        if not (folder := self._staging.game_folder(game_id)):
            return cell
        place = f"/python/games/{game_id}"
        path = f"{cell.environment['PYTHONPATH']}:{place}"
        cell = cell._replace(
            folders={**cell.folders, place: folder},
            environment={**cell.environment, "PYTHONPATH": path},
        )
        if place not in self._proven:
            _prove_game(game_id, cell)
            self._proven.add(place)
        return cell

    def _python_links(self, interpreter: Path) -> Path:
        """A folder in which each name for Python means the one that the packages suit."""

        def link(folder: Path) -> None:
            for name in LANGUAGES["python"].tools:
                (folder / name).symlink_to(interpreter)

        key = f"links{str(interpreter).replace('/', '-')[-200:]}"
        return self._cache.find(key) or self._cache.add(key, link)


def _with_data(cell: Cell, command: Command, loan: Loan) -> Sandboxed:
    """The bot writes to a copy in memory, so that it cannot fill the worker's disk."""
    cell = cell._replace(
        scratch={**cell.scratch, DATA_FOLDER: DATA_SCRATCH_MB},
        folders={**cell.folders, "/lent": loan.path},
    )
    copy = f'cp -R /lent/. {DATA_FOLDER} && exec "$@"'
    child = Sandboxed(cell, ["sh", "-c", copy, "bot", *command])
    loan.held = child.hold(DATA_FOLDER)
    return child


@contextmanager
def _our_fault() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PlatformFault(f"The worker could not prepare a bot: {error}") from error


def _require(language: Language | None) -> Language:
    if language is None or language.version is None:
        raise PlatformFault(f"This worker lacks {language.title if language else 'the language'}.")
    return language


def _prove(language: Language, cell: Cell) -> None:
    """A toolchain that does not work within the sandbox must not pass for a broken bot."""
    roomy = cell._replace(memory_mb=BUILD_MEMORY_MB)
    try:
        finish_build(Sandboxed(roomy, [str(language.executable), "--version"]))
    except BuildFailed as failure:
        raise PlatformFault(
            f"This worker's {language.title} does not run in the sandbox: {failure.log or failure}"
        ) from None


def _prove_game(game_id: str, cell: Cell) -> None:
    """Nor must a game that needs a file, or a package, which the sandbox lacks."""
    script = "import sys, engines; sys.exit(engines.registry.why_missing(sys.argv[1]) or 0)"
    roomy = cell._replace(memory_mb=BUILD_MEMORY_MB)
    try:
        # With -P, nothing comes from the bot's folder.
        finish_build(Sandboxed(roomy, ["python3", "-P", "-c", script, game_id]))
    except BuildFailed as failure:
        raise GameFault(
            f"The game {game_id} does not load in the sandbox, which has only its package and "
            f"the dependencies that it declares. {failure.log or failure}"
        ) from None


def _bare_environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _PASSED_ON if name in os.environ}


def _copy_out(built: Path, target: Path) -> None:
    """Copy what a finished build left. Links stay links, so they never lead to our files."""
    size = count = 0
    pending = [Path()]
    while pending:
        name = pending.pop()
        source = built / name
        if len(name.parts) > _MAX_BUILT_DEPTH or len(os.fsencode(name)) > 1024:
            raise BuildFailed("The build left a path that is too long.")
        status = source.lstat() if name.parts else source.stat()
        # A sparse file takes no room until it is copied.
        size, count = size + status.st_size, count + 1
        if size > BUILD_FOLDER_MB * MB or count > MAX_SCRATCH_FILES:
            raise BuildFailed(
                f"The build left more than {BUILD_FOLDER_MB} MB or {MAX_SCRATCH_FILES:,} files."
            )
        if stat.S_ISLNK(status.st_mode):
            (target / name).symlink_to(source.readlink())
        elif not os.access(source, os.R_OK | (os.X_OK if source.is_dir() else 0)):
            raise BuildFailed("The build left a file that cannot be read.")
        elif stat.S_ISDIR(status.st_mode):
            (target / name).mkdir()
            pending += [name / child.name for child in source.iterdir()]
        elif stat.S_ISREG(status.st_mode):
            copyfile(source, target / name)
