"""The ways to crawl a list of loopback sites, each timed from the start of its process to its stored results."""

import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.measuring import CommandFailed, Cost, measure
from training.serving import FULL_PACE, SITEGIST

_SUMMARIZE = """import sys, sitegist
for row in sitegist.summarize_all(sys.argv[1], max_pages=int(sys.argv[2]), allow_private=True, delay=0, per_host=8):
    print('{"pages": %d}' % row.pages)"""


class Run(NamedTuple):
    cost: Cost
    pages: int

    @classmethod
    def of(cls, cost: Cost) -> "Run":
        """From a command that printed a JSON object for each site."""
        return cls(cost, sum(json.loads(line)["pages"] for line in cost.output.split("\n") if line))

    @property
    def wall_ms(self) -> float:
        return 1000 * self.cost.seconds / self.pages

    @property
    def cpu_ms(self) -> float:
        return 1000 * self.cost.cpu_seconds / self.pages


Contender = Callable[[Path, int], Run]  # takes an `id,url` list and the pages for each site


def command_line(listing: Path, max_pages: int, db: Path | None = None, pace: Sequence[str] = FULL_PACE) -> Run:
    with TemporaryDirectory() as folder:
        options = ["--max-pages", max_pages, "--db", db or Path(folder, "sites.db"), "--format", "jsonl"]
        return Run.of(measure([SITEGIST, "run", listing, *pace, *options]))


def scrapy_crawl(listing: Path, max_pages: int) -> Run:
    pace = ("allow_private=1", "delay=0", "per_host=8")
    return Run.of(scrapy_command(f"list={listing}", f"max_pages={max_pages}", *pace))


def scrapy_command(*arguments: str) -> Cost:
    with TemporaryDirectory() as folder:
        given = [f"-a{each}" for each in (*arguments, f"db={folder}/sites.db")]
        command = [Path(SITEGIST).with_name("scrapy"), "crawl", "site", *given, "-o", "-:jsonl"]
        return measure(command, {"SCRAPY_SETTINGS_MODULE": "crawler.settings"})


def from_python(listing: Path, max_pages: int) -> Run:
    return Run.of(measure([sys.executable, "-c", _SUMMARIZE, listing, max_pages]))


def peer(shared: Path, text: str = "none", phrases: str = "none") -> Contender:
    def crawl(listing: Path, max_pages: int) -> Run:
        options = ["--text", text, "--phrases", phrases, "--max-pages", max_pages]
        return Run.of(measure([sys.executable, shared / "tools/peer_pipeline.py", listing, "/dev/stdout", *options]))

    return crawl


def leave_out_crashes(crawl: Contender, listing: Path, max_pages: int, crash: CommandFailed) -> tuple[Path, int]:
    """The list without the sites on which a peer crashes, and their number. `crash` is that of its run on the list.

    A peer prints its sites in order, so it has crashed on the first that is missing. Those after it are tried again.
    """
    header, *waiting = listing.read_text().splitlines(keepends=True)
    shorter, kept, crashes = listing.with_stem("shorter"), [header], 0
    while True:
        done = crash.cost.output.count("\n")
        if done >= len(waiting):
            raise crash  # no site is to blame
        kept, waiting, crashes = kept + waiting[:done], waiting[done + 1 :], crashes + 1
        shorter.write_text("".join([header, *waiting]))
        try:
            crawl(shorter, max_pages)
        except CommandFailed as error:
            crash = error
        else:
            shorter.write_text("".join(kept + waiting))
            return shorter, crashes
