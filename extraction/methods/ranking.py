"""What every method returns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from extraction.arrays import Floats, Ints
from extraction.results import Phrase
from extraction.text.spans import Spans
from extraction.text.vocabulary import stems_of

RANKED = 1000
Leaders = dict[str, Ints]  # by method, its leading keys


@dataclass(frozen=True)
class Ranking:
    spans: Spans
    scores: Floats  # one a phrase; a phrase that scores zero or less is not listed
    tie_scores: Floats | None = None
    ties_by_stem: bool = False  # remaining ties go by the alphabet, not to the phrase that comes first in the text

    def best(self, count: int) -> Ints:
        """The best phrases in order."""
        listed = np.flatnonzero(self.scores > 0)
        if len(listed) > count:
            listed = listed[self.scores[listed] >= np.partition(self.scores[listed], -count)[-count]]
        ties = self.scores if self.tie_scores is None else self.tie_scores
        last = self._stems(listed) if self.ties_by_stem else self.spans.first_starts[listed]
        return listed[np.lexsort((last, -ties[listed], -self.scores[listed]))[:count]]

    def _stems(self, phrases: Ints) -> NDArray[np.str_]:
        corpus = self.spans.corpus
        openings = corpus.ids[self.spans.first_starts[phrases]].tolist()
        return np.array([" ".join(stems_of(corpus.vocabulary.words[word], corpus.language)) for word in openings], str)

    def top(self, count: int) -> list[Phrase]:
        best = self.best(count)
        shown = self.spans.only(best)
        rows = zip(shown.written(), self.scores[best].tolist(), shown.document_counts.tolist(), strict=True)
        return [Phrase(text, float(f"{score:.6g}"), int(pages)) for text, score, pages in rows]

    def leading_keys(self) -> Ints:
        """The keys of the best `RANKED` phrases, in order."""
        return self.spans.keys[self.best(RANKED)]
