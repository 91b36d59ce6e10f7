"""Measure the paragraph classifiers: OPENBLAS_NUM_THREADS=1 python -m benchmarks.paragraphs DATA_FOLDER

Every figure of quality is cross-validated by site, or is of the set-aside sites, from which no model learns.
"""

import argparse
import copy
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from extraction.arrays import Floats
from extraction.pages.classify import classify_pages
from extraction.pages.model.batch import ParagraphBatch
from extraction.pages.model.features import FeatureFunction, all_features, feature_groups
from extraction.pages.model.lexicon import LexiconScores
from extraction.pages.page import Page, ParagraphKind
from extraction.pages.parse import parse_page
from extraction.pages.repetition import demote_repeated
from training.paper_tree import new_tree, tree_examples
from training.paragraphs.corpus import (
    FOLDS,
    WCXB,
    Document,
    digest_of,
    not_set_aside,
    read_directory,
    read_documents,
    read_site,
)
from training.paragraphs.trainer import Trainer
from training.serving import is_set_aside

GROUPS = ("shape", "words", "service", "place", "names", "boxes", "neighbours", "peers")
Classified = list[tuple[Document, Page]]


def run_scorer(script: Path, rows: Iterable[dict[str, str]], *gold: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        answers = Path(folder, "answers.jsonl")
        answers.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        return subprocess.run(
            [sys.executable, script, answers, *gold], check=True, capture_output=True, text=True
        ).stdout


def score_narrative(data: Path, classified: Classified) -> str:
    rows = (
        {"source": document.source, "page": document.name, "text": text_of(page, ParagraphKind.NARRATIVE)}
        for document, page in classified
        if document.labelled
    )
    return run_scorer(data / "tools/score_narrative.py", rows, data / "data/narrative/paragraphs.jsonl.gz").strip()


def score_sample(classified: Classified) -> str:
    """The error on the directory's random sample. A paragraph that is no longer cut as it was labelled is left out."""
    found = [
        (document.sampled[digest], kind is ParagraphKind.NARRATIVE)
        for document, page in classified
        if document.sampled
        for digest, kind in dict(zip(map(digest_of, page.texts[::-1]), page.kinds[::-1], strict=True)).items()
        if digest in document.sampled
    ]
    shares = "  ".join(f"{name} kept {np.mean([kept for label, kept in found if label == name]):.3f}" for name in "NSX")
    return f"{len(found)} paragraphs  {shares}  error {np.mean([kept != (label == 'N') for label, kept in found]):.3f}"


def score_main_text(data: Path, texts: Iterable[tuple[Document, str]]) -> str:
    rows = ({"id": document.name, "text": text} for document, text in texts if document.source == WCXB)
    return run_scorer(data / "tools/score_maintext.py", rows, *(data / "data/maintext").glob("*.jsonl.xz"))


def text_of(page: Page, *kinds: ParagraphKind) -> str:
    return "\n".join(text for text, kind in zip(page.texts, page.kinds, strict=True) if kind in kinds)


def main_texts(classified: Classified) -> list[tuple[Document, str]]:
    return [(document, text_of(page, ParagraphKind.NARRATIVE, ParagraphKind.CONTENT)) for document, page in classified]


def cross_validate(
    trainer: Trainer, parsed: Classified, describe: FeatureFunction = all_features, quick: bool = False
) -> Classified:
    """Class each page with a model that has seen nothing of its site."""
    classified: Classified = []
    for fold in range(FOLDS):
        classifier = trainer.train(frozenset(range(FOLDS)) - {fold}, describe, quick)
        documents, pages = zip(*(pair for pair in parsed if pair[0].fold == fold), strict=True)
        classified += zip(documents, classify_pages(pages, classifier), strict=True)
    return classified


def with_repetition(classified: Classified) -> Classified:
    """Demote what repeats in each crawled site. WCXB's pages stand alone."""
    demoted: Classified = []
    for source, pairs in groupby(classified, key=lambda pair: pair[0].source):
        documents, pages = zip(*pairs, strict=True)
        demoted += zip(documents, pages if source == WCXB else demote_repeated(pages), strict=True)
    return demoted


def features_without(group: str, batch: ParagraphBatch, wording: LexiconScores) -> Floats:
    """Leave out a group, and what the other groups would learn from it."""
    nothing = np.zeros(batch.size)
    if group == "words":
        wording = wording._replace(main=nothing, narrative=nothing, service=nothing, known=nothing)
    elif group == "names":
        wording = wording._replace(names=nothing, own_names=nothing)
    elif group == "place":
        batch = copy.copy(batch)
        batch.places, batch.link_shares = batch.places * 0, nothing
    return np.vstack(
        [rows for name, parts in feature_groups(batch, wording).items() if name != group for rows in parts]
    )


def compare_paper_classifiers(documents: list[Document]) -> dict[str, float]:
    """Return the error of the paper's tree, and of an SVM on the same features."""
    features, narrative = tree_examples(documents)
    folds = PredefinedSplit([document.fold for document in documents for _ in document.labelled])
    models = {"decision tree": new_tree(), "SVM": make_pipeline(StandardScaler(), SVC())}
    return {"keep everything": float(1 - narrative.mean())} | {
        name: float((cross_val_predict(model, features, narrative, cv=folds) != narrative).mean())
        for name, model in models.items()
    }


def timed(work: Callable[[Sequence[str]], object], documents: Sequence[Document]) -> float:
    """Return milliseconds of processor time a page, for pages given 16 at a time."""
    pages = [document.html for document in documents]
    start = time.process_time()
    for first in range(0, len(pages), 16):
        work(pages[first : first + 16])
    return 1000 * (time.process_time() - start) / len(pages)


def parse_and_classify(pages: Sequence[str]) -> list[Page]:
    return classify_pages(list(map(parse_page, pages)))


def report_peer(data: Path, documents: list[Document]) -> None:
    import trafilatura  # only this part needs the peer

    wcxb = [document for document in documents if document.source == WCXB]
    texts: list[str] = []
    theirs = timed(lambda pages: texts.extend(trafilatura.extract(html) or "" for html in pages), wcxb)
    ours = timed(parse_and_classify, wcxb)
    print(f"Main text, trafilatura\n{score_main_text(data, zip(wcxb, texts, strict=True))}")
    print(f"WCXB: {ours:.2f} ms a page, trafilatura {theirs:.2f}: {theirs / ours:.1f} times as fast")
    sites = [document for archive in sorted((data / "sites").glob("*.tar.xz")) for document in read_site(archive)]
    print(f"The sites' {len(sites)} pages: {timed(parse_and_classify, sites):.2f} ms a page\n")


def report_quality(data: Path, trainer: Trainer, parsed: Classified) -> None:
    classified = cross_validate(trainer, parsed)
    for name, pages in (("page by page", classified), ("with repetition", with_repetition(classified))):
        set_aside = [pair for pair in pages if is_set_aside(pair[0].site)]
        others = [pair for pair in pages if not is_set_aside(pair[0].site)]
        print(f"Narrative, {name}\nfirst sites and WCXB:  {score_narrative(data, pages)}")
        print(f"directory:             {score_sample(others)}\ndirectory, set aside:  {score_sample(set_aside)}\n")
    print(f"Main text, sitegist\n{score_main_text(data, main_texts(classified))}")


def report_groups(data: Path, trainer: Trainer, parsed: Classified) -> None:
    print("Smaller models, each without one group of features\nleft out     narrative error  main text F1")
    for group in ("nothing", *GROUPS):
        classified = cross_validate(trainer, parsed, partial(features_without, group), quick=True)
        error = score_narrative(data, classified).split()[-1]
        f1 = score_main_text(data, main_texts(classified)).splitlines()[1].split()[-1]
        print(f"{group:<13}{error:>15}{f1:>14}", flush=True)


def main() -> None:
    parts = ("paper", "peer", "quality", "groups")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds sites/, directory/, data/ and tools/")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    data, documents = arguments.data, read_documents(arguments.data)

    if "paper" in arguments.only:
        errors = ", ".join(f"{name} {error:.3f}" for name, error in compare_paper_classifiers(documents).items())
        print(f"Error on the paper's features: {errors}\n")
    if "peer" in arguments.only:
        report_peer(data, documents)
    if {"quality", "groups"} & set(arguments.only):
        directory = read_directory(data)
        trainer = Trainer(documents + not_set_aside(directory))
        parsed = [(document, document.page) for document in documents + directory]
        if "quality" in arguments.only:
            report_quality(data, trainer, parsed)
        if "groups" in arguments.only:
            report_groups(data, trainer, [pair for pair in parsed if pair[0].source == WCXB or pair[0].labelled])


if __name__ == "__main__":
    main()
