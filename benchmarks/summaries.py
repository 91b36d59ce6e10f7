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

from extraction.entry.description import MAX_SENTENCES
from extraction.gist.phrase_features import GROUPS
from extraction.gist.ranker import Ranker
from extraction.gist.selection import select_phrases
from extraction.gist.sentences import best_sentences
from extraction.summary import GIST_INPUTS, SUMMARY_SIZE
from training.paragraphs.corpus import digest_of
from training.serving import crawled_sites
from training.site_gist.fitting import Example, fit_ranker
from training.site_gist.phrases import PhraseExample, phrase_example
from training.site_gist.sentences import UNRATED, sentence_example
from training.site_gist.sites import PHRASE_RATINGS, RatedSite, rated_sites, read_ratings

FOLDS = 5
MEASURES = ("acceptable", "quality", "useful", "coverage", "rated")
Summaries = dict[str, list[str]]


class Table:
    """Prints a Markdown row of `score_summaries.py`'s figures for each set of summaries."""

    def __init__(self, shared: Path) -> None:
        self._score: Callable[..., Any] = runpy.run_path(str(shared / "tools/score_summaries.py"))["score"]
        files = sorted((shared / "data/ratings").glob("*.json"))
        self._supplied = {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in files}
        self._own = read_ratings(PHRASE_RATINGS)
        print(f"| | {' | '.join(MEASURES)} |\n{'| --- ' * (len(MEASURES) + 1)}|")

    def row(self, label: str, summaries: Summaries, *, english: bool = True, own: bool = True) -> None:
        figures = []
        for name, site in self._supplied.items():
            if (site["lang"] == "en") == english:
                ratings = (self._own.get(name, {}) if own else {}) | site["ratings"]
                figures.append(self._score(summaries.get(name, []), site | {"ratings": ratings})[0])
        means = (f"{fmean(site[measure] for site in figures):.3f}" for measure in MEASURES)
        print(f"| {label} | {' | '.join(means)} |", flush=True)


def rankers_by_site(examples: Sequence[Example]) -> dict[str, Ranker]:
    """For each site, a ranker that never saw it."""
    names = [example.site.name for example in sorted(examples, key=lambda example: not example.site.reference)]
    rankers: dict[str, Ranker] = {}
    for fold in range(FOLDS):
        held_out = names[fold::FOLDS]
        ranker = fit_ranker([example for example in examples if example.site.name not in held_out])
        rankers |= dict.fromkeys(held_out, ranker)
    return rankers


def summarise(examples: Sequence[PhraseExample], rankers: Mapping[str, Ranker]) -> Summaries:
    summaries = {}
    for example in examples:
        relevance = rankers[example.site.name].predict(example.groups)
        chosen = select_phrases(example.analysis, relevance, SUMMARY_SIZE).phrases
        summaries[example.site.name] = example.analysis.spans.only(chosen).surface_forms()
    return summaries


def report_features(examples: Sequence[PhraseExample], table: Table) -> None:
    """What each group of features adds. To save time, the one-page sites are left out of training."""

    def row(label: str, examples: Sequence[PhraseExample]) -> None:
        rankers = rankers_by_site(examples)
        errors = []
        for example in examples:
            relevance = rankers[example.site.name].predict(example.groups)
            errors.append(np.square(relevance - example.relevance)[example.is_rated].mean())
        table.row(f"{label} (squared error {np.mean(errors):.4f})", summarise(examples, rankers))

    row("All features", examples)
    for group in GROUPS:
        row(f"Without {group}", [example.without(group) for example in examples])
    row("With Sequitur too", [phrase_example(example.site, methods=(*GIST_INPUTS, "sequitur")) for example in examples])


def report_sentences(sites: Sequence[RatedSite], phrase_rankers: Mapping[str, Ranker]) -> None:
    """Ratings run from 0 to 3, and an unrated sentence counts as 0."""
    examples = [sentence_example(site, phrase_rankers.get(site.name)) for site in sites if site.sentences]
    rankers = rankers_by_site(examples)
    print("\n| | sites | first says what it is | and names it | could have | later ones sound | later ones | rated |")
    print("| --- " * 8 + "|")
    for label, is_lone in (("Saved sites", False), ("Single pages", True)):
        firsts, bests, later = [], [], []
        for example in (example for example in examples if (len(example.site.pages) == 1) == is_lone):
            site = example.site
            best = best_sentences(example.shortlist, rankers[site.name].predict(example.groups))
            chosen = [sentence.text for sentence in best[:MAX_SENTENCES]]
            first, *rest = [site.sentences.get(digest_of(text), UNRATED) for text in chosen] or [0]
            firsts.append(first)
            bests.append(max(site.sentences.values()))
            later += rest
        shares = [_share(firsts, 2), _share(firsts, 3), _share(bests, 2), _share(later, 1)]
        figures = [len(firsts), *shares, f"{len(later) / len(firsts):.1f}", _share(firsts + later, 0)]
        print(f"| {label} | {' | '.join(map(str, figures))} |")


def _share(ratings: Sequence[int], least: int) -> str:
    return f"{fmean(rating >= least for rating in ratings):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds sites/, data/ and tools/")
    parser.add_argument("--db", type=Path, help="keep the crawl here, and use it again if it exists")
    parser.add_argument("--budget", type=int, default=30, help="also score a crawl of this many pages a site")
    parser.add_argument("--features", action="store_true", help="also leave out each group of features in turn")
    args = parser.parse_args()

    with crawled_sites(args.shared, args.db) as db, crawled_sites(args.shared, None, args.budget) as small_db:
        sites, small_sites = rated_sites(args.shared, db), rated_sites(args.shared, small_db)
    examples = [phrase_example(site) for site in sites if site.supplied or site.own]
    rankers = rankers_by_site(examples)
    summaries = summarise(examples, rankers)
    small = summarise([phrase_example(site) for site in small_sites if site.reference], rankers)
    supplied_only = [phrase_example(replace(site, own={})) for site in sites if site.reference]
    without_own = summarise(supplied_only, rankers_by_site(supplied_only))

    table = Table(args.shared)
    for label, english in (("English", True), ("Other languages", False)):
        table.row(label, summaries, english=english)
        table.row(f"{label}, scored without our ratings", summaries, english=english, own=False)
        table.row(f"{label}, trained and scored without them", without_own, english=english, own=False)
    table.row(f"English, {args.budget} pages a site", small)
    table.row(f"English, {args.budget} pages a site, scored without our ratings", small, own=False)
    if args.features:
        report_features([example for example in examples if example.site.reference], table)
    report_sentences(sites, rankers)


if __name__ == "__main__":
    main()
