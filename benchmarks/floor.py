"""Fail if the installed models' summaries of a fixed sample of ordinary sites fall below the pinned floors.

python -m benchmarks.floor SHARED

The shipped rankers were trained on these sites, so the figures show a fault, and are no measure of quality.
"""

import argparse
import sys
from pathlib import Path

from benchmarks.phrase_scores import ORDINARY, PhraseScorer
from sitegist.queries import Library
from training.serving import crawl, is_set_aside, served_folders

FLOORS = {
    "English": {"acceptable": 0.91, "useful": 0.62, "clean": 0.91, "coverage": 0.73},
    "other languages": {"acceptable": 0.87, "useful": 0.49, "clean": 0.86, "coverage": 0.57},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds directory/ and tools/")
    shared = parser.parse_args().shared
    archives = [
        path for path in sorted(shared.glob("directory/sites/*.tar.xz")) if is_set_aside(path.name.split(".")[0])
    ]
    with served_folders(shared, archives) as listing:
        crawl(listing, db := listing.with_name("sites.db"), max_pages=200)
        with Library(db) as library:
            summaries = {row.id: [item.phrase for item in row.phrases] for row in library.sites()}

    scorer, is_too_low = PhraseScorer(shared), False
    for language, floors in FLOORS.items():
        means = scorer.means(filter(is_set_aside, scorer.names(ORDINARY, english=language == "English")), summaries)
        for measure, floor in floors.items():
            print(f"{language}: {measure} is {means[measure]:.3f}, and its floor {floor}")
            is_too_low |= means[measure] < floor
    if is_too_low:
        sys.exit("The quality of the phrases is below its floor. Unrated phrases count as bad, so rate any new ones.")


if __name__ == "__main__":
    main()
