"""Reproduce the papers' experiments, as Markdown tables.

python -m benchmarks.reproduce DATA [PART...]
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.reproduce import classifiers, keyphrases, liu, speed, study, terms
from training.serving import crawl, served_sites

ON_SITES = {"study": study.report, "speed": speed.report}
ON_FILES = {
    "classifiers": classifiers.report,
    "liu": liu.report,
    "keyphrases": keyphrases.report,
    "terms": terms.report,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds sites/, data/ and tools/")
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(ON_SITES | ON_FILES)}; by default all")
    parser.add_argument("--db", type=Path, help="keep the crawl here, and use it again if it exists")
    args = parser.parse_args()
    parts = args.parts or [*ON_SITES, *ON_FILES]
    if unknown := set(parts) - {*ON_SITES, *ON_FILES}:
        parser.error(f"there is no part {unknown.pop()}")
    with TemporaryDirectory() as folder:
        db = args.db or Path(folder, "sites.db")
        if ON_SITES.keys() & parts and not db.exists():
            with served_sites(args.data) as listing:
                crawl(listing, db, max_pages=200)
        for part in parts:
            ON_SITES[part](args.data, db) if part in ON_SITES else ON_FILES[part](args.data)


if __name__ == "__main__":
    main()
