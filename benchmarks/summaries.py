"""Score the gist on the rated sites, cross-validated by site.

python -m benchmarks.summaries SHARED [--features] [--budget 30]
"""

import argparse
import json
import runpy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from extraction.gist.site.choice import choose
from extraction.gist.site.features import GROUPS
from extraction.gist.site.ranker import Ranker
from extraction.summary import GIST_INPUTS, SUMMARY_SIZE
from training.serving import crawled_sites
from training.site_gist.examples import Example, example_of
from training.site_gist.fitting import fit_ranker
from training.site_gist.sites import own_ratings, rated_sites

FOLDS = 5
MEASURES = ("acceptable", "quality", "useful", "coverage", "rated")
Summaries = dict[str, list[str]]


class Table:
    """Prints a Markdown row of `score_summaries.py`'s figures for each set of summaries."""

    def __init__(self, shared: Path) -> None:
        self._score: Callable[..., Any] = runpy.run_path(str(shared / "tools/score_summaries.py"))["score"]
        files = sorted((shared / "data/ratings").glob("*.json"))
        self._supplied = {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in files}
        self._own = own_ratings()
        print(f"| | {' | '.join(MEASURES)} |\n{'| --- ' * (len(MEASURES) + 1)}|")

    def row(self, label: str, summaries: Summaries, *, english: bool = True, own: bool = True) -> None:
        figures = []
        for name, site in self._supplied.items():
            if (site["lang"] == "en") == english:
                ratings = (self._own.get(name, {}) if own else {}) | site["ratings"]
                figures.append(self._score(summaries.get(name, []), site | {"ratings": ratings})[0])
        means = (f"{fmean(site[measure] for site in figures):.3f}" for measure in MEASURES)
        print(f"| {label} | {' | '.join(means)} |", flush=True)


def rankers_by_site(examples: Sequence[Example], without: str = "") -> dict[str, Ranker]:
    """For each site, a ranker that never saw it."""
    names = [example.site.name for example in sorted(examples, key=lambda example: not example.site.reader)]
    rankers: dict[str, Ranker] = {}
    for fold in range(FOLDS):
        held_out = names[fold::FOLDS]
        ranker = fit_ranker([example for example in examples if example.site.name not in held_out], without)
        rankers |= dict.fromkeys(held_out, ranker)
    return rankers


def summarise(examples: Sequence[Example], rankers: Mapping[str, Ranker], without: str = "") -> Summaries:
    summaries = {}
    for example in examples:
        worth = rankers[example.site.name].worth(example.features(without))
        chosen = choose(example.reading, worth, SUMMARY_SIZE).phrases
        summaries[example.site.name] = example.reading.spans.only(chosen).written()
    return summaries


def report_features(examples: Sequence[Example], table: Table) -> None:
    """What each group of features adds. To save time, the one-page sites are left out of training."""

    def row(label: str, examples: Sequence[Example], without: str = "") -> None:
        rankers = rankers_by_site(examples, without)
        errors = []
        for example in examples:
            worth = rankers[example.site.name].worth(example.features(without))
            errors.append(np.square(worth - example.worth)[example.is_rated].mean())
        table.row(f"{label} (squared error {np.mean(errors):.4f})", summarise(examples, rankers, without))

    row("All features", examples)
    for group in GROUPS:
        row(f"Without {group}", examples, group)
    row("With Sequitur too", [example_of(example.site, methods=(*GIST_INPUTS, "sequitur")) for example in examples])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds sites/, data/ and tools/")
    parser.add_argument("--db", type=Path, help="keep the crawl here, and use it again if it exists")
    parser.add_argument("--budget", type=int, default=30, help="also score a crawl of this many pages a site")
    parser.add_argument("--features", action="store_true", help="also leave out each group of features in turn")
    args = parser.parse_args()

    with crawled_sites(args.shared, args.db) as db, crawled_sites(args.shared, None, args.budget) as small_db:
        sites, small_sites = rated_sites(args.shared, db), rated_sites(args.shared, small_db)
    examples = list(map(example_of, sites))
    rankers = rankers_by_site(examples)
    summaries = summarise(examples, rankers)
    small = summarise([example_of(site) for site in small_sites if site.reader], rankers)
    supplied_only = [example_of(replace(site, own={})) for site in sites if site.reader]
    without_own = summarise(supplied_only, rankers_by_site(supplied_only))

    table = Table(args.shared)
    for label, english in (("English", True), ("Other languages", False)):
        table.row(label, summaries, english=english)
        table.row(f"{label}, scored without our ratings", summaries, english=english, own=False)
        table.row(f"{label}, trained and scored without them", without_own, english=english, own=False)
    table.row(f"English, {args.budget} pages a site", small)
    table.row(f"English, {args.budget} pages a site, scored without our ratings", small, own=False)
    if args.features:
        report_features([example for example in examples if example.site.reader], table)


if __name__ == "__main__":
    main()
