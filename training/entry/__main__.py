"""Train the models that choose a site's name, description and key sentences.

python -m training.entry SHARED
"""

import argparse
import json
from pathlib import Path

from extraction.entry.linear import WEIGHTS_PATH
from training.entry.fitting import fit_models
from training.entry.sites import labelled_sites
from training.serving import LABELLED_FOLDERS, crawled_sites
from training.site_gist.sites import crawled_pages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds sites/, directory/ and tools/")
    parser.add_argument("--db", type=Path, help="keep the crawl here, and use it again if it exists")
    args = parser.parse_args()
    with crawled_sites(args.shared, args.db, folders=LABELLED_FOLDERS) as db:
        models = fit_models(labelled_sites(args.shared, crawled_pages(db)))
    WEIGHTS_PATH.write_text(json.dumps(models._asdict(), indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
