"""Train the relevance model of `sitegist search` on model-written and model-labelled queries.

python -m training.search SHARED
"""

import json
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from extraction.meaning.topic_names import TOPICS
from extraction.meaning.topics import load_topic_model
from extraction.meaning.vectors import embed
from sitegist.queries.relevance import MODEL_PATH, RelevanceModel
from sitegist.queries.search import Candidates, candidates
from storage.records import Filter
from storage.store import Store
from training.serving import LABELLED_FOLDERS, crawled_sites, data_parser
from training.topics.examples import written_examples
from training.topics.fitting import fit_uncalibrated

QUERIES = Path(__file__).with_name("search-queries.jsonl")
TOPIC_SEARCHES = Path(__file__).with_name("topic-searches.toml")


class JudgedQuery(NamedTuple):
    kind: str
    grades: dict[str, int]  # by the site's id: 2 if it is wanted, and 1 if it is partly right
    found: Candidates


def untrained_model() -> RelevanceModel:
    """The two topic classifiers, without the final weights.

    That of sites is fitted to written examples alone. The shipped one has seen the labelled sites, and would look
    surer on them than it is on others.
    """
    searches = tomllib.loads(TOPIC_SEARCHES.read_text(encoding="utf-8"))
    texts, topics = zip(*((text, index) for index, name in enumerate(TOPICS) for text in searches[name]), strict=True)
    of_queries = LogisticRegression(C=10, fit_intercept=False, max_iter=300).fit(embed(texts), topics)
    of_sites = fit_uncalibrated(written_examples(), [])._replace(calibration=load_topic_model().calibration)
    return RelevanceModel(of_sites, of_queries.coef_, np.zeros(0))


def judged_queries(store: Store, model: RelevanceModel, path: Path = QUERIES) -> list[JudgedQuery]:
    return [
        JudgedQuery(each["kind"], each["relevant"], candidates(store, each["query"], Filter(), 0, model))
        for each in map(json.loads, path.read_text(encoding="utf-8").splitlines())
    ]


def fit_relevance(model: RelevanceModel, queries: Sequence[JudgedQuery]) -> RelevanceModel:
    features = np.vstack([query.found.features() for query in queries if query.found.rows])
    grades = np.array([query.grades.get(row.id, 0) for query in queries for row in query.found.rows])
    spread = features.std(axis=0)
    fitted = LogisticRegression(max_iter=500).fit(features / spread, grades > 0, np.where(grades == 1, 0.5, 1))
    return model._replace(weights=np.append(fitted.coef_ / spread, fitted.intercept_))


def main() -> None:
    args = data_parser(__doc__).parse_args()
    model = untrained_model()
    with crawled_sites(args.shared, args.db, folders=LABELLED_FOLDERS) as db, Store.open(db) as store:
        model = fit_relevance(model, judged_queries(store, model))
    np.savez(MODEL_PATH, query_topics=model.query_topics.astype(np.float16), weights=model.weights.astype(np.float32))


if __name__ == "__main__":
    main()
