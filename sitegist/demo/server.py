"""Serves the demo site on loopback for as long as it is needed."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

import jinja2


def site_files() -> dict[str, bytes]:
    """The demo site by path. Templates whose names start with an underscore are parts of the others."""
    templates = jinja2.Environment(loader=jinja2.PackageLoader("sitegist.demo", "site"), autoescape=True)
    names = templates.list_templates(filter_func=lambda name: not name.startswith(("_", ".")))
    return {f"/{name}".removesuffix("index.html"): templates.get_template(name).render().encode() for name in names}


@contextmanager
def serve_site() -> Iterator[str]:
    """Serve the site on a free port, and give its address."""
    files = site_files()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path not in files:
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            kind = "plain" if self.path.endswith(".txt") else "html"
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", f"text/{kind}; charset=utf-8")
            self.send_header("Content-Length", str(len(files[self.path])))
            self.end_headers()
            self.wfile.write(files[self.path])

        def log_message(self, format: str, *args: object) -> None:
            """Stay quiet."""

    # `HTTPServer` would look up its own name in DNS, which can take half a minute with no network.
    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}/"
        finally:
            server.shutdown()
