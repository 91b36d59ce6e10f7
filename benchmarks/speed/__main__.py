"""Measure every speed target beside its peer, as Markdown tables. Run it on a quiet machine.

python -m benchmarks.speed SHARED [PART...] [--folders FOLDER...] [--only CONTENDER...]
"""

import argparse
import compileall
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import keyphrases
from benchmarks.measuring import measure
from benchmarks.reproduce.speed import report_methods
from benchmarks.reproduce.study import METHODS
from benchmarks.speed import crawls, interfaces
from training.serving import LABELLED_FOLDERS, crawled_sites

PACKAGES = ("crawler", "extraction", "sitegist", "storage", "userfiles")
LIBRARIES = ("crawler.spider", "scrapy.linkextractors", "storage.store", "resiliparse.extract", "trafilatura", "yake")


def summarize(shared: Path) -> None:
    with crawled_sites(shared, max_pages=100) as db:
        report_methods(shared, db, ("gist", *METHODS))


OTHER_PARTS: dict[str, Callable[[Path], None]] = {
    "small": crawls.small_site,
    "large": crawls.large_site,
    "many": crawls.many_sites,
    "interfaces": interfaces.lists_and_folders,
    "summarize": summarize,
    "keyphrases": keyphrases.speed,
}


def compile_sources() -> None:
    """Leave bytecode for the project and the peers, as pip does, so that neither side is timed while it compiles."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for name in PACKAGES:
        compileall.compile_dir(Path(__file__).parents[2] / name, quiet=1)
    measure([sys.executable, "-c", f"import {', '.join(LIBRARIES)}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    contenders = [*crawls.OURS, *crawls.PEERS]
    parser.add_argument("shared", type=Path, help="the folder that holds sites/, directory/, data/ and tools/")
    parser.add_argument("parts", nargs="*", help=f"of job, {', '.join(OTHER_PARTS)}; by default all")
    parser.add_argument("--folders", nargs="+", choices=LABELLED_FOLDERS, default=LABELLED_FOLDERS, help="for job")
    parser.add_argument("--only", nargs="+", choices=contenders, default=contenders, help="the contenders in job")
    arguments = parser.parse_args()
    job = partial(crawls.whole_job, folders=arguments.folders, chosen=arguments.only)
    parts: dict[str, Callable[[Path], None]] = {"job": job, **OTHER_PARTS}
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    compile_sources()
    for part in arguments.parts or parts:
        parts[part](arguments.shared.resolve())


if __name__ == "__main__":
    main()
