"""What is known of each candidate, in named groups."""

import numpy as np

from extraction.arrays import Floats
from extraction.gist.site.features import form, frequency, meaning
from extraction.gist.site.reading import Reading

GROUPS = {
    "counts": frequency.counts,
    "TFIDF, KEA, C-value": frequency.methods,
    "zones": frequency.zones,
    "words": frequency.words,
    "spelling": form.spelling,
    "wholeness": form.wholeness,
    "nesting": form.nesting,
    "closeness": meaning.closeness,
    "word classes": meaning.classes,
}


def describe(reading: Reading) -> dict[str, Floats]:
    """For each group, a row a candidate."""
    return {name: np.array(list(group(reading).values()), dtype=np.float32).T for name, group in GROUPS.items()}
