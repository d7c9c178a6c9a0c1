"""What may stand between a client and its server: a proxy, and a private certificate."""

import socketserver
import subprocess
import threading
from contextlib import contextmanager

from tests.support.servers import find_program

# It reaches our servers on loopback, but a client takes it for some other machine.
ELSEWHERE = "0.0.0.0"


class _Refuse(socketserver.BaseRequestHandler):
    def handle(self):
        self.server.heard.append(self.request.recv(65536).decode("latin-1"))
        self.request.sendall(b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n")


@contextmanager
def refusing_proxy():
    """It forwards nothing. `settings` name it in every way, and `heard` has its requests."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Refuse) as proxy:
        url = f"http://127.0.0.1:{proxy.server_address[1]}"
        settings = {f"{kind}_proxy": url for kind in ("http", "https", "all", "grpc")}
        settings |= {"no_proxy": "", "no_grpc_proxy": ""}
        proxy.settings = settings | {name.upper(): value for name, value in settings.items()}
        proxy.heard = []
        threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()


def private_certificate(folder):
    """For localhost, and its own authority."""
    files = {"certificate": folder / "fullchain.pem", "key": folder / "privkey.pem"}
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    outputs = ["-out", files["certificate"], "-keyout", files["key"]]
    command = [find_program("openssl"), *request.split(), *names, *outputs]
    subprocess.run(command, check=True, capture_output=True)
    return files
