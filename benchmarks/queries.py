"""Time the commands that read the database on 10,000 made-up sites, and measure what storing real sites costs.

    python -m benchmarks.queries [--sites N] [--db PATH|URL] [--crawled DB]

`--crawled` names a SQLite database that a real crawl has filled. Its sites are stored again, to measure the
processor time and the space for each page, and the share of the search index in both.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from unittest.mock import patch

from benchmarks.measuring import measure
from benchmarks.reproduce.tables import print_table
from extraction.meaning.topics import best_topics
from extraction.meaning.vectors import embed, pack_vector
from extraction.results import Phrase, Summary
from storage.packing import digest, pack_body, pack_paragraphs
from storage.phrase_lists import as_text
from storage.records import OK, CrawlResult, Difference, EventDetails, EventKind, Fetch, Listing, Move
from storage.search import index
from storage.store import Store
from training.serving import SITEGIST

PAGES, PARAGRAPHS, VOCABULARY = 5, 3, 30_000
METHODS = ("gist", "tfidf", "kea", "cvalue")


class Prose:
    """Made-up words with Zipf's frequencies."""

    def __init__(self) -> None:
        self._random = random.Random(0)
        syllables = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aiou"]
        self.words = ["".join(self._random.choices(syllables, k=self._random.randint(2, 4))) for _ in range(VOCABULARY)]
        self._weights = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))

    def text(self, length: int) -> str:
        return " ".join(self._random.choices(self.words, cum_weights=self._weights, k=length))


def fill(store: Store, sites: int, prose: Prose) -> None:
    """Crawl every site, then a tenth of them again, which have changed."""
    for count in (sites, sites // 10):
        run = store.runs.begin("benchmark", "sites.csv").id
        store.runs.add(
            run,
            [
                Listing(n, str(n), f"https://s{n}.example/", f"s{n}.example", "sites.csv", f"Top/C{n % 50}")
                for n in range(count)
            ],
        )
        for site in store.runs.waiting(run, limit=count):
            pages = {f"{site.url}{n}": [prose.text(60) for _ in range(PARAGRAPHS)] for n in range(PAGES)}
            bodies = {url: "<p>".join(texts).encode() for url, texts in pages.items()}
            fetches = [Fetch(url, OK, digest=digest(body), html=pack_body(body)) for url, body in bodies.items()]
            phrases = [Phrase(prose.text(2), 1 / rank, 1) for rank in range(1, 26)]
            paragraphs = pack_paragraphs((url, texts, ["narrative"] * PARAGRAPHS) for url, texts in pages.items())
            store.crawls.save(run, [(site.site, fetches)])
            vector = embed([as_text(phrases)])[0]
            summary = Summary(language="en", lists=dict.fromkeys(METHODS, phrases))
            summary.vector, summary.topics = pack_vector(vector), best_topics(vector)
            came = [Move(item.phrase, None, rank) for rank, item in enumerate(phrases[:5], 1)]
            change = Difference(EventKind.CHANGED, "its text has changed", EventDetails(came=came))
            result = CrawlResult(OK, summary=summary, paragraphs=paragraphs, difference=change)
            store.crawls.finish(run, site.site, result)
        store.runs.finish(run)


def every_command(prose: Prose) -> list[str]:
    commonest, rare = prose.words[0], " ".join(prose.words[200:202])
    return [
        "--help",
        "show 7",
        "status",
        f"search {rare}",
        f"search {commonest}",
        f"search {commonest} --category Top/C7",
        f"search --exact {rare}",
        f"search --exact {commonest}",
        "search somewhere to stay",
        "similar 7",
        "topics",
        "compare 7 8",
        "category Top/C7",
        "changes",
        "changes --since 30d",
        "export",
    ]


def time_commands(db: str, commands: Sequence[str], title: str = "Commands") -> None:
    costs = [min(measure([SITEGIST, *each.split()], {"SITEGIST_DB": db}) for _ in range(3)) for each in commands]
    rows = [
        [each, f"{cost.seconds:.2f}", f"{cost.cpu_seconds:.2f}"] for each, cost in zip(commands, costs, strict=True)
    ]
    print_table(f"{title}: the whole process, best of 3", ["command", "wall s", "CPU s"], rows)


def time_views(store: Store) -> None:
    with store.database.read() as connection:
        for view in ("site_summaries", "site_phrases", "site_pages", "page_paragraphs"):
            start = time.perf_counter()
            rows = connection.exec_driver_sql(f"SELECT * FROM {view} WHERE id = '7'").all()
            print(f"{view} by id: {len(rows)} rows in {1000 * (time.perf_counter() - start):.1f} ms")


def measure_storing(crawled: str, folder: Path) -> None:
    with Store.open(crawled, create=False) as source:
        runs = []
        for name, add in (("with", index.add), ("without", lambda *_: None)):
            with patch.object(index, "add", add):
                runs.append(_store_again(source, folder / f"{name}.db"))
    (seconds, pages, html), (unindexed, _, _) = runs
    share, each, indexing = Path(crawled).stat().st_size / html, seconds / pages, (seconds - unindexed) / pages
    size, bare = ((folder / f"{name}.db").stat().st_size for name in ("with", "without"))
    print(f"{pages:,} pages, {html / 1e6:.1f} MB of HTML; the crawled database is {share:.0%} of that")
    print(f"storing: {1000 * each:.2f} ms of CPU a page, of which indexing {1000 * indexing:.2f}")
    print(f"the search index: {(size - bare) / 1e6:.1f} MB")


def _store_again(source: Store, path: Path) -> tuple[float, int, int]:
    """The processor time, pages and bytes of HTML."""
    seconds, pages, html = 0.0, 0, 0
    rows = {row.site: row for row in source.rows.all() if row.site and row.crawled_at}
    with Store.open(path) as target:
        run = target.runs.begin("benchmark").id
        target.runs.add(run, [Listing(n, row.id, row.url, str(n)) for n, row in enumerate(rows.values())])
        for old, new in zip(rows, target.runs.waiting(run, limit=len(rows)), strict=True):
            fetches = source.crawls.last_good(old)
            bodies = [source.crawls.body(old, fetch.digest) for fetch in fetches]
            lists = {method: found for (method, _), found in source.sites.lists(old).items()}
            texts = [
                (url, [text for _, text in own], [kind for kind, _ in own])
                for url, own in source.sites.paragraphs(old).items()
            ]

            start = time.process_time()
            for fetch, body in zip(fetches, bodies, strict=True):
                if body:
                    fetch.digest, fetch.html = digest(body), pack_body(body)
            for first in range(0, len(fetches), 50):
                target.crawls.save(run, [(new.site, fetches[first : first + 50])])
            target.crawls.finish(
                run, new.site, CrawlResult(OK, summary=Summary(lists=lists), paragraphs=pack_paragraphs(texts))
            )
            seconds += time.process_time() - start
            pages, html = pages + len(texts), html + sum(len(body) for body in bodies if body)
    return seconds, pages, html


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sites", type=int, default=10_000, help="0 skips the commands")
    parser.add_argument("--db", help="keep the made-up sites here; it is filled only if empty")
    parser.add_argument("--crawled", metavar="DB")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.sites:
            db, prose = arguments.db or f"{folder}/sites.db", Prose()
            with Store.open(db) as store:
                if not store.overview.status().sites:
                    fill(store, arguments.sites, prose)
                time_views(store)
            time_commands(db, every_command(prose))
        if arguments.crawled:
            measure_storing(arguments.crawled, Path(folder))


if __name__ == "__main__":
    main()
