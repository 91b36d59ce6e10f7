"""Measure every speed target beside its peer, as Markdown tables. Run it on a quiet machine.

python -m benchmarks.speed SHARED [PART...]
"""

import argparse
import compileall
import os
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks import keyphrases
from benchmarks.measuring import measure
from benchmarks.speed import crawls, stored

PACKAGES = ("crawler", "extraction", "sitegist", "storage", "userfiles")
LIBRARIES = ("crawler.spider", "scrapy.linkextractors", "storage.store", "resiliparse.extract", "trafilatura", "yake")
PARTS: dict[str, Callable[[Path], None]] = {
    "job": crawls.whole_job,
    "small": crawls.small_site,
    "large": crawls.large_site,
    "many": crawls.many_sites,
    "commands": stored.commands,
    "summarize": stored.summarize,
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
    parser.add_argument("shared", type=Path, help="the folder that holds sites/, data/ and tools/")
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    compile_sources()
    for part in arguments.parts or PARTS:
        PARTS[part](arguments.shared.resolve())


if __name__ == "__main__":
    main()
