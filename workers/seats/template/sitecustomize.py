"""Holds a starting Python just before it opens its script, and forks it for each match.

Each fork goes on as Python does, so the script is read and run anew, as in any other process.
`workers/seats/templates.py` puts this folder on PYTHONPATH, and is the other end of the socket.
"""

import atexit
import gc
import os
import sys

SETTING = "LADDER_TEMPLATE"
STREAMS = 3
# They hold files open, or load code that may, with no `__del__` to show for it.
NATIVE_HOLDERS = ("_ctypes", "_dbm", "_gdbm", "_sqlite3")


def _step_aside() -> None:
    """Leave the path as it would have been, and run the `sitecustomize` that this one hides."""
    ours, _, theirs = os.environ.pop("PYTHONPATH").partition(os.pathsep)
    sys.path.remove(ours)
    if theirs:
        os.environ["PYTHONPATH"] = theirs
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ModuleNotFoundError:
        sys.modules[__name__] = this


class _Ending:
    """A fork's exit handler, which runs after the script's own.

    Taking Python apart copies most pages that the fork shares, which costs more than all the rest
    of its start and end. So that is left out wherever nobody could tell.
    """

    def __init__(self) -> None:
        self._is_last = not atexit._ncallbacks()
        self._first_loader = sys.modules["__main__"].__loader__

    def __call__(self) -> None:
        made = gc.get_objects()
        # This object is missing if the script has frozen it, and others along with it.
        sees_all = any(each is self for each in made)
        if not sees_all or any(map(_has_last_duties, made)):
            # What is frozen can keep the script's objects alive, and an open file unflushed.
            gc.unfreeze()
        elif self._is_last and self._ran_through():
            _leave()

    def _ran_through(self) -> bool:
        """Only then is the exit code known. Python removes `__file__`, except after `sys.exit`."""
        main = getattr(sys.modules.get("__main__"), "__dict__", {})
        began = main.get("__loader__", self._first_loader) is not self._first_loader
        return began and "__file__" not in main and not hasattr(sys, "last_value")


def _has_last_duties(thing: object) -> bool:
    """Whether it has a finaliser, or is the record of an import of native code that may."""
    if type(thing) is not type(__spec__):
        return hasattr(type(thing), "__del__")
    name, origin = vars(thing)["name"], str(vars(thing)["origin"])
    return name in NATIVE_HOLDERS or (
        origin.endswith(".so") and name not in sys.stdlib_module_names
    )


def _leave() -> None:
    try:
        for stream in filter(None, (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__)):
            stream.flush()
    except Exception:
        # Python has its own way with a stream that is closed or broken.
        return
    os._exit(0)


def _serve(descriptor: str, preamble: str) -> None:
    """Returns only in a fork."""
    loaded_anyway = set(sys.modules)
    import socket

    exec(preamble, {})
    # The script's folder will come first on its path, so a module of that name must be its own.
    # Without pathlib, which every fork would have to take apart as it ends.
    names = os.listdir(os.path.dirname(os.path.realpath(sys.argv[0])))  # noqa: PTH120, PTH208
    beside = {name.partition(".")[0] for name in names}
    if beside & (sys.modules.keys() - loaded_anyway):
        os._exit(0)
    # A collection would copy every page that the fork shares.
    gc.freeze()
    with socket.socket(fileno=int(descriptor)) as referee:
        referee.send(b"0")
        while True:
            folder, streams, *_ = socket.recv_fds(referee, 4096, STREAMS)
            if not folder:
                os._exit(0)
            if not (pid := os.fork()):
                break
            for stream in streams:
                os.close(stream)
            referee.send(b"%d" % pid)
            referee.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    os.setsid()
    os.chdir(folder)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)


try:
    _step_aside()
    _serve(*os.environ.pop(SETTING).split(maxsplit=1))
    atexit.register(_Ending())
except BaseException:
    # Or Python would report it, and go on to run the script.
    os._exit(1)
