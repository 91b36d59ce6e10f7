"""Time each job that reads the database through the command line, Python and SQL, and what storing real sites costs.

    python -m benchmarks.queries [--sites N...] [--crawled DB]

The sites are made up. A command's time is that of its whole process; Python and SQL use a database that is open.
`--crawled` names a SQLite database that a real crawl has filled. Its sites are stored again, to measure the
processor time and the space for each page, and the share of the search index in both.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from pathlib import Path
from timeit import repeat
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.measuring import measure
from benchmarks.reproduce.tables import print_table
from extraction.meaning.topics import best_topics
from extraction.meaning.vectors import embed, pack_vector
from extraction.results import Phrase, Summary
from sitegist.queries import Library
from storage.packing import digest, pack_body, pack_paragraphs
from storage.phrase_lists import as_text
from storage.records import OK, CrawlResult, Difference, EventDetails, EventKind, Fetch, Listing, Move
from storage.search import index
from storage.store import Store
from training.serving import SITEGIST

PAGES, PARAGRAPHS, VOCABULARY = 5, 3, 30_000
METHODS = ("gist", "tfidf", "kea", "cvalue")
COUNTRIES = ("GB", "US", "DE", "FR", "ES")
TURNS = 3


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
            summary.name, summary.description = f"{prose.text(1)} {site.position}", prose.text(20)
            summary.country = COUNTRIES[site.position % len(COUNTRIES)]
            summary.vector, summary.topics = pack_vector(vector), best_topics(vector)
            came = [Move(item.phrase, None, rank) for rank, item in enumerate(phrases[:5], 1)]
            change = Difference(EventKind.CHANGED, "its text has changed", EventDetails(came=came))
            result = CrawlResult(OK, summary=summary, paragraphs=paragraphs, difference=change)
            store.crawls.finish(run, site.site, result)
        store.runs.finish(run)


class Job(NamedTuple):
    command: str
    call: Callable[[Library], object] | None = None
    sql: str = ""


def jobs(prose: Prose) -> list[Job]:
    commonest, rare = prose.words[0], " ".join(prose.words[200:202])
    return [
        Job("--help"),
        Job("show 7", lambda library: library.site("7"), "SELECT * FROM site_summaries WHERE id = '7'"),
        Job("status", Library.status, "SELECT status, count(*) FROM site_summaries GROUP BY status"),
        Job("topics", Library.topics, "SELECT topic, count(*) FROM site_topics WHERE rank = 1 GROUP BY topic"),
        Job("search somewhere to stay", lambda library: library.search("somewhere to stay")),
        Job(f"search {rare}", lambda library: library.search(rare)),
        Job(f"search {commonest}", lambda library: library.search(commonest)),
        Job(f"search --exact {commonest}", lambda library: library.search(commonest, exact=True)),
        Job("similar 7", lambda library: library.similar("7")),
        Job("category Top/C7", lambda library: library.category("Top/C7")),
        Job(
            "changes --since 30d",
            lambda library: library.changes(since="30d"),
            "SELECT * FROM site_history WHERE event IS NOT NULL",
        ),
        Job(
            "export --country GB",
            lambda library: list(library.sites(country="GB")),
            "SELECT * FROM site_summaries WHERE site_country = 'GB'",
        ),
        Job("export", lambda library: list(library.sites()), "SELECT * FROM site_summaries"),
    ]


def time_jobs(db: str, sites: int) -> None:
    with Store.open(db) as store:
        fill(store, sites, prose := Prose())
    rows = []
    with Library(db) as library:
        for job in jobs(prose):
            cost = min(measure([SITEGIST, *job.command.split()], {"SITEGIST_DB": db}) for _ in range(TURNS))
            call = _best_ms(partial(job.call, library)) if job.call else ""
            sql = _best_ms(partial(_fetch, library.store, job.sql)) if job.sql else ""
            rows.append([job.command, f"{1000 * cost.seconds:.0f}", call, sql])
    headers = ["job", "command", "Python", "SQL"]
    print_table(f"{sites:,} sites: milliseconds of wall time, best of {TURNS}", headers, rows)


def _best_ms(work: Callable[[], object]) -> str:
    return f"{1000 * min(repeat(work, setup='gc.enable()', number=1, repeat=TURNS)):.1f}"


def _fetch(store: Store, sql: str) -> None:
    with store.database.read() as connection:
        connection.exec_driver_sql(sql).all()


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
    parser.add_argument("--sites", type=int, nargs="*", default=[1000, 10_000], help="the sizes of the databases")
    parser.add_argument("--crawled", metavar="DB")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for sites in arguments.sites:
            time_jobs(f"{folder}/{sites}.db", sites)
        if arguments.crawled:
            measure_storing(arguments.crawled, Path(folder))


if __name__ == "__main__":
    main()
