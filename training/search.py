"""Train the relevance model of `sitegist search` on the model-written queries in `search-queries.jsonl`.

python -m training.search SHARED
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from extraction.arrays import Floats
from sitegist.queries.relevance import MODEL_PATH, RelevanceModel
from sitegist.queries.search import Candidates, candidates
from storage.records import Filter
from storage.store import Store
from training.serving import crawled_sites
from training.topics.examples import written_examples

QUERIES = Path(__file__).with_name("search-queries.jsonl")


class JudgedQuery(NamedTuple):
    kind: str
    grades: dict[str, int]  # by the site's id: 2 if it is wanted, and 1 if it is partly right
    found: Candidates


@contextmanager
def labelled_store(shared: Path, db: Path | None) -> Iterator[Store]:
    with crawled_sites(shared, db, folders=("sites", "directory/sites")) as path, Store.open(path) as store:
        yield store


def judged_queries(store: Store, path: Path = QUERIES) -> list[JudgedQuery]:
    queries = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [
        JudgedQuery(each["kind"], each["relevant"], candidates(store, each["query"], Filter(), 0)) for each in queries
    ]


def subject_vectors() -> Floats:
    return (127 * np.array([example.vector for example in written_examples()])).round()


def fit_relevance(queries: Sequence[JudgedQuery], subjects: Floats) -> RelevanceModel:
    features = np.vstack([query.found.features(subjects) for query in queries if query.found.rows])
    grades = np.array([query.grades.get(row.id, 0) for query in queries for row in query.found.rows])
    spread = features.std(axis=0)
    fitted = LogisticRegression(max_iter=500).fit(features / spread, grades > 0, np.where(grades == 1, 0.5, 1))
    return RelevanceModel(subjects, np.append(fitted.coef_ / spread, fitted.intercept_))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds sites/, directory/ and tools/")
    parser.add_argument("--db", type=Path, help="keep the crawl here, and use it again if it exists")
    args = parser.parse_args()
    with labelled_store(args.shared, args.db) as store:
        model = fit_relevance(judged_queries(store), subject_vectors())
    np.savez(MODEL_PATH, subjects=model.subjects.astype(np.int8), weights=model.weights.astype(np.float32))


if __name__ == "__main__":
    main()
