"""Reproduce the papers' experiments, as Markdown tables.

python -m benchmarks.reproduce DATA [PART...]
"""

import argparse
from contextlib import nullcontext
from pathlib import Path

from benchmarks.reproduce import classifiers, keyphrases, liu, speed, study, terms
from training.serving import crawled_sites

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
    with crawled_sites(args.data, args.db) if ON_SITES.keys() & parts else nullcontext(Path()) as db:
        for part in parts:
            ON_SITES[part](args.data, db) if part in ON_SITES else ON_FILES[part](args.data)


if __name__ == "__main__":
    main()
