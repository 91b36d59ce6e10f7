"""TFIDF and KEA beside pke's, on the public key-phrase sets.

pke's makers publish no package of it, so its figures are those measured with the data. YAKE was timed beside it
then and is timed beside us now, which cancels the difference between the machines.
"""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.reproduce.tables import print_table, run_yake, timed
from sitegist.documents.document import Document, gold_documents
from sitegist.documents.keyphrases import rank_document
from sitegist.documents.training import train_kea
from sitegist.evaluation.matching import score_lists
from sitegist.ranking.config import RankingConfig


class Pke(NamedTuple):
    f1: dict[str, float]
    seconds: dict[str, float]
    yake_seconds: float


PKE = {
    "inspec": Pke({"tfidf": 36.2, "kea": 33.3}, {"tfidf": 4.2, "kea": 4.5}, 2.4),
    "semeval2010": Pke({"tfidf": 18.7, "kea": 20.3}, {"tfidf": 42, "kea": 43}, 21),
    "pmc": Pke({"tfidf": 14.9, "kea": 16.8}, {"tfidf": 40, "kea": 41}, 22),
    "cstr": Pke({"tfidf": 13.1, "kea": 15.4}, {"tfidf": 47, "kea": 47}, 20),
    "duc2001": Pke({"tfidf": 22.3, "kea": 26.3}, {"tfidf": 14, "kea": 15}, 8.6),
    "kpcrowd": Pke({"tfidf": 15.4, "kea": 16.4}, {"tfidf": 1.3, "kea": 1.4}, 0.8),
}
TESTED = {"cstr": 100}  # pke ran on the first so many
TRAINING = {"duc2001": "kpcrowd"}  # it has no training split


def rank_all(documents: Sequence[Document], config: RankingConfig) -> list[list[str]]:
    return [[item.phrase for item in rank_document(document, config, "en")] for document in documents]


def time_yake(texts: Sequence[str]) -> float:
    """Timed on every tenth text, and scaled by length."""
    run_yake(texts[1:2])
    return timed(run_yake, texts[::10])[1] * sum(map(len, texts)) / sum(map(len, texts[::10]))


def report(data: Path) -> None:
    sets, rows = data / "data/keyphrases", []
    with TemporaryDirectory() as folder:
        for name, pke in PKE.items():
            documents = gold_documents(sets / f"{name}.test.jsonl.gz")[: TESTED.get(name)]
            yake_seconds = time_yake([f"{document.title}\n\n{document.text}" for document in documents])
            cells: dict[str, list[str]] = {"tfidf": [], "kea": []}
            for candidates in ("nouns", "paper"):
                model = Path(folder, f"{name}-{candidates}.npz")
                train_kea(sets / f"{TRAINING.get(name, name)}.train.jsonl.gz", model, candidates=candidates)
                for method in cells:
                    config = RankingConfig.parse(method=method, top=30, kea_model=model)
                    rank_all(documents[:1], config)  # loading was not timed for pke either
                    lists, seconds = timed(rank_all, documents, config)
                    speed = pke.seconds[method] / pke.yake_seconds * yake_seconds / seconds
                    cells[method].append(f"{100 * score_lists(method, documents, lists, [10])[0].f:.1f} ({speed:.0f}x)")
            rows += [[name, method, pke.f1[method], *found] for method, found in cells.items()]
    header = ["set", "method", "pke", "noun groups", "the paper's candidates"]
    print_table("F1@10, and our speed as a multiple of pke's", header, rows)
