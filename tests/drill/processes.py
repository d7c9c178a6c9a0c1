import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.servers import find_program

CHECKOUT = Path(__file__).parents[2]
# What a process keeps of our environment, so that no setting of ours points it elsewhere.
INHERITED = ("PATH", "HOME", "LANG", "TMPDIR", "LD_LIBRARY_PATH")


def environment(**settings):
    inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
    return inherited | {"PYTHONPATH": str(CHECKOUT)} | settings


def ask(module, settings):
    """Run a module with a site's settings, and return the JSON that it prints."""
    command = [sys.executable, "-m", module]
    done = subprocess.run(command, env=settings, cwd=CHECKOUT, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


class Role:
    """A Python module in a process of its own, which can be killed and started again."""

    def __init__(self, name, folder, arguments, settings):
        self.name, self.log = name, folder / f"{name}.log"
        # Even if the drill is itself killed, it leaves no role behind.
        self._command = ["setpriv", "--pdeathsig=KILL", sys.executable, "-m", *arguments]
        self.settings = settings
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.kill()

    def start(self):
        find_program("setpriv")
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self._command,
                env=self.settings,
                cwd=CHECKOUT,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    @property
    def running(self):
        return self.process.poll() is None

    def family(self):
        """It and all that it started, parents before their children."""
        if not self.running:
            return []
        head = psutil.Process(self.process.pid)
        return [head, *head.children(recursive=True)]

    def kill(self):
        """As when its machine loses power: no part lives to see another die."""
        family = self.family()
        send(family, signal.SIGSTOP)
        send(family, signal.SIGKILL)
        self.process.wait()


def send(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def is_ours(process):
    """Whether it is a process of the service, and not a hosted bot or its sandbox."""
    try:
        return process.cmdline()[:1] == [sys.executable]
    except psutil.Error:
        return False
