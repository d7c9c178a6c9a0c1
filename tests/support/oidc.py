"""An OpenID Connect provider on loopback, which can also fail."""

import hashlib
import json
import secrets
import threading
import time
from base64 import urlsafe_b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

CLIENT_ID, SECRET = "ladder", "a secret that is long enough to sign with"
DISCOVERY = "/.well-known/openid-configuration"


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        # Who is logged in there, what the ID token says besides, and the error to send back.
        self.claims, self.in_token, self.error = {}, {}, ""
        # By path: "hangs", or a status and a body.
        self.trouble = {}
        self.asked, self.codes, self.stopped = [], {}, threading.Event()

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.serve(dict(parse_qsl(urlsplit(self.path).query)))

    def do_POST(self):
        self.serve(dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())))

    def serve(self, given):
        path = urlsplit(self.path).path
        self.server.asked.append(path)
        trouble = self.server.trouble.get(path)
        if trouble == "hangs":
            self.server.stopped.wait(30)
        elif trouble:
            self.answer(*trouble)
        else:
            routes = {
                DISCOVERY: self.discovery,
                "/authorize": self.authorize,
                "/token": self.token,
                "/userinfo": self.userinfo,
            }
            routes.get(path, lambda _: self.answer(404, {}))(given)

    def discovery(self, _):
        url = self.server.url
        endpoints = {"authorization": "authorize", "token": "token", "userinfo": "userinfo"}
        found = {f"{name}_endpoint": f"{url}/{path}" for name, path in endpoints.items()}
        self.answer(200, found | {"issuer": url, "jwks_uri": f"{url}/keys"})

    def authorize(self, given):
        code = secrets.token_hex()
        self.server.codes[code] = given
        result = {"error": self.server.error} if self.server.error else {"code": code}
        query = urlencode(result | {"state": given["state"]})
        self.answer(302, {}, Location=f"{given['redirect_uri']}?{query}")

    def token(self, given):
        asked = self.server.codes.pop(given["code"], {})
        digest = hashlib.sha256(given["code_verifier"].encode()).digest()
        if (
            (given["client_id"], given["client_secret"]) != (CLIENT_ID, SECRET)
            or given["redirect_uri"] != asked.get("redirect_uri")
            or urlsafe_b64encode(digest).decode().rstrip("=") != asked["code_challenge"]
        ):
            self.answer(400, {"error": "invalid_grant"})
            return
        claims = {"iss": self.server.url, "aud": CLIENT_ID, "exp": int(time.time()) + 60}
        claims |= {"sub": self.server.claims["sub"]} | self.server.in_token
        self.answer(200, {"access_token": "granted", "id_token": jwt.encode(claims, SECRET)})

    def userinfo(self, _):
        is_granted = self.headers["Authorization"] == "Bearer granted"
        self.answer(*((200, self.server.claims) if is_granted else (401, {})))

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        """Quietly."""


@contextmanager
def oidc_provider():
    provider = Provider()
    threading.Thread(target=provider.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield provider
    finally:
        provider.stop()
