"""Serve a built site on loopback, as a plain host would: `python -m pocket.serve FOLDER`."""

import sys
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

# A browser keeps a journal under its site's address, so this must not change.
PORT = 7436


class Handler(SimpleHTTPRequestHandler):
    # Not left to the system, whose table may call a script plain text.
    extensions_map = {".js": "text/javascript", ".css": "text/css"}  # noqa: RUF012

    def log_message(self, *_: object) -> None:
        pass


if __name__ == "__main__":
    try:
        server = ThreadingHTTPServer(("127.0.0.1", PORT), partial(Handler, directory=sys.argv[1]))
    except OSError as error:
        sys.exit(f"Port {PORT} cannot be used ({error.strerror}). Stop the other `make pocket`.")
    print(f"Open http://127.0.0.1:{PORT}/ in a browser. Ctrl-C stops this; the game goes on.")
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()
