"""A local HTTP server that stands in for an outside service, and records what it is sent."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Asked:
    path: str
    query: dict
    headers: dict  # with names in lower case
    time: float


@dataclass
class Answer:
    body: object = b""  # bytes, text, or anything else as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)


class MockServer:
    """`with MockServer(answer) as server`, where `answer(asked)` gives an Answer or a body.

    Answers in `server.script` are used up first, which is how a test injects a fault.
    """

    def __init__(self, answer=lambda asked: Answer(status=404)):
        self.asked = []
        self.script = []
        mock = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                headers = {name.lower(): value for name, value in self.headers.items()}
                asked = Asked(
                    unquote(url.path), dict(parse_qsl(url.query)), headers, time.monotonic()
                )
                mock.asked.append(asked)
                reply = mock.script.pop(0) if mock.script else answer(asked)
                reply = reply if isinstance(reply, Answer) else Answer(reply)
                body = reply.body if isinstance(reply.body, bytes | str) else json.dumps(reply.body)
                body = body.encode() if isinstance(body, str) else body
                self.send_response(reply.status)
                for name, value in {"Content-Length": len(body), **reply.headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # a client may hang up on purpose
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
