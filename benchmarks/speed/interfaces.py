"""The jobs that read pages, through each interface, at a usual size and at ten times that."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import Cost, measure
from benchmarks.reproduce.tables import print_table
from benchmarks.speed.contenders import command_line, from_python, scrapy_command, scrapy_crawl
from benchmarks.speed.crawls import LARGE_SITE, write_editions
from training.serving import SITEGIST, served_folders

LIST_SITES, PAGES_OF_EACH = (11, 110), 30
FOLDER_PAGES = (100, 1000)
SECTION, LONG_TOP = "/edition-0/", 50

_Timing = tuple[str, list[Cost]]  # a job, and its cost through each interface that it has


def lists_and_folders(shared: Path) -> None:
    rows = []
    for job, costs in (*_lists(shared), *_folders(shared)):
        cells = [f"{cost.cpu_seconds:.1f}; {cost.peak_megabytes:.0f}" for cost in costs]
        rows.append([job, *cells, ""][:4])
    print_table("CPU seconds and peak MB of the whole process", ["", "command", "Python", "scrapy crawl"], rows)


def _lists(shared: Path) -> Iterator[_Timing]:
    archives = sorted((shared / "directory/sites").glob("*.tar.xz"))[: max(LIST_SITES)]
    for count in LIST_SITES:
        with served_folders(shared, archives[:: len(archives) // count]) as listing:
            runs = [crawl(listing, PAGES_OF_EACH) for crawl in (command_line, from_python, scrapy_crawl)]
        yield f"a list of {count} sites, {runs[0].pages:,} pages", [run.cost for run in runs]


def _folders(shared: Path) -> Iterator[_Timing]:
    with TemporaryDirectory() as scratch:
        write_editions(shared / "sites" / f"{LARGE_SITE}.tar.xz", folder := Path(scratch, "site"))
        site = str(folder)
        for pages in FOLDER_PAGES:
            db = f"{scratch}/{pages}.db"
            yield (
                f"a folder, {pages:,} pages read",
                [
                    measure([SITEGIST, "run", site, "--max-pages", pages, "--db", db]),
                    _call("summarize", site, max_pages=pages),
                    scrapy_command(f"folder={site}", f"max_pages={pages}"),
                ],
            )
            yield (
                "one section of it",
                [
                    measure([SITEGIST, "summarize", site, "--section", SECTION, "--db", db]),
                    _call("rank_stored", site, db=db, section=SECTION),
                ],
            )
            yield (
                f"its top {LONG_TOP}",
                [
                    measure([SITEGIST, "show", site, "--top", LONG_TOP, "--db", db]),
                    _call("rank_stored", site, db=db, top=LONG_TOP),
                ],
            )


def _call(name: str, site: str, **options: object) -> Cost:
    return measure([sys.executable, "-c", f"import sitegist; sitegist.{name}({site!r}, **{options!r})"])
