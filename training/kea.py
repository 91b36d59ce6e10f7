"""Train the shipped KEA model.

python -m training.kea DATA/keyphrases/pmc.train.jsonl.gz
"""

import argparse
import gzip
import json
from pathlib import Path

from extraction.methods.kea_model import SHIPPED_MODEL
from extraction.methods.kea_training import train_kea
from extraction.text.language import load_language


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path)
    with gzip.open(parser.parse_args().documents, "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    documents = [[row["title"], *row["text"].split("\n")] for row in rows]
    train_kea(documents, [row["keyphrases"] for row in rows], load_language("en")).save(SHIPPED_MODEL)


if __name__ == "__main__":
    main()
