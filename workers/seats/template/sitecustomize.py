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


def _thaw_if_needed() -> None:
    """What is frozen can keep the script's objects alive, so that an open file is never flushed."""
    if any(hasattr(type(each), "__del__") for each in gc.get_objects()):
        gc.unfreeze()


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
    atexit.register(_thaw_if_needed)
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
except BaseException:
    # Or Python would report it, and go on to run the script.
    os._exit(1)
