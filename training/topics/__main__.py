"""Train the topic classifier, on the model-written texts in this folder and the directory's labelled sites.

python -m training.topics SHARED
"""

import numpy as np

from extraction.meaning.site_vector import CENTROIDS_PATH
from extraction.meaning.topics import MODEL_PATH
from training.serving import data_parser
from training.topics.examples import labelled_sites, topic_centroids, written_examples
from training.topics.fitting import fit_topics


def main() -> None:
    args = data_parser(__doc__).parse_args()
    np.save(CENTROIDS_PATH, topic_centroids().astype(np.float16))  # first, as the examples' vectors depend on them
    model = fit_topics(written_examples(), labelled_sites(args.shared, args.db))
    np.savez(MODEL_PATH, allow_pickle=False, **model._asdict())


if __name__ == "__main__":
    main()
