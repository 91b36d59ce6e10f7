"""Whole crawls: of the saved sites, of a small site, of a very large one, and of many slow ones."""

import os
import re
import tarfile
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.measuring import CommandFailed, Cost
from benchmarks.reproduce.tables import print_table
from benchmarks.speed.contenders import Contender, Run, command_line, from_python, leave_out_crashes, peer, scrapy_crawl
from storage.packing import decompress
from storage.store import Store
from training.serving import served_folders, served_sites

BARE = "Scrapy only following links"
OURS = {"run": "sitegist run", "crawl": "scrapy crawl"}
PEERS = {  # each has a name, a text extractor and a key-phrase library
    "links": (BARE, "none", "none"),
    "resiliparse": ("Scrapy + resiliparse + yake-rust", "resiliparse", "yake-rust"),
    "trafilatura": ("Scrapy + trafilatura + YAKE", "trafilatura", "yake"),
}
JOB_PAGES = 2000
SMALL_SITE, TURNS = "savannah-woodturners", 15
LARGE_SITE, EDITIONS = "postgresql-docs", 9
COPIES, LATENCY_MS, PAGES_OF_EACH = 14, 100, 25

_COSTS = ["pages", "wall ms a page", "CPU ms a page", "peak MB"]


def whole_job(shared: Path, folders: Sequence[str], chosen: Collection[str]) -> None:
    """Total CPU time on the sites of each folder. `chosen` has keys of `OURS` and `PEERS`."""
    for folder in folders:
        with served_folders(shared, sorted((shared / folder).glob("*.tar.xz"))) as listing:
            db = listing.with_name("sites.db")
            ours = _our_runs(listing, chosen, db)
            rows = [[name, *_cpu_times(run.cost, ours.values()), *_costs(run)] for name, run in ours.items()]
            for name, text, phrases in (each for key, each in PEERS.items() if key in chosen):
                crawl, beside, note = peer(shared, text, phrases), ours, ""
                try:
                    run = crawl(listing, JOB_PAGES)
                except CommandFailed as crash:  # yake-rust panics on some texts
                    shorter, crashes = leave_out_crashes(crawl, listing, JOB_PAGES, crash)
                    run, beside = crawl(shorter, JOB_PAGES), _our_runs(shorter, chosen)
                    note = f" (it crashes on {crashes} of the sites, so both sides are timed on the others)"
                rows.append([name + note, *_cpu_times(run.cost, beside.values()), *_costs(run)])
            headers = ["", "total CPU s", *(f"as a multiple of {name}'s" for name in ours), *_COSTS]
            print_table(f"The whole job on {folder}", headers, rows)
            if db.exists():
                size, html = db.stat().st_size, _html_bytes(db)
                row = [f"{html / 1e6:.1f}", f"{size / 1e6:.1f}", f"{size / html:.0%}"]
                print_table("Its database", ["MB of HTML fetched", "MB of database", "share"], [row])


def small_site(shared: Path) -> None:
    contenders: dict[str, Contender] = {
        BARE: peer(shared),
        "sitegist run": command_line,
        "scrapy crawl": scrapy_crawl,
        "sitegist.summarize_all": from_python,
    }
    with served_sites(shared, [SMALL_SITE]) as listing:
        turns = [[crawl(listing, 10).cost for crawl in contenders.values()] for _ in range(TURNS)]
    rows = []
    for name, costs in zip(contenders, zip(*turns, strict=True), strict=True):
        wall, cpu = median(cost.seconds for cost in costs), median(cost.cpu_seconds for cost in costs)
        rows.append([name, f"{wall:.2f}", f"{cpu:.2f}", f"{wall / median(turn[0].seconds for turn in turns):.2f}"])
    print_table(f"A 10-page site, median of {TURNS}", ["", "wall s", "CPU s", "time as a multiple of Scrapy's"], rows)


def large_site(shared: Path) -> None:
    with TemporaryDirectory() as folder:
        write_editions(shared / "sites" / f"{LARGE_SITE}.tar.xz", Path(folder))
        with served_folders(shared, [Path(folder)]) as listing:
            runs = [command_line(listing, pages) for pages in (1000, 10_000)]
    rows = [[*_costs(run), f"{run.wall_ms / runs[0].wall_ms:.2f}"] for run in runs]
    print_table("One large site", [*_COSTS, "time a page as a multiple of the first"], rows)


def many_sites(shared: Path) -> None:
    """The mean includes the end, where the last few sites can go no faster than their pace."""
    with served_sites(shared, options=["--copies", str(COPIES), "--latency", str(LATENCY_MS)]) as listing:
        run = command_line(listing, PAGES_OF_EACH, pace=["--allow-private"])
    busy = run.cost.usual_cores, run.cost.cpu_seconds / run.cost.seconds
    print_table(
        f"Many sites at {LATENCY_MS} ms of latency and the default pace, up to {PAGES_OF_EACH} pages of each",
        ["sites", *_COSTS, f"cores busy of {len(os.sched_getaffinity(0))}: median", "mean"],
        [[run.cost.output.count("\n"), *_costs(run), *(f"{cores:.2f}" for cores in busy)]],
    )


def write_editions(archive: Path, folder: Path) -> None:
    """Write one site that holds several editions of a saved one. No two editions share a title or a paragraph."""
    with tarfile.open(archive) as saved:
        files = {member.name: file.read() for member in saved if (file := saved.extractfile(member))}
    for edition in range(EDITIONS):
        mark = partial(re.compile(rb"<(?:p|title)(?:\s[^>]*)?>").sub, rb"\g<0>%d " % edition)
        for name, body in files.items():
            path = folder / f"edition-{edition}" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(mark(body.replace(b'href="/', b'href="/edition-%d/' % edition)))
    links = "".join(f'<li><a href="edition-{edition}/">Edition {edition}</a>' for edition in range(EDITIONS))
    (folder / "index.html").write_text(f"<title>The manuals</title><h1>The manuals</h1><ul>{links}</ul>")


def _our_runs(listing: Path, chosen: Collection[str], db: Path | None = None) -> dict[str, Run]:
    crawls: dict[str, Contender] = {"run": partial(command_line, db=db), "crawl": scrapy_crawl}
    return {OURS[key]: crawl(listing, JOB_PAGES) for key, crawl in crawls.items() if key in chosen}


def _cpu_times(cost: Cost, ours: Iterable[Run]) -> list[str]:
    return [f"{cost.cpu_seconds:.1f}", *(f"{cost.cpu_seconds / own.cost.cpu_seconds:.2f}x" for own in ours)]


def _costs(run: Run) -> list[str]:
    return [f"{run.pages:,}", f"{run.wall_ms:.2f}", f"{run.cpu_ms:.2f}", f"{run.cost.peak_megabytes:.0f}"]


def _html_bytes(db: Path) -> int:
    with Store.open(db, create=False) as store:
        fetches = (fetch for row in store.rows.all() if row.site for fetch in store.crawls.pages(row.site, html=True))
        return sum(len(decompress(fetch.html)) for fetch in fetches if fetch.html)
