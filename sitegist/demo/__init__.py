"""`sitegist demo`: serving the small website in `site/` on loopback, and crawling it as `sitegist run` would."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from tempfile import TemporaryDirectory

import jinja2

from crawler.options import Options
from crawler.run.job import Job
from storage import Store
from storage.records import Filter, Row

SITE_ID = "tollowmere"
LIST_NAME = "sitegist-demo.csv"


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


def crawl_demo(db: str) -> Row:
    """Serve the site, crawl it into `db` in place of any earlier demo, and return its row."""
    with serve_site() as address, TemporaryDirectory() as folder:
        listed = Path(folder, LIST_NAME)
        listed.write_text(f"id,url,category\n{SITE_ID},{address},Demo\n", encoding="utf-8")
        # The site is our own, and links only to itself.
        with Job([listed], Options(delay=0, allow_private=True), db) as job:
            from crawler.launch import crawl  # Scrapy loads while the job's helpers do

            _remove_earlier_demo(db)
            crawl(job, warn=print)
            if not job.counts.finished:
                raise KeyboardInterrupt
            return next(job.rows())


def _remove_earlier_demo(db: str) -> None:
    """Each demo has another port, and so would be another site."""
    with Store.open(db) as store:
        for row in list(store.rows.all(Filter(list=LIST_NAME))):
            if row.id == SITE_ID and row.site:
                store.sites.remove(row.site)
