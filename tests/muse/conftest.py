import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from companion.muse.models.backends import SHARED_MODEL
from tests.support import Player


class Handler(BaseHTTPRequestHandler):
    """Records each request, and answers with the next of its server's replies; the last repeats.

    A reply is a model's text, a status with a body, or a function of this handler.
    """

    def do_GET(self):
        self.send(200, json.dumps({"data": [{"id": name} for name in self.server.models]}))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        self.server.keys.append(self.headers["Authorization"])
        replies = self.server.replies
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        if callable(reply):
            reply(self)
        elif isinstance(reply, tuple):
            self.send(*reply)
        else:
            text = json.dumps(reply) if isinstance(reply, dict) else reply
            self.send(200, json.dumps({"choices": [{"message": {"content": text}}]}))

    def send(self, status, body, headers=()):
        self.send_response(status)
        for header in (("Content-Length", len(body.encode())), *headers):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    servers = []

    def start(handler):
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def mock(serve, monkeypatch):
    """A scripted OpenAI-compatible server on loopback, named in the settings."""
    server = serve(Handler)
    server.requests, server.keys, server.models = [], [], ["scripted"]
    server.replies = [{"question": "Who gave you the lantern?"}]
    server.last = lambda: server.requests[-1]["messages"][-1]["content"]
    monkeypatch.setenv("GRIMOIRE_MUSE_URL", f"{server.url}/v1")
    return server


@pytest.fixture
def player():
    return Player.begin()


@pytest.fixture(autouse=True)
def no_model_left_running():
    yield
    SHARED_MODEL._unload()
