"""The stored vectors of sites, as a matrix."""

from typing import NamedTuple

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.meaning.vectors import embed, unpack_vectors
from storage.records import Filter
from storage.store import Store


class SiteVectors(NamedTuple):
    sites: Ints  # their numbers in the database, in order
    matrix: Floats  # a unit vector for each


def site_vectors(store: Store, where: Filter, site: int | None = None) -> SiteVectors:
    """The vectors of the sites that have a summary, or of one. Where none is stored, that of the phrases stands in."""
    found = list(store.overview.vectors(where, site))
    matrix = unpack_vectors([vector or b"" for _, vector, _ in found])
    if missing := [index for index, (_, vector, _) in enumerate(found) if not vector]:
        matrix[missing] = embed([found[index][2] for index in missing])
    return SiteVectors(np.array([number for number, _, _ in found], dtype=np.int64), matrix)
