"""Chat Completions servers on loopback."""

import contextlib
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, handler: type["Handler"]) -> None:
        super().__init__(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.request_sizes: list[int] = []


class Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    # Or each reply waits 40 ms for an acknowledgement of its headers.
    disable_nagle_algorithm = True

    def log_message(self, format: str, *args: object) -> None:
        """Stays quiet."""

    def receive(self) -> bytes:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.request_sizes.append(len(body))
        return body

    def begin_reply(self, header: str, value: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header(header, value)
        self.end_headers()


class Endless(Handler):
    """Talks until the client hangs up."""

    def do_POST(self) -> None:
        self.receive()
        self.begin_reply("Connection", "close")
        with contextlib.suppress(ConnectionError):
            self.wfile.write(b'{"choices": [{"message": {"content": "')
            while True:
                self.wfile.write(b"and " * 16_384)


@contextlib.contextmanager
def serving(handler: type[Handler]) -> Iterator[Server]:
    with Server(handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
