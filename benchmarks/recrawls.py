"""Crawl the saved sites, then spoil or alter them and crawl again: which summaries are kept, and which replaced?

python -m benchmarks.recrawls DATA
"""

import argparse
import http.client
import json
import secrets
import shutil
import sqlite3
import subprocess
import sys
import threading
import zlib
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from functools import partial
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from lxml import html

from training.serving import FULL_PACE, SITEGIST, served_folders


class Answer(NamedTuple):
    status: int
    body: bytes = b""
    headers: tuple[tuple[str, str], ...] = (("Content-Type", "text/html"),)


class Asked(NamedTuple):
    path: str
    real: Answer
    is_home: bool
    share_read: float  # the site's pages sent so far, as a share of those that it has stored


NOTICE = (
    "Parhaillaan teemme sivuille muutoksia, jotka kestävät hetken. Kiitämme kärsivällisyydestä ja tervetuloa takaisin."
)


def notice(asked: Asked) -> Answer:
    text = (
        f"<title>Hetkinen</title><h1>Palaamme tuota pikaa</h1><p>{NOTICE} {escape(asked.path)} {secrets.token_hex(8)}"
    )
    return Answer(200, b'<meta charset="utf-8">' + text.encode())


def notice_in_template(asked: Asked, keeping: str = "self::h1 or self::nav or self::header or self::footer") -> Answer:
    """The page keeps its links' addresses and the text of some elements, and has the notice in place of the rest."""
    if asked.real.status != 200 or not asked.real.body.strip():
        return asked.real
    page = html.document_fromstring(asked.real.body)
    for element in page.xpath(f"//body//*[not(ancestor-or-self::*[{keeping}])] | //body"):
        element.text = element.tail = None
    for element in page.xpath(f"//*[{keeping}]"):
        element.tail = None
    page.append(html.fragment_fromstring(f"<p>{NOTICE}</p>"))
    return Answer(200, html.tostring(page))


def behind_home(answer: Answer, share: float = 1) -> Callable[[Asked], Answer]:
    def alter(asked: Asked) -> Answer:
        is_hit = zlib.crc32(asked.path.encode()) < share * 2**32
        return answer if is_hit and not asked.is_home and asked.real.status == 200 else asked.real

    return alter


def to_password_page(asked: Asked) -> Answer:
    return notice(asked) if asked.path == "/salasana" else Answer(302, headers=(("Location", "/salasana"),))


SPOILT: dict[str, Callable[[Asked], Answer]] = {
    "403 behind the home page": behind_home(Answer(403)),
    "429 with an hour's wait": behind_home(Answer(429, headers=(("Retry-After", "3600"),))),
    "403 after a third of the pages": lambda asked: (
        asked.real if asked.is_home or asked.share_read < 0.3 else Answer(403)
    ),
    "an unknown notice at every address": notice,
    "that notice in each page's own template": notice_in_template,
    "the same, but every link keeps its text": partial(notice_in_template, keeping="self::a or self::h1"),
    "every address redirects to it": to_password_page,
}
ALTERED: dict[str, Callable[[Asked], Answer]] = {
    "unchanged": lambda asked: asked.real,
    "a tenth of the pages gone": behind_home(Answer(404), 0.1),
    "a tenth of the pages refused": behind_home(Answer(403), 0.1),
}


class Proxy(ThreadingHTTPServer):
    """Stands between the crawl and the saved sites, and alters their answers."""

    request_queue_size = 1024

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.alter = ALTERED["unchanged"]
        self.stored_pages: dict[str, int] = {}
        self.homes: set[str] = set()
        self.sent = Counter[str]()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """The crawl hangs up on what it does not need."""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Proxy

    def log_message(self, *arguments: Any) -> None:
        pass

    def do_GET(self) -> None:
        url, proxy = urlsplit(self.path), self.server
        if not url.netloc.startswith("127."):  # a saved robots.txt may name a sitemap on the real host
            self.send_error(502)
            return
        with closing(http.client.HTTPConnection(url.netloc)) as connection:
            connection.request("GET", self.path.removeprefix(f"http://{url.netloc}"))
            reply = connection.getresponse()
            kept = tuple(pair for pair in reply.getheaders() if pair[0] in ("Content-Type", "Location"))
            answer = Answer(reply.status, reply.read(), kept)
        if not url.path.endswith((".txt", ".xml")):
            share = proxy.sent[url.netloc] / proxy.stored_pages.get(url.netloc, 1)
            proxy.sent[url.netloc] += answer.status == 200
            answer = proxy.alter(Asked(url.path, answer, url.path == "/" or self.path in proxy.homes, share))
        headers = "".join(
            f"{name}: {value}\r\n" for name, value in [*answer.headers, ("Content-Length", len(answer.body))]
        )
        self.wfile.write(f"HTTP/1.1 {answer.status} -\r\n{headers}\r\n".encode("latin-1") + answer.body)


def crawl(listing: Path, proxy: Proxy, db: Path) -> dict[str, dict[str, Any]]:
    proxy.sent.clear()
    command = [SITEGIST, "run", str(listing), *FULL_PACE, "--db", str(db), "--format", "jsonl"]
    command += ["--proxy", f"http://127.0.0.1:{proxy.server_port}"]
    printed = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, check=False).stdout
    return {row["id"]: row for row in map(json.loads, printed.splitlines())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    sites = sorted([*data.glob("sites/*.tar.xz"), *data.glob("directory/sites/*.tar.xz")])
    with served_folders(data, sites) as listing, Proxy() as proxy, TemporaryDirectory() as folder:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        run, first, db = partial(crawl, listing, proxy), Path(folder, "first.db"), Path(folder, "again.db")
        good = {name: row for name, row in run(first).items() if row["status"] == "ok"}
        proxy.stored_pages = {urlsplit(row["url"]).netloc: row["pages"] for row in good.values()}
        proxy.homes = {row["final_url"] for row in good.values()}
        print(f"{len(good)} of {len(sites)} sites are summarised.\n")
        print("| the second crawl meets | summaries changed | by a later day's | statuses |\n| --- | --- | --- | --- |")
        for name, proxy.alter in (SPOILT | ALTERED).items():
            shutil.copy(first, db)
            rows = later = run(db)
            if any(row["status"] == "shrunk" for row in rows.values()):
                with closing(sqlite3.connect(db)) as connection, connection:
                    connection.execute("UPDATE sites SET shrunk_at = datetime(shrunk_at, '-2 days')")
                later = run(db)
            now, then = ({n for n in good if each[n]["phrases"] != good[n]["phrases"]} for each in (rows, later))
            statuses = Counter(row["status"] for row in rows.values()).most_common()
            print(f"| {name} | {len(now)} | {len(then)} | {', '.join(f'{n} `{each}`' for each, n in statuses)} |")
            for site in sorted(then if name in SPOILT else (n for n in good if rows[n]["status"] != "ok")):
                print(f"    {site}: {good[site]['pages']} pages, then {later[site]['pages']}; {rows[site]['status']}")
            sys.stdout.flush()


if __name__ == "__main__":
    main()
