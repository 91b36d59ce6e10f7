"""Measure `sitegist groups` against the saved sites' topics and the charities' classes, beside k-means on TFIDF.

    python -m benchmarks.groups DATA_FOLDER [--keep FOLDER]

The baseline has the same number of groups, reads each site's phrases and home page, and is the mean of five seeds.
"""

import argparse
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.cluster import adjusted_mutual_info_score, contingency_matrix

from benchmarks.classify import SITEGIST, crawled_charities, read_charities, top_levels, topic_labels
from benchmarks.measuring import measure
from benchmarks.reproduce.tables import print_table
from storage.store import Store
from training.serving import LABELLED_FOLDERS, crawled_sites

SEEDS = 5


def agreement(truth: Sequence[str], groups: Sequence[int]) -> tuple[float, float]:
    """The adjusted mutual information, and the purity: the share of sites that have their group's commonest label."""
    return adjusted_mutual_info_score(truth, groups), contingency_matrix(truth, groups).max(axis=0).sum() / len(truth)


def compare(db: Path, labels: Mapping[str, Sequence[str]]) -> Iterator[list[object]]:
    """With the default count, and with a group for each label."""
    with Store.open(db, create=False) as store:
        sites = {row.id: row.site for row in store.rows.all() if row.site and row.phrases and row.id in labels}
        texts = [" ".join([phrases, *home]) for phrases, home in store.sites.home_texts(list(sites.values()))]
    words = TfidfVectorizer(sublinear_tf=True, stop_words="english", min_df=2).fit_transform(texts)
    truth = [labels[id][0] for id in sites]
    for option in ([], ["--count", str(len(set(truth)))]):
        groups = json.loads(measure([*SITEGIST, "groups", *option, "--db", db, "--format", "json"]).output)
        found = {site["id"]: group["group"] for group in groups for site in group["sites"]}
        models = (KMeans(len(groups), n_init=3, random_state=seed) for seed in range(SEEDS))
        baseline = np.mean([agreement(truth, model.fit_predict(words)) for model in models], axis=0)
        figures = *agreement(truth, [found[id] for id in sites]), *baseline
        yield [len(sites), f"{len(groups)}{'' if option else ' (default)'}", *(f"{value:.2f}" for value in figures)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the crawled databases here for the next time")
    arguments = parser.parse_args()
    charities, topics = read_charities(arguments.shared), topic_labels(arguments.shared)
    with TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        with crawled_sites(arguments.shared, folder / "sites.db", folders=LABELLED_FOLDERS) as db:
            sources = {
                "first topic": (db, topics),
                "its top level": (db, top_levels(topics)),
                "charity's class": (crawled_charities(charities, folder), {x.url: [x.category] for x in charities}),
            }
            rows = ([name, *row] for name, source in sources.items() for row in compare(*source))
            print_table("Groups", ["labels", "sites", "groups", "AMI", "purity", "k-means AMI", "k-means purity"], rows)


if __name__ == "__main__":
    main()
