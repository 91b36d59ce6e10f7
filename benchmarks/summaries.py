"""Score the gist on the rated sites, cross-validated by site.

python -m benchmarks.summaries SHARED [--without GROUP...]
"""

from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.metrics import r2_score

from benchmarks.phrase_scores import LARGER, ORDINARY, PhraseScorer, Summaries
from benchmarks.reproduce.tables import print_table
from extraction.entry.description import MAX_SENTENCES
from extraction.entry.introduction import named_phrases
from extraction.gist.phrase_features import GROUPS, METHODS_GROUP
from extraction.gist.ranker import Ranker
from extraction.gist.selection import select_phrases
from extraction.gist.sentences import best_sentences
from extraction.results import SUMMARY_SIZE, Phrase
from training.paragraphs.corpus import digest_of
from training.serving import LABELLED_FOLDERS, crawled_sites, data_parser, is_set_aside
from training.site_gist.fitting import Example, fit_ranker
from training.site_gist.phrases import PhraseExample, phrase_example
from training.site_gist.sentences import UNRATED, sentence_example
from training.site_gist.sites import RatedSite, rated_sites

FOLDS = 5
MEASURES = ("acceptable", "useful", "clean", "coverage", "rated")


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
    """The phrases of each site that has a reference list, led by its name as in a summary."""
    summaries = {}
    for example in (example for example in examples if example.site.reference):
        chosen = select_phrases(example.analysis, rankers[example.site.name].predict(example.groups), SUMMARY_SIZE)
        spans = example.analysis.spans.only(chosen.phrases)
        phrases = list(map(Phrase, spans.surface_forms(), chosen.scores.tolist(), spans.document_counts.tolist()))
        summaries[example.site.name] = [one.phrase for one in named_phrases(example.analysis.site, phrases)[1]]
    return summaries


def report_phrases(summaries: Summaries, scorer: PhraseScorer) -> None:
    rows = []
    for folder, kind in ((ORDINARY, "ordinary"), (LARGER, "larger")):
        for language, english in (("English", True), ("other languages", False)):
            names = scorer.names(folder, english=english)
            parts = [("", names, True), (", supplied ratings alone", names, False)]
            if folder == ORDINARY:
                parts.insert(1, (", set aside", list(filter(is_set_aside, names)), True))
            for label, part, own in parts:
                means = scorer.means(part, summaries, own=own)
                rows.append([f"{kind}, {language}{label}", len(part), *(f"{means[name]:.3f}" for name in MEASURES)])
    print_table("Phrases", ["", "sites", *MEASURES], rows)


def report_features(examples: Sequence[PhraseExample], scorer: PhraseScorer, left_out: Sequence[str]) -> None:
    """What each group of features adds on the ordinary sites. To save time, the one-page sites are not trained on."""
    names = [name for english in (True, False) for name in scorer.names(ORDINARY, english=english)]
    trials = {"nothing": [], **{group: [group] for group in left_out}}
    trials[f"all but {METHODS_GROUP}"] = [group for group in GROUPS if group != METHODS_GROUP]
    rows = []
    for label, groups in trials.items():
        reduced = [example.without(*groups) for example in examples]
        rankers = rankers_by_site(reduced)
        errors = [
            np.square(rankers[example.site.name].predict(example.groups) - example.relevance)[example.is_rated].mean()
            for example in reduced
            if example.site.name in names
        ]
        rows.append(
            [label, f"{np.mean(errors):.4f}", f"{scorer.means(names, summarise(reduced, rankers))['acceptable*']:.3f}"]
        )
    print_table("Features", ["left out", "squared error", "acceptable, of those rated"], rows)


def report_redundancy(examples: Sequence[PhraseExample]) -> None:
    """How well the other features predict those of the three methods, learnt on half of the sites."""
    others = [np.hstack(list(example.without(METHODS_GROUP).groups.values()))[example.is_rated] for example in examples]
    ranks = [example.groups[METHODS_GROUP][example.is_rated] for example in examples]
    shares = [
        r2_score(
            tested, HistGradientBoostingRegressor().fit(np.vstack(others[::2]), learnt).predict(np.vstack(others[1::2]))
        )
        for learnt, tested in zip(np.vstack(ranks[::2]).T, np.vstack(ranks[1::2]).T, strict=True)
    ]
    print(f"\nThe other features explain {min(shares):.2f} to {max(shares):.2f} of the variance of {METHODS_GROUP}.")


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
    parser = data_parser(__doc__)
    parser.add_argument("--without", nargs="+", choices=GROUPS, help="also leave out these groups of features in turn")
    args = parser.parse_args()

    with crawled_sites(args.shared, args.db, folders=LABELLED_FOLDERS) as db:
        sites = rated_sites(args.shared, db)
    examples = [phrase_example(site) for site in sites if site.supplied or site.own]
    rankers, scorer = rankers_by_site(examples), PhraseScorer(args.shared)
    report_phrases(summarise(examples, rankers), scorer)
    report_sentences(sites, rankers)
    if args.without:
        whole_sites = [example for example in examples if example.site.reference]
        report_redundancy(whole_sites)
        report_features(whole_sites, scorer, args.without)


if __name__ == "__main__":
    main()
