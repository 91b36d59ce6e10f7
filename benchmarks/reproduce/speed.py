"""Processor time of the papers' methods beside YAKE, and of Sequitur beside scikit-sequitur."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.reproduce.study import METHODS, rated_sites
from benchmarks.reproduce.tables import print_table, run_yake, timed
from extraction.methods.grammar import infer_grammar
from extraction.methods.sequitur import symbols_of
from extraction.pages.page import ParagraphKind
from extraction.text.corpus import Corpus
from extraction.text.language import load_language
from sitegist.documents.document import gold_documents
from sitegist.queries import Library
from sitegist.ranking.config import RankingConfig
from sitegist.ranking.stored import rank_rows

SIZES = (30_000, 300_000, 3_000_000)


def summarize_stored(db: Path, sites: list[str], config: RankingConfig) -> float:
    """From the database to the lists, with loading the models and no cache filled."""
    with Library(db) as library:
        rows = [library.site(name) for name in sites]
        return timed(list, rank_rows(library.store, rows, config))[1]


def report_methods(data: Path, db: Path, methods: Sequence[str] = METHODS) -> None:
    sites = {row.id: pages for row, pages, _ in rated_sites(data, db, "default")}
    rows = []
    for text, kinds in (("narrative", {ParagraphKind.NARRATIVE}), ("all", set(ParagraphKind))):
        texts = [
            "\n\n".join(t for page in pages for t, kind in zip(page.texts, page.kinds, strict=True) if kind in kinds)
            for pages in sites.values()
        ]
        _, theirs = timed(run_yake, texts)
        row = [text, f"{sum(len(text.split()) for text in texts):,}", f"{theirs:.1f} s"]
        for method in methods:
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                ours = fresh.submit(
                    summarize_stored, db, list(sites), RankingConfig.parse(method=method, text=text)
                ).result()
            row.append(f"{theirs / ours:.1f}x")
        rows.append(row)
    print_table("From stored pages, as a multiple of YAKE's speed", ["text", "words", "YAKE", *methods], rows)


def report_sequitur(data: Path) -> None:
    from sksequitur import Parser

    documents = gold_documents(data / "data/keyphrases/cstr.test.jsonl.gz")
    corpus = Corpus.of([(document.text or "").split("\n") for document in documents], load_language("en"))
    rows = []
    for name, symbols in (("words", corpus.ids), ("Liu's", symbols_of(corpus))):
        for size in SIZES:
            _, ours = timed(infer_grammar, sequence := symbols[:size])
            _, theirs = timed(Parser().feed, sequence.tolist())
            rows.append([name, f"{len(sequence):,}", f"{1e6 * ours / len(sequence):.2f}", f"{theirs / ours:.1f}x"])
    print_table("Sequitur", ["symbols", "length", "microseconds a symbol", "speed beside scikit-sequitur"], rows)


def report(data: Path, db: Path) -> None:
    report_methods(data, db)
    report_sequitur(data)
