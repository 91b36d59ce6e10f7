"""Train the shipped KEA model.

python -m training.kea DATA/keyphrases/pmc.train.jsonl.gz
"""

import argparse
from pathlib import Path

from extraction.methods.kea import SHIPPED_MODEL
from sitegist.documents.training import train_kea

MIN_DOCUMENTS = 4  # keeps the model small


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path)
    train_kea(parser.parse_args().documents, SHIPPED_MODEL, min_documents=MIN_DOCUMENTS)


if __name__ == "__main__":
    main()
