"""Whole crawls: of the saved sites, of a small site, of a very large one, and of many slow ones."""

import os
import re
import tarfile
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.reproduce.tables import print_table
from benchmarks.speed.contenders import Contender, Run, command_line, from_python, peer, scrapy_crawl
from storage.packing import decompress
from storage.store import Store
from training.serving import served_folders, served_sites

BARE = "Scrapy, extracting nothing"
SMALL_SITE, TURNS = "savannah-woodturners", 15
LARGE_SITE, EDITIONS = "postgresql-docs", 9
COPIES, LATENCY_MS, PAGES_OF_EACH = 14, 100, 25

_COSTS = ["pages", "wall ms a page", "CPU ms a page", "peak MB"]


def whole_job(shared: Path) -> None:
    with served_sites(shared) as listing:
        db = listing.with_name("sites.db")
        ours = {"sitegist run": command_line(listing, 2000, db), "scrapy crawl": scrapy_crawl(listing, 2000)}
        peers = {
            BARE: peer(shared),
            "Scrapy + resiliparse + yake-rust": peer(shared, "resiliparse", "yake-rust"),
            "Scrapy + trafilatura + YAKE": peer(shared, "trafilatura", "yake"),
        }
        runs = ours | {name: crawl(listing, 2000) for name, crawl in peers.items()}
        print_table(
            "The whole job",
            ["", *_COSTS, *(f"speed of {name} beside it" for name in ours)],
            (
                [name, *_costs(run), *(f"{run.wall_ms / own.wall_ms:.2f}x" for own in ours.values())]
                for name, run in runs.items()
            ),
        )
        size, html = db.stat().st_size, _html_bytes(db)
        row = [f"{html / 1e6:.1f}", f"{size / 1e6:.1f}", f"{size / html:.0%}"]
        print_table("The database", ["MB of HTML fetched", "MB of database", "share"], [row])


def small_site(shared: Path) -> None:
    contenders: dict[str, Contender] = {
        BARE: peer(shared),
        "sitegist run": command_line,
        "scrapy crawl": scrapy_crawl,
        "sitegist.summarize": from_python,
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


def _costs(run: Run) -> list[str]:
    return [f"{run.pages:,}", f"{run.wall_ms:.2f}", f"{run.cpu_ms:.2f}", f"{run.cost.peak_megabytes:.0f}"]


def _html_bytes(db: Path) -> int:
    with Store.open(db, create=False) as store:
        fetches = (fetch for row in store.rows.all() if row.site for fetch in store.crawls.pages(row.site, html=True))
        return sum(len(decompress(fetch.html)) for fetch in fetches if fetch.html)
