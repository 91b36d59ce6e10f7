"""Score the topics of the directory's labelled sites, cross-validated by site, and check their probabilities.

python -m benchmarks.topics SHARED
"""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from extraction.meaning.topics import TopicModel, likeliest
from extraction.results import Topic
from training.serving import data_parser, is_set_aside
from training.topics.examples import Example, labelled_sites, written_examples
from training.topics.fitting import fit_topics, folds, vectors_of

SCORE_BANDS = (0, 0.2, 0.4, 0.6, 0.8, 1.01)
Results = list[tuple[Example, list[Topic]]]


def predict(model: TopicModel, sites: Sequence[Example]) -> Results:
    return list(zip(sites, map(likeliest, model.probabilities(vectors_of(sites))), strict=True))


def print_accuracy(label: str, results: Results) -> None:
    rows = []
    for site, topics in results:
        names = [topic.topic for topic in topics] or [""]
        top_levels = {topic.partition("/")[0] for topic in site.topics}
        is_right = [name in site.topics for name in names]
        rows.append((is_right[0], names[0].partition("/")[0] in top_levels, any(is_right), not topics))
    print(f"| {label} | {len(rows)} | {' | '.join(f'{fmean(column):.3f}' for column in zip(*rows, strict=True))} |")


def print_calibration(results: Results) -> None:
    print("\n| score | topics given | mean score | accepted |\n" + "| --- " * 4 + "|")
    given = [(topic.score, topic.topic in site.topics) for site, topics in results for topic in topics]
    for low, high in pairwise(SCORE_BANDS):
        if band := [pair for pair in given if low <= pair[0] < high]:
            score, share = map(fmean, zip(*band, strict=True))
            print(f"| {low:.1f} to {high:.1f} | {len(band)} | {score:.2f} | {share:.2f} |")


def main() -> None:
    args = data_parser(__doc__).parse_args()
    written, sites = written_examples(), labelled_sites(args.shared, args.db)
    used = [site for site in sites if not is_set_aside(site.name)]
    crossed = [result for known, unseen in folds(used) for result in predict(fit_topics(written, known), unseen)]
    aside = predict(fit_topics(written, used), [site for site in sites if is_set_aside(site.name)])

    print("| | sites | first topic | its top level | any of three | no topic |\n" + "| --- " * 6 + "|")
    print_accuracy("cross-validated", crossed)
    print_accuracy("set aside", aside)
    print_accuracy("both", crossed + aside)
    print_accuracy("both, English", [result for result in crossed + aside if result[0].language == "en"])
    print_accuracy("both, other languages", [result for result in crossed + aside if result[0].language != "en"])
    print_calibration(crossed + aside)


if __name__ == "__main__":
    main()
