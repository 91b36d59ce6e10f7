"""The quality and speed of `sitegist.keyphrases` on lone documents, and what each group of features adds.

python -m benchmarks.keyphrases SHARED [--only speed|quality|check|features]

Only `quality` reads the test splits. `check` gives the same figures on splits that are neither trained nor tested on.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

import sitegist
from extraction.gist.document import document_features, feature_matrix, to_ranking
from sitegist.documents.document import Document, read_documents
from sitegist.evaluation.matching import score_lists
from training.document_gist import candidates_of, leave_out, paragraphs_of, read_examples, train

TEST_SPLITS = [f"{name}.test" for name in ("inspec", "semeval2010", "pmc", "cstr", "duc2001", "kpcrowd")]
CHECK_SPLITS = ["inspec.dev", "semeval2010.train", "pmc.dev", "cstr.train", "kpcrowd.train"]
CUTOFF = 10
ASKED = 15  # the scorer may find two phrases to be one
TURNS = 10


def read_split(shared: Path, split: str) -> list[Document]:
    return list(read_documents(shared / "data/keyphrases" / f"{split}.jsonl.gz"))


def text_of(document: Document) -> str:
    return f"{document.title}\n\n{document.text}"


def f1(documents: Sequence[Document], lists: Sequence[Sequence[str]]) -> float:
    return 100 * score_lists("gist", documents, lists, [CUTOFF])[0].f


def print_heading(name: str, splits: Sequence[str]) -> None:
    print(f"\n| {name} | {' | '.join(splits)} | mean |\n|{' --- |' * (len(splits) + 2)}")


def print_row(name: str, scores: Sequence[float]) -> None:
    print(f"| {name} | {' | '.join(f'{score:.1f}' for score in [*scores, fmean(scores)])} |", flush=True)


def quality(shared: Path, splits: Sequence[str] = TEST_SPLITS) -> None:
    scores = []
    for split in splits:
        documents = read_split(shared, split)
        found = [sitegist.keyphrases(text_of(document), top=ASKED) for document in documents]
        scores.append(f1(documents, [[item.phrase for item in items] for items in found]))
    print_heading(f"F1@{CUTOFF}", splits)
    print_row("gist", scores)


def check(shared: Path) -> None:
    quality(shared, CHECK_SPLITS)


def speed(shared: Path) -> None:
    """Both are warmed on half of the documents, and then take turns on the other half."""
    import yake

    peers: list[Callable[[str], object]] = [
        sitegist.keyphrases,
        yake.KeywordExtractor(n=3, top=CUTOFF).extract_keywords,
    ]
    print("\n| CPU ms a document | gist | YAKE | ratio |\n| --- | --- | --- | --- |")
    for name, split in (("abstract", "inspec.train"), ("paper", "pmc.dev")):
        texts = list(map(text_of, read_split(shared, split)))
        warming, timed = texts[::2], texts[1::2]
        for peer in peers:
            _seconds(peer, warming)
        for row in (f"new {name}", f"the same {name} again"):  # what is known of each word is cached
            turns = [[_seconds(peer, timed[turn::TURNS]) for peer in peers] for turn in range(TURNS)]
            ours, theirs = (1000 * sum(seconds) / len(timed) for seconds in zip(*turns, strict=True))
            print(f"| {row} | {ours:.2f} | {theirs:.2f} | {theirs / ours:.1f} |", flush=True)


def _seconds(peer: Callable[[str], object], texts: Sequence[str]) -> float:
    start = time.process_time()
    for text in texts:
        peer(text)
    return time.process_time() - start


def features(shared: Path) -> None:
    """Train again without each group in turn."""
    examples = read_examples(shared)
    networks = {group: train(examples, without=group) for group in ["", *examples[0].groups]}
    scores: dict[str, list[float]] = {group: [] for group in networks}
    for split in CHECK_SPLITS:
        documents = read_split(shared, split)
        lists: dict[str, list[list[str]]] = {group: [] for group in networks}
        for document in documents:
            candidates = candidates_of(paragraphs_of(document))
            groups = document_features(candidates)
            for group, network in networks.items():
                ranking = to_ranking(candidates, network.log_odds(feature_matrix(leave_out(groups, group)))[0])
                lists[group].append([item.phrase for item in ranking.top(ASKED)])
        for group in networks:
            scores[group].append(f1(documents, lists[group]))
    print_heading(f"F1@{CUTOFF}", CHECK_SPLITS)
    for group, row in scores.items():
        print_row(f"without {group}" if group else "all features", row)


PARTS: dict[str, Callable[[Path], None]] = {"speed": speed, "quality": quality, "check": check, "features": features}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and sites/")
    parser.add_argument("--only", choices=PARTS, action="append")
    arguments = parser.parse_args()
    for name in arguments.only or ("speed", "quality", "features"):
        PARTS[name](arguments.shared)


if __name__ == "__main__":
    main()
