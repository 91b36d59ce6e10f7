"""What every method takes and returns: its options, and a ranking of phrases."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from extraction.arrays import Floats, Ints
from extraction.results import Phrase
from extraction.text.spans import Spans
from extraction.text.vocabulary import stems_of

Aggregate = Literal["f", "W", "A"]
CandidateType = Literal["paper", "nouns"]

TOP_KEYS = 1000  # how many of a method's best phrases the gist looks at
TopKeys = dict[str, Ints]  # by method, the keys of its best phrases in order


@dataclass(frozen=True)
class MethodOptions:
    keep_fragments: bool = False  # list "source heat" though it only ever stands in "ground source heat pump"

    # TFIDF and KEA
    aggregate: Aggregate | None = None  # join the pages' top fives by pages, summed or average weight
    pages_counted: Literal["containing", "top"] = "containing"  # pages with the phrase, or with it in their top five
    candidates: CandidateType | None = None  # by default those of the model
    kea_model: Path | None = None

    # C-value
    context: bool = True  # NC-value rather than plain C-value

    # Sequitur and the frequency baseline
    min_words: int = 2
    max_words: int = 6
    min_frequency: int = 1  # of a rule; of a phrase in the baseline
    start_rule: bool = False  # all noun phrases, not only those of repeated text


@dataclass(frozen=True)
class Ranking:
    """A method's candidate phrases with their scores."""

    spans: Spans
    scores: Floats  # for each phrase; a phrase that scores zero or less is not listed
    tie_scores: Floats | None = None  # order the phrases with equal scores
    ties_by_stem: bool = False  # remaining ties go by the alphabet, not to the phrase that comes first in the text

    def best(self, count: int) -> Ints:
        """The numbers of the best phrases, in order."""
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
        rows = zip(shown.surface_forms(), self.scores[best].tolist(), shown.document_counts.tolist(), strict=True)
        return [Phrase(text, float(f"{score:.6g}"), int(pages)) for text, score, pages in rows]

    def top_keys(self) -> Ints:
        """The keys of the best `TOP_KEYS` phrases, in order."""
        return self.spans.keys[self.best(TOP_KEYS)]
