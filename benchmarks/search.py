"""Score `search` and `similar` on the 153 labelled sites.

python -m benchmarks.search SHARED

The shipped topic classifier has seen these sites, so search is scored with one that has seen none, and similar sites
with ones cross-validated by site. `--commands` adds the supplied scorer's figures for the commands as they are shipped.
"""

import json
import math
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.reproduce.tables import print_table
from extraction.meaning.topic_names import TOPICS
from extraction.meaning.vectors import DIMENSIONS
from sitegist.queries.relevance import RelevanceModel
from sitegist.queries.search import rank
from sitegist.queries.similar import MIN_SIMILARITY, with_topics
from sitegist.queries.site_vectors import site_vectors
from storage.records import Filter
from storage.store import Store
from training.search import JudgedQuery, fit_relevance, judged_queries, untrained_model
from training.serving import LABELLED_FOLDERS, SITEGIST, crawled_sites, data_parser
from training.topics.examples import Example, written_examples
from training.topics.fitting import FOLDS, fit_topics, folds, vectors_of

KINDS = ("meaning", "foreign", "exact", "name", "none")


def gain(grades: Iterable[int]) -> float:
    return sum(grade / math.log2(place + 2) for place, grade in enumerate(list(grades)[:10]))


def score(query: JudgedQuery, model: RelevanceModel) -> float:
    """nDCG@10 or, for a query that nothing answers, whether nothing is found."""
    ranked, is_answered = rank(query.found, model)
    if not query.grades:
        return not is_answered
    found = gain(query.grades.get(row.id, 0) for row, _ in ranked) if is_answered else 0
    return found / gain(sorted(query.grades.values(), reverse=True))


def by_kind(label: str, scored: Iterable[tuple[JudgedQuery, RelevanceModel]]) -> list[str]:
    scores = defaultdict(list)
    for query, model in scored:
        scores[query.kind].append(score(query, model))
    return [label, *(f"{fmean(scores[kind]):.3f} of {len(scores[kind])}" for kind in KINDS)]


def cross_validated(queries: Sequence[JudgedQuery], model: RelevanceModel) -> list[tuple[JudgedQuery, RelevanceModel]]:
    models = [
        fit_relevance(model, [each for index, each in enumerate(queries) if index % FOLDS != fold])
        for fold in range(FOLDS)
    ]
    return [(query, models[index % FOLDS]) for index, query in enumerate(queries)]


def print_similar(store: Store, profiles: Path) -> None:
    labels = {each["id"]: each["topics"] for each in map(json.loads, profiles.read_text("utf-8").splitlines())}
    vectors = site_vectors(store, Filter())
    rows = store.rows.of_sites(vectors.sites.tolist())
    topics = [labels[rows[site].id] for site in vectors.sites.tolist()]
    others = ~np.eye(len(topics), dtype=bool)
    is_alike = np.array([[bool({*own} & {*other}) for other in topics] for own in topics]) & others
    written, sites = written_examples(), list(map(Example, vectors.matrix, topics))
    extended = np.zeros((len(sites), DIMENSIONS + len(TOPICS)))
    for fold, (known, unseen) in enumerate(folds(sites)):
        extended[fold::FOLDS] = with_topics(vectors_of(unseen), fit_topics(written, known))
    scores = extended @ extended.T * others
    is_right = is_alike[np.arange(len(topics)), scores.argmax(axis=1)] & (scores.max(axis=1) >= MIN_SIMILARITY)
    has_alike = is_alike.any(axis=1)
    print(f"\nThe nearest site shares a topic for {is_right[has_alike].mean():.3f} of {has_alike.sum()} sites.")
    print(f"So do {is_alike[scores >= MIN_SIMILARITY].mean():.3f} of all the pairs that are listed.\n", flush=True)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--commands", action="store_true", help="also run the supplied scorer")
    args = parser.parse_args()
    supplied, profiles = args.shared / "directory/queries.jsonl", args.shared / "directory/profiles.jsonl"
    model = untrained_model()
    with crawled_sites(args.shared, args.db, folders=LABELLED_FOLDERS) as db, Store.open(db) as store:
        own = judged_queries(store, model)
        fitted = fit_relevance(model, own)
        rows = [
            by_kind("training queries, cross-validated", cross_validated(own, model)),
            by_kind("supplied queries", ((query, fitted) for query in judged_queries(store, model, supplied))),
        ]
        print_table("Search", ["", *KINDS], rows)
        print_similar(store, profiles)
        if args.commands:
            path = f"{Path(SITEGIST).parent}{os.pathsep}{os.environ['PATH']}"
            scorer = [sys.executable, args.shared / "tools/score_search.py", db, supplied, profiles]
            subprocess.run(scorer, env=os.environ | {"PATH": path}, check=True)


if __name__ == "__main__":
    main()
