"""The trained model: lexicons that weigh words and class names, and two small networks that weigh everything."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints, totals
from extraction.pages.model.batch import Batch
from extraction.pages.model.features import Wording, describe
from extraction.pages.model.spelling import TERM_BITS, Spelling

MODEL_PATH = Path(__file__).parents[2] / "models" / "paragraphs.npz"


def term_scale(texts: Spelling) -> Floats:
    """What each term of a text counts for: evidence grows with the root of a text's length."""
    return 1 / np.sqrt(texts.word_counts + 1)


class Lexicon:
    """Weights of hashed terms, one row for each question that they help to answer."""

    def __init__(self, terms: Ints, weights: Floats) -> None:
        self.terms, self.weights = terms, weights
        self._columns = np.zeros(1 << TERM_BITS, np.int32)
        self._columns[terms] = np.arange(1, len(terms) + 1)
        self._padded = np.pad(weights, ((0, 0), (1, 0)))  # column 0 is for unknown terms

    def score(self, texts: Spelling) -> tuple[Floats, Floats]:
        """Return each text's scores, and the share of its words that are known."""
        words, pairs = self._columns.take(texts.words), self._columns.take(texts.pairs)
        sums = [totals(texts.word_texts, texts.count, row.take(words) + row.take(pairs)) for row in self._padded]
        known = totals(texts.word_texts, texts.count, words > 0) / np.maximum(texts.word_counts, 1)
        return np.array(sums) * term_scale(texts), known


class Lexicons(NamedTuple):
    words: Lexicon  # main text, narrative, service text
    names: Lexicon  # main text

    def read(self, batch: Batch) -> Wording:
        (main, narrative, service), known = self.words.score(batch.text)
        (label_main,), _ = self.names.score(batch.labels)
        return Wording(main, narrative, service, known, label_main[batch.box_labels])


class Network(NamedTuple):
    """Layers of rectified units. The last column of each layer is its bias."""

    layers: list[Floats]

    def log_odds(self, features: Floats) -> Floats:
        values = features
        for layer in self.layers:
            values = layer[:, :-1] @ values
            values += layer[:, -1:]
            if layer is not self.layers[-1]:
                np.maximum(values, 0, out=values)
        return values


@dataclass
class Judge:
    lexicons: Lexicons
    main: Network
    prose: Network

    def features(self, batch: Batch) -> Floats:
        return np.vstack(list(describe(batch, self.lexicons.read(batch)).values()))
