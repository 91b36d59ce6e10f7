"""Train the two rankers of a site's gist: for languages with a tagger and word meanings, and for those without.

python -m training.site_gist SHARED
"""

import argparse
from pathlib import Path

from extraction.gist.site.ranker import ranker_path
from training.serving import crawled_sites
from training.site_gist.examples import example_of
from training.site_gist.fitting import fit_ranker
from training.site_gist.sites import rated_sites


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds sites/, data/ and tools/")
    parser.add_argument("--db", type=Path, help="keep the crawl here, and use it again if it exists")
    args = parser.parse_args()
    with crawled_sites(args.shared, args.db) as db:
        sites = rated_sites(args.shared, db)
    for is_full in (True, False):
        fit_ranker([example_of(site, as_plain=not is_full) for site in sites]).save(ranker_path(is_full))


if __name__ == "__main__":
    main()
