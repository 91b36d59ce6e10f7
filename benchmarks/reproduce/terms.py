"""C-value's precision against the annotated terms of the ACTER corpora."""

import gzip
import json
from pathlib import Path

import sitegist
from benchmarks.reproduce.tables import print_table
from sitegist.documents.document import Document
from sitegist.evaluation.matching import score_lists

CUTOFFS = (25, 100, 500)
LISTS = {"NC-value": ("cvalue", None), "C-value": ("cvalue", False), "frequency": ("frequency", None)}


def report(data: Path) -> None:
    rows = []
    for path in sorted((data / "data/terms").glob("*.json.gz")):
        corpus = json.loads(gzip.decompress(path.read_bytes()))
        row = [path.name.removesuffix(".json.gz")]
        for name, (method, context) in LISTS.items():
            found = [item.phrase for item in sitegist.keyphrases(corpus["texts"], method, 1000, context=context)]
            scores = score_lists(name, [Document(keyphrases=corpus["terms"])], [found], CUTOFFS)
            row.append(" / ".join(f"{score.precision:.2f}" for score in scores))
        rows.append(row)
    print_table(f"Precision at {' / '.join(map(str, CUTOFFS))}", ["corpus", *LISTS], rows)
