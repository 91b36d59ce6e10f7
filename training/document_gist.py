"""Train the network that ranks a lone document's phrases, on the PMC papers and the rated sites.

python -m training.document_gist SHARED
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier

from extraction.arrays import Floats, Ints, values_of
from extraction.gist.document import MODEL_PATH, DocumentCandidates, FeatureRows, document_features, feature_matrix
from extraction.mlp import MLP
from extraction.pages.classify import classify_pages
from extraction.pages.page import ParagraphKind
from extraction.pages.parse import parse_page
from extraction.text.clean import split_paragraphs
from extraction.text.corpus import Corpus, phrase_keys
from extraction.text.language import load_language
from sitegist.documents.document import Document, read_documents
from training.networks import Estimator, fit_mlp
from training.paragraphs.corpus import read_site

OPENING_WORDS = 130  # a paper's title and first paragraphs, up to this many words, stand for a short document
# Authors list few key phrases, so a term of the opening that recurs this often later gets a relevance of a half.
LATER_USES = 8
RELEVANCE_OF_RATING = {3: 0.3, 4: 0.8, 5: 1.0}
PAGES_READ, PAGES_PER_SITE, FEWEST_WORDS = 30, 12, 80
NEGATIVES = 60  # about so many of a document's rarer phrases are sampled, and weighted up
NETWORKS = 4


class Example(NamedTuple):
    """A sample of a document's phrases. One of partial relevance is there twice, with each label."""

    groups: FeatureRows
    labels: Ints
    weights: Floats


def paragraphs_of(document: Document) -> list[str]:
    return split_paragraphs(f"{document.title}\n\n{document.text}")


def candidates_of(paragraphs: Sequence[str]) -> DocumentCandidates:
    return DocumentCandidates(Corpus.of([paragraphs], load_language("en")))


def read_examples(shared: Path) -> list[Example]:
    random = np.random.default_rng(0)
    return [_sample(*labelled, random) for source in (_papers, _pages) for labelled in source(shared)]


def train(examples: Sequence[Example], without: str = "") -> MLP:
    features = [feature_matrix(leave_out(example.groups, without)).T for example in examples]
    _, labels, weights = zip(*examples, strict=True)
    estimators: list[Estimator] = [
        MLPClassifier((16,), alpha=0.1, batch_size=1024, learning_rate_init=2e-3, max_iter=20, random_state=seed)
        for seed in range(NETWORKS)
    ]
    network = fit_mlp(estimators, np.vstack(features), np.concatenate(labels), np.concatenate(weights))
    return MLP(*(array.astype(np.float32) for array in network))


def leave_out(groups: FeatureRows, name: str) -> FeatureRows:
    return {key: rows for key, rows in groups.items() if key != name}


def _papers(shared: Path) -> Iterator[tuple[DocumentCandidates, Floats]]:
    for document in read_documents(shared / "data/keyphrases/pmc.train.jsonl.gz"):
        paragraphs = paragraphs_of(document)
        gold = phrase_keys(document.keyphrases or [], load_language("en"))
        paper = candidates_of(paragraphs)
        yield paper, np.isin(paper.spans.keys, gold).astype(float)

        sizes = accumulate(len(paragraph.split()) for paragraph in paragraphs)
        opening = candidates_of(paragraphs[: 1 + sum(size < OPENING_WORDS for size in sizes)])
        later = values_of(paper.spans.keys, paper.spans.counts, opening.spans.keys) - opening.spans.counts
        is_term = opening.sums(opening.spans.corpus.vocabulary.stem_counts[opening.spans.corpus.ids] * 1.0) > 1
        yield opening, np.maximum(np.isin(opening.spans.keys, gold), is_term * np.clip(later / LATER_USES, 0, 1) / 2)


def _pages(shared: Path) -> Iterator[tuple[DocumentCandidates, Floats]]:
    """The prose of each English site's shallowest pages, with the ratings of the site's phrases."""
    for path in sorted((shared / "data/ratings").glob("*.json")):
        site = json.loads(path.read_text(encoding="utf-8"))
        if site["lang"] != "en":
            continue
        keys: Ints = phrase_keys(list(site["ratings"]), load_language("en"))
        order = keys.argsort(kind="stable")
        relevance = np.array([RELEVANCE_OF_RATING.get(rating, 0) for rating in site["ratings"].values()])
        for paragraphs in islice(_prose(shared / "sites" / f"{path.stem}.tar.xz"), PAGES_PER_SITE):
            page = candidates_of(paragraphs)
            yield page, values_of(keys[order], relevance[order], page.spans.keys)


def _prose(archive: Path) -> Iterator[list[str]]:
    home, *others = read_site(archive)
    others.sort(key=lambda file: (file.name.count("/"), len(file.name)))
    for page in classify_pages([parse_page(file.html) for file in [home, *others[:PAGES_READ]]]):
        prose = [text for text, kind in zip(page.texts, page.kinds, strict=True) if kind is ParagraphKind.NARRATIVE]
        if len(" ".join(prose).split()) > FEWEST_WORDS:
            yield [page.title, *prose]


def _sample(candidates: DocumentCandidates, relevance: Floats, random: np.random.Generator) -> Example:
    is_whole = candidates.is_whole
    chance = np.maximum(min(1, NEGATIVES / is_whole.sum()), 0.5 * (candidates.spans.counts > 4))
    chance[relevance > 0] = 1
    good = np.flatnonzero(is_whole & (relevance > 0))
    bad = np.flatnonzero(is_whole & (relevance < 1) & (random.random(len(chance)) < chance))
    sampled = np.concatenate([good, bad])
    return Example(
        {name: [row[sampled] for row in rows] for name, rows in document_features(candidates).items()},
        labels=np.repeat([1, 0], [len(good), len(bad)]),
        weights=np.concatenate([relevance[good], ((1 - relevance) / chance)[bad]]),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and sites/")
    np.savez(MODEL_PATH, **train(read_examples(parser.parse_args().shared))._asdict())


if __name__ == "__main__":
    main()
