"""Rebuild the paper's decision tree: python -m training.paper_tree DATA_FOLDER"""

import argparse
from pathlib import Path

import msgspec
import numpy as np
from sklearn.tree import DecisionTreeClassifier

from extraction.arrays import Bools, Floats
from extraction.pages.paper import FEATURES, TREE_PATH, Split, strip_markdown, tree_features
from training.paragraphs.corpus import Document, read_documents

PRUNING = 0.008  # the least entropy, in bits per paragraph, that a rule must save; it leaves a handful


def new_tree() -> DecisionTreeClassifier:
    return DecisionTreeClassifier(criterion="entropy", ccp_alpha=PRUNING, random_state=0)


def tree_examples(documents: list[Document]) -> tuple[Floats, Bools]:
    """Return the features of the labelled paragraphs, and which of them are narrative."""
    labelled = [pair for document in documents for pair in document.labelled]
    texts = [strip_markdown(text) for _, text in labelled]
    return tree_features(texts), np.array([label == "N" for label, _ in labelled])


def export(model: DecisionTreeClassifier, node: int = 0) -> Split | bool:
    """Write a fitted tree as plain data, without the splits whose leaves all agree."""
    tree = model.tree_
    if tree.children_left[node] < 0:
        return bool(tree.value[node, 0].argmax())
    at_most, above = export(model, tree.children_left[node]), export(model, tree.children_right[node])
    if at_most is above:
        return above
    return Split(FEATURES[tree.feature[node]], round(float(tree.threshold[node]), 4), at_most, above)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds sites/, data/narrative/ and data/maintext/")
    tree = export(new_tree().fit(*tree_examples(read_documents(parser.parse_args().data))))
    TREE_PATH.write_bytes(msgspec.json.format(msgspec.json.encode(tree)) + b"\n")


if __name__ == "__main__":
    main()
