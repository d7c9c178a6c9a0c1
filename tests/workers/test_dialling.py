"""Which of our clients go through the environment's proxy, and whom they trust."""

import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import grpc
import pytest
from grpc_health.v1 import health, health_pb2_grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse

from ladder.cli import site
from ladder.cli.errors import WrongCall
from protos.channels import open_channel
from tests.support.network import ELSEWHERE, private_certificate, refusing_proxy
from tests.support.site import DEADLINE_SECONDS
from workers import service
from workers.environment import CannotServe
from workers.seats.relay import GatewayLost, RelayStream, admits_bots

TOKEN = "not-for-proxies"


class Answer(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.tokens.append(self.headers["Authorization"])
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"{}")

    def log_message(self, *_):
        pass


@contextmanager
def web_server(certificate=None, key=None):
    with HTTPServer(("127.0.0.1", 0), Answer) as server:
        server.tokens = []
        if certificate:
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.load_cert_chain(certificate, key)
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def proxy(monkeypatch):
    with refusing_proxy() as proxy:
        for name, value in proxy.settings.items():
            monkeypatch.setenv(name, value)
        yield proxy


@pytest.fixture
def gateway_port():
    server, checks = grpc.server(ThreadPoolExecutor(1)), health.HealthServicer()
    checks.set("tabletop.v1.BotService", HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    yield port
    server.stop(0).wait()


def as_a_worker(url):
    service.Service(url, TOKEN)._post("hello/")


def as_an_author(url):
    site.Site(url, TOKEN).post("bots/")


@pytest.mark.parametrize(
    ("dial", "host"),
    [
        (as_a_worker, "127.0.0.1"),
        (as_a_worker, ELSEWHERE),
        (as_an_author, "127.0.0.1"),
        (as_an_author, "localhost"),
    ],
)
def test_plain_http_goes_straight_to_the_site(proxy, dial, host):
    with web_server() as server:
        dial(f"http://{host}:{server.server_port}")
    assert (server.tokens, proxy.heard) == ([f"Bearer {TOKEN}"], [])


def test_a_worker_asks_a_proxy_only_for_a_tunnel(proxy):
    with web_server() as server, pytest.raises(service.Unreachable, match="502"):
        as_a_worker(f"https://{ELSEWHERE}:{server.server_port}")
    (request,) = proxy.heard
    assert request.startswith(f"CONNECT {ELSEWHERE}:{server.server_port} ")
    assert TOKEN not in request


def test_an_author_and_a_bot_reach_other_machines_through_the_proxy(proxy, gateway_port):
    with web_server() as server, pytest.raises(site.Unreachable, match="502"):
        as_an_author(f"http://{ELSEWHERE}:{server.server_port}")
    with open_channel(f"{ELSEWHERE}:{gateway_port}") as channel, pytest.raises(grpc.RpcError):
        health_pb2_grpc.HealthStub(channel).Check(HealthCheckRequest(), DEADLINE_SECONDS)
    assert [request.split()[0] for request in proxy.heard[:2]] == ["POST", "CONNECT"]


def test_a_worker_goes_straight_to_any_gateway(proxy, gateway_port):
    address = f"{ELSEWHERE}:{gateway_port}"
    assert admits_bots(address, None)
    stream = RelayStream(address, TOKEN, None)
    # Only the server itself, which has no relay, would answer so.
    with pytest.raises(GatewayLost, match="UNIMPLEMENTED"):
        stream.receive(DEADLINE_SECONDS)
    stream.close()
    assert proxy.heard == []


@pytest.mark.parametrize("dial", [as_a_worker, as_an_author])
def test_a_private_authority_is_trusted_once_it_is_named(dial, tmp_path, monkeypatch):
    files = private_certificate(tmp_path)
    with web_server(**files) as server:
        url = f"https://localhost:{server.server_port}"
        with pytest.raises((service.Unreachable, site.Unreachable), match="CERTIFICATE_VERIFY"):
            dial(url)
        monkeypatch.setenv("LADDER_CA_FILE", str(files["certificate"]))
        dial(url)
    assert server.tokens == [f"Bearer {TOKEN}"]


def test_an_authority_named_for_a_gateway_leaves_the_site_trusted(tmp_path, monkeypatch):
    (tmp_path / "gateway").mkdir()
    public, private = private_certificate(tmp_path), private_certificate(tmp_path / "gateway")
    monkeypatch.setenv("SSL_CERT_FILE", str(public["certificate"]))
    monkeypatch.setenv("LADDER_CA_FILE", str(private["certificate"]))
    with web_server(**public) as server:
        as_a_worker(f"https://localhost:{server.server_port}")
    assert server.tokens == [f"Bearer {TOKEN}"]


@pytest.mark.parametrize(
    ("client", "refusal"), [(service.Service, CannotServe), (site.Site, WrongCall)]
)
@pytest.mark.parametrize(
    ("name", "value"), [("LADDER_CA_FILE", "missing.pem"), ("https_proxy", "gopher://127.0.0.1")]
)
def test_a_setting_that_cannot_be_used_is_named(proxy, monkeypatch, client, refusal, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(refusal, match=name):
        client(f"https://{ELSEWHERE}", TOKEN)
