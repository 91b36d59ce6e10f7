"""The sites whose summaries are nearest to each other, by the cosine of their words and phrases."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from msgspec import Struct
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from sitegist.queries.wording import stem, stems, words

_CELLS = 4_000_000  # similarities held at a time


class Neighbour(Struct, frozen=True):
    site: int
    score: float
    shared: list[str]  # whole phrases first, then the telling words of other phrases


class Neighbours:
    """Built once from `Overview.summaries`, then asked about any number of sites."""

    def __init__(self, summaries: Iterable[tuple[int, list[str]]]) -> None:
        self._phrases = dict(summaries)
        self._sites = np.array(list(self._phrases))
        self._rows = {site: row for row, site in enumerate(self._phrases)}
        self._vectorizer = TfidfVectorizer(analyzer=_terms, sublinear_tf=True, dtype=np.float32)
        if self._phrases:
            self._vectors = self._vectorizer.fit_transform(self._phrases.values())
            self._rarity = self._vectorizer.idf_

    def of(self, site: int, top: int = 10) -> list[Neighbour]:
        return next(self._of_each([site], top))[1] if site in self._rows else []

    def of_all(self, top: int = 5) -> dict[int, list[Neighbour]]:
        return dict(self._of_each(list(self._rows), top)) if self._rows else {}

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
        theirs = set(map(stems, self._phrases[other]))
        phrases = [phrase for phrase in self._phrases[site] if stems(phrase) in theirs]
        left = {term for key in theirs for term in key} - {term for phrase in phrases for term in stems(phrase)}
        spelling = {
            stem(word): word
            for phrase in reversed(self._phrases[site])
            for word in words(phrase)
            if stem(word) in left and _tells(word)
        }
        rarest = sorted(spelling, key=lambda term: -self._rarity[self._vectorizer.vocabulary_[term]])
        return phrases + [spelling[term] for term in rarest[:8]]


def _terms(phrases: list[str]) -> list[str]:
    terms = []
    for phrase in phrases:
        own = words(phrase)
        terms += [stem(word) for word in own if _tells(word)]
        terms.append("=" + " ".join(map(stem, own)))
    return terms


def _tells(word: str) -> bool:
    """Leaves out the joints of a phrase, such as "for" and "de"."""
    return not word.isdigit() and not (word.islower() and (len(word) < 3 or word in ENGLISH_STOP_WORDS))
