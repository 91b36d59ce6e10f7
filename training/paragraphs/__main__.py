"""Rebuild the paragraph model: python -m training.paragraphs DATA_FOLDER"""

import argparse
from pathlib import Path

from extraction.pages.model.classifier import MODEL_PATH
from training.paragraphs.corpus import FOLDS, not_set_aside, read_directory, read_documents
from training.paragraphs.trainer import Trainer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds sites/, directory/ and data/")
    data = parser.parse_args().data
    Trainer(read_documents(data) + not_set_aside(read_directory(data))).train(frozenset(range(FOLDS))).save(MODEL_PATH)


if __name__ == "__main__":
    main()
