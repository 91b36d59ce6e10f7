"""Rebuild the paragraph model: python -m training.paragraphs DATA_FOLDER"""

import argparse
from pathlib import Path

from extraction.pages.model.classifier import MODEL_PATH
from training.paragraphs.corpus import FOLDS, read_documents
from training.paragraphs.trainer import Trainer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds sites/, data/narrative/ and data/maintext/")
    Trainer(read_documents(parser.parse_args().data)).train(frozenset(range(FOLDS))).save(MODEL_PATH)


if __name__ == "__main__":
    main()
