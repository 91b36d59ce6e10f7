"""Train the models that choose a site's name, description and key sentences.

python -m training.entry SHARED
"""

import json

from extraction.entry.linear import WEIGHTS_PATH
from training.entry.fitting import fit_models
from training.entry.sites import labelled_sites
from training.serving import LABELLED_FOLDERS, crawled_sites, data_parser
from training.site_gist.sites import crawled_pages


def main() -> None:
    args = data_parser(__doc__).parse_args()
    with crawled_sites(args.shared, args.db, folders=LABELLED_FOLDERS) as db:
        models = fit_models(labelled_sites(args.shared, crawled_pages(db)))
    WEIGHTS_PATH.write_text(json.dumps(models._asdict(), indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
