"""The sites whose summaries are nearest to each other, by the cosine of their words and phrases."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sitegist.queries.wording import content_stem, content_stems, stems, words

SHARED_WORDS = 8
_CELLS = 4_000_000  # similarities held at a time


class Neighbour(Struct, frozen=True):
    site: int
    score: float
    shared: list[str]  # whole phrases first, then the rarest words of other phrases


def tfidf(counts: csr_array) -> tuple[csr_array, NDArray[np.float64]]:
    """TF-IDF unit vectors and each term's IDF, as in scikit-learn, whose import takes longer than the query."""
    rarity = np.log((1 + counts.shape[0]) / (1 + np.bincount(counts.indices, minlength=counts.shape[1]))) + 1
    vectors = csr_array(
        ((1 + np.log(counts.data)) * rarity[counts.indices], counts.indices, counts.indptr), counts.shape
    )
    vectors.data /= np.repeat(np.sqrt(vectors.power(2).sum(axis=1)), np.diff(vectors.indptr))
    return vectors, rarity


class Neighbours:
    """Built once from `Overview.summaries`, then asked about any number of sites."""

    def __init__(self, summaries: Iterable[tuple[int, list[str]]]) -> None:
        self._phrases = dict(summaries)
        self._sites = np.array(list(self._phrases))
        self._rows = {site: row for row, site in enumerate(self._phrases)}
        self._columns: dict[str, int] = defaultdict(count().__next__)
        if self._phrases:
            self._vectors, self._rarity = tfidf(self._count_terms())

    def of(self, site: int, top: int = 10) -> list[Neighbour]:
        return next(self._of_each([site], top))[1] if site in self._rows else []

    def of_all(self, top: int = 5) -> dict[int, list[Neighbour]]:
        return dict(self._of_each(list(self._rows), top)) if self._rows else {}

    def _count_terms(self) -> csr_array:
        """A row for each site."""
        columns, ends = list[int](), [0]
        for phrases in self._phrases.values():
            text = "\n".join(phrases)
            # A phrase keeps its line end, to differ from a word, and loses a plural's s: stemming all is too slow.
            whole_phrases = f"{text.casefold()}\n".replace("s\n", "\n").splitlines(keepends=True)
            columns += map(self._columns.__getitem__, content_stems(text) + whole_phrases)
            ends.append(len(columns))
        counts = csr_array((np.ones(len(columns)), columns, ends))
        counts.sum_duplicates()
        return counts

    def _of_each(self, sites: Sequence[int], top: int) -> Iterator[tuple[int, list[Neighbour]]]:
        by_term = self._vectors.T.tocsr()
        step = max(1, _CELLS // len(self._rows))
        for start in range(0, len(sites), step):
            chunk = sites[start : start + step]
            cosines = (self._vectors[[self._rows[site] for site in chunk]] @ by_term).toarray().round(4)
            for site, scores in zip(chunk, cosines, strict=True):
                scores[self._rows[site]] = 0
                least = np.partition(scores, -top)[-top] if top < len(scores) else 0
                near = np.flatnonzero((scores >= least) & (scores > 0))
                near = near[np.argsort(-scores[near], kind="stable")[:top]]
                others = zip(self._sites[near].tolist(), scores[near].tolist(), strict=True)
                yield site, [Neighbour(other, round(score, 4), self._shared(site, other)) for other, score in others]

    def _shared(self, site: int, other: int) -> list[str]:
        ours, theirs = self._phrases[site], self._phrases[other]
        their_keys = set(map(stems, theirs))
        phrases = [phrase for phrase in ours if stems(phrase) in their_keys]
        left = set(content_stems(" ".join(theirs))) - set(content_stems(" ".join(phrases)))
        spelling = {content_stem(word): word for word in reversed(words(" ".join(ours))) if content_stem(word) in left}
        rarest = sorted(spelling, key=lambda term: -self._rarity[self._columns[term]])
        return phrases + [spelling[term] for term in rarest[:SHARED_WORDS]]
