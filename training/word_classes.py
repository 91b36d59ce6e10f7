"""Train the network that predicts a word's classes from its vector, on the words of word-classes.toml.

python -m training.word_classes
"""

import tomllib
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

from extraction.arrays import unit_vectors
from extraction.text.language import load_language
from extraction.text.vector_table import vector_table
from extraction.text.vocabulary import FEATURE_DIMENSIONS
from extraction.text.word_classes import CLASSES, MODEL_PATH
from training.networks import fit_mlp

LABELLED_WORDS = 9_000  # of the commonest; those that no class lists are in none
# Each word is also shown blurred, as the words of other languages are.
NOISE = (0, 0, 0.3, 0.3, 0.5, 0.5)


def main() -> None:
    listed = tomllib.loads(Path(__file__).with_name("word-classes.toml").read_text(encoding="utf-8"))
    tables = [listed, *listed["languages"].values()]
    *members, others = (
        [word for table in tables for word in table.get(name, "").split()] for name in (*CLASSES, "none")
    )
    words = sorted(set(islice(load_language("en").word_table.rows, LABELLED_WORDS)).union(others, *members))
    labels = np.tile(np.column_stack([np.isin(words, member) for member in members]), (len(NOISE), 1)).astype(int)
    exact = unit_vectors(vector_table().vectors(words, FEATURE_DIMENSIONS))
    random = np.random.default_rng(0)
    blurred = np.vstack([exact + noise * unit_vectors(random.normal(size=exact.shape)) for noise in NOISE])
    estimator = MLPClassifier((96,), alpha=0.01, max_iter=20, learning_rate_init=2e-3, random_state=0)
    network = fit_mlp([estimator], unit_vectors(blurred), labels, np.ones(len(labels)))
    np.savez(MODEL_PATH, **{name: array.astype(np.float32) for name, array in network._asdict().items()})


if __name__ == "__main__":
    main()
