"""A Redis-protocol server in pure Python, so that one machine needs nothing installed.

It keeps nothing, and need not: the scheduler releases again whatever a broker loses.
"""

import itertools
import socket
import sys
from pathlib import Path
from typing import Any

from fakeredis import TcpFakeServer
from fakeredis._clients import _tcp_server

from ladder.runtime.supervisor import die_with_supervisor

# How often it looks for a reply that no command waits for, or for a call to shut down. We use
# neither: a blocking pop is answered as soon as there is a task.
LOOK_SECONDS = 5.0


class Broker(TcpFakeServer):
    # A socket in a private folder is what keeps the machine's other users out.
    address_family = socket.AF_UNIX
    # Past the default of 5, a Unix socket fails a client at once instead of making it wait.
    request_queue_size = 128
    _client_ids = itertools.count()

    def get_request(self) -> tuple[socket.socket, Any]:
        # The base class tells clients apart by address, and Unix clients have none.
        return self.socket.accept()[0], ("unix", next(self._client_ids))


def serve(path: Any) -> None:
    Path(path).unlink(missing_ok=True)
    broker = Broker(path)
    broker.daemon_threads = True
    _tcp_server._POLL_INTERVAL = LOOK_SECONDS
    broker.serve_forever(LOOK_SECONDS)


if __name__ == "__main__":
    die_with_supervisor()
    serve(sys.argv[1])
