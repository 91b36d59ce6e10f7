"""Vectors of short texts, and the compact form in which vectors are stored.

Texts and sites of all languages share one space: the dot product of two vectors says how alike their subjects are.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from extraction.arrays import Floats, offsets_of, unit_vectors
from extraction.text.vector_table import DIMENSIONS, vector_table

__all__ = ["DIMENSIONS", "embed", "pack_vector", "rarity", "unpack_vectors"]

_HALF_WEIGHT_ZIPF = 5.3
_BATCH = 500  # texts at a time, which bounds memory


def embed(texts: Sequence[str]) -> Floats:
    """A unit vector for each text, in which rarer words count for more; zeros for a text without words."""
    table = vector_table()
    vectors = np.zeros((len(texts), DIMENSIONS), dtype=np.float32)
    for start in range(0, len(texts), _BATCH):
        split = [list(dict.fromkeys(table.split(text))) or [""] for text in texts[start : start + _BATCH]]
        words = list(chain.from_iterable(split))
        weighted = table.vectors(words) * rarity(table.zipf(words))[:, None]
        vectors[start : start + _BATCH] = np.add.reduceat(weighted, offsets_of(np.array(list(map(len, split)))))
    return unit_vectors(vectors)


def rarity(zipf: Floats) -> Floats:
    """The weights of words with these Zipf frequencies: near 0 for "the", and near 1 for "dentist"."""
    weights: Floats = 1 / (1 + 10 ** (zipf - _HALF_WEIGHT_ZIPF))
    return weights.astype(np.float32)


def pack_vector(vector: Floats) -> bytes:
    """The vector's direction, in a byte for each dimension. A zero vector gives no bytes."""
    if not vector.any():
        return b""
    return bytes((vector * (127 / np.abs(vector).max())).round().astype(np.int8))


def unpack_vectors(packed: Sequence[bytes]) -> Floats:
    """A matrix with a unit vector for each result of `pack_vector`, or zeros where that is empty."""
    zeros = bytes(DIMENSIONS)
    values = np.frombuffer(b"".join([vector or zeros for vector in packed]), dtype=np.int8)
    return unit_vectors(values.reshape(len(packed), DIMENSIONS).astype(np.float32))
