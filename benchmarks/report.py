"""Time to write, open and filter a report of many made-up sites, and of a tenth as many.

python -m benchmarks.report [--sites 10000]      (needs Chromium on the PATH)
"""

import argparse
import random
import shutil
import string
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from extraction.meaning.site_vector import load_centroids
from extraction.meaning.topic_names import TOPICS
from extraction.meaning.vectors import DIMENSIONS, pack_vector
from extraction.results import Evidence, Phrase, Summary, Topic
from sitegist.report import write_report
from storage import Store
from storage.packing import pack_paragraphs
from storage.records import OK, CrawlResult, Listing

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
TYPED = "schools k49"
TYPE_AND_LAY_OUT = """text => {
  const field = document.querySelector("[name=q]"), start = performance.now();
  field.value = text;
  field.dispatchEvent(new Event("input", {bubbles: true}));
  document.body.offsetHeight;
  return performance.now() - start;
}"""
DRAW_MAP = """() => {
  const start = performance.now();
  document.querySelector("[value=map]").click();
  document.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1);
  return performance.now() - start;
}"""


def fill(store: Store, count: int) -> None:
    """Sites of 10 pages and four lists of 25 phrases, in 500 trades that each have words of their own."""
    chance, noise = random.Random(0), np.random.default_rng(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(4, 9))) for _ in range(20_000)]
    run = store.runs.begin("benchmark").id
    hosts = [f"site{number}.example.org" for number in range(count)]
    store.runs.add(
        run, [Listing(n, host, host, host, category=f"T{n % 20}/K{n % 500}") for n, host in enumerate(hosts)]
    )
    for waiting in store.runs.waiting(run, limit=count):
        trade = words[waiting.position % 500 * 40 :][:40]
        urls = tuple(f"https://{waiting.key}/{page}" for page in range(10))
        prose = [" ".join(chance.choices(trade, k=30)) for _ in range(5)]
        why = Evidence(urls[:3], prose[0], {"tfidf": 1, "kea": 2, "cvalue": 3}, span=(0, 9))
        gist = [Phrase(" ".join(chance.sample(trade, 2)), 1 / rank, 3, why) for rank in range(1, 26)]
        plain = [Phrase(item.phrase, item.score, 3) for item in gist]
        kinds = ["narrative"] * 5 + ["boilerplate"] * 20
        lists = {"gist": gist, "tfidf": plain, "kea": plain, "cvalue": plain}
        topic = waiting.position % 500 % len(TOPICS)
        summary = Summary(language="en", lists=lists, sentences=prose[:3], name=gist[0].phrase, description=prose[3])
        summary.topics, summary.town, summary.country = [Topic(TOPICS[topic], 0.9)], trade[0], "GB"
        summary.vector = pack_vector(load_centroids()[topic] + noise.normal(0, 0.05, DIMENSIONS).astype(np.float32))
        result = CrawlResult(
            OK,
            summary=summary,
            paragraphs=pack_paragraphs((url, prose + trade[:20], kinds) for url in urls),
        )
        store.crawls.finish(run, waiting.site, result)


def browse(index: Path) -> tuple[float, float, float]:
    """Seconds until the directory is ready, and the milliseconds of its slowest keystroke and of drawing its map."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        start = time.perf_counter()
        page.goto(index.as_uri())
        opening = time.perf_counter() - start
        page.wait_for_timeout(1000)  # as long as a reader takes to start typing
        keystroke = max(page.evaluate(TYPE_AND_LAY_OUT, TYPED[:length]) for length in range(1, len(TYPED) + 1))
        page.evaluate(TYPE_AND_LAY_OUT, "")
        return opening, keystroke, page.evaluate(DRAW_MAP)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=10_000)
    most = parser.parse_args().sites
    print(f"{'sites':>7}{'write, CPU s':>14}{'on disk, MB':>13}{'open, s':>9}{'keystroke, ms':>15}{'map, ms':>9}")
    for count in (most // 10, most):
        with tempfile.TemporaryDirectory() as folder, Store.open(Path(folder, "sites.db")) as store:
            fill(store, count)
            out = Path(folder, "report")
            start = time.process_time()
            write_report(store, out)
            writing = time.process_time() - start
            size = sum(path.stat().st_size for path in out.rglob("*")) / 1e6
            opening, keystroke, drawing = browse(out / "index.html")
            print(
                f"{count:>7,}{writing:>14.1f}{size:>13.0f}{opening:>9.2f}{keystroke:>15.0f}{drawing:>9.0f}", flush=True
            )


if __name__ == "__main__":
    main()
