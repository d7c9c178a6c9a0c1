"""One address in front of several servers, as a deployment's proxy is."""

import random
import select
import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer


class Balancer(ThreadingTCPServer):
    """Gives each connection to any of the loopback ports that takes it."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, ports):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.ports = ports
        self.address = f"127.0.0.1:{self.server_address[1]}"
        # Where the newest connection went.
        self.latest = None
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _Relay(BaseRequestHandler):
    def handle(self):
        for port in random.sample(self.server.ports, len(self.server.ports)):
            with suppress(ConnectionRefusedError), socket.socket() as backend:
                backend.connect(("127.0.0.1", port))
                self.server.latest = port
                return _copy_both_ways(self.request, backend)
        return None


def _copy_both_ways(one, other):
    opposite = {one: other, other: one}
    with suppress(OSError):
        for end in opposite:
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while True:
            for end in select.select(opposite, [], [])[0]:
                if not (data := end.recv(65536)):
                    return
                opposite[end].sendall(data)
