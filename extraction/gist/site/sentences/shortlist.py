"""The whole sentences that are likeliest to speak for the site."""

import numpy as np

from extraction.arrays import Flags, Floats, Ints, distinct_pairs, offsets_of, ranges, totals
from extraction.gist.site.choice import Choice
from extraction.gist.site.sentences.whole import Sentences

SHORTLIST = 150


class Shortlist:
    """Arrays have an entry for each shortlisted sentence, in the site's order."""

    def __init__(self, sentences: Sentences, choice: Choice) -> None:
        self.sentences, self.choice, self.reading = sentences, choice, sentences.reading
        self.phrases = self.reading.spans.only(choice.phrases)
        # Which sentence holds which of the chosen phrases.
        self._holders, self._held = distinct_pairs(sentences.of_tokens(self.phrases.starts), self.phrases.phrases)

        covered = totals(self._holders, len(sentences.starts), choice.scores[self._held])
        promise = np.log(self.reading.zones.prominence)[sentences.texts] + np.sqrt(covered)
        whole = np.flatnonzero(sentences.whole)
        self.numbers: Ints = np.sort(whole[np.argsort(-promise[whole].round(6), kind="stable")[:SHORTLIST]])

        self.starts, self.ends = sentences.starts[self.numbers], sentences.ends[self.numbers]
        self.texts = sentences.texts[self.numbers]
        sizes = self.ends - self.starts
        self.tokens, self._offsets = ranges(self.starts, sizes), offsets_of(sizes)

    def __len__(self) -> int:
        return len(self.numbers)

    def text(self, sentence: int) -> str:
        return self.reading.corpus.text(self.starts[sentence], self.ends[sentence])

    def sum_over_tokens(self, values: Floats | Flags) -> Floats:
        """`values` has a row for each of `tokens`."""
        summed: Floats = np.add.reduceat(values, self._offsets, axis=0, dtype=np.float32)
        return summed

    def sum_over_phrases(self, values: Floats | Flags) -> Floats:
        """For each sentence, the sum of the values of the chosen phrases that it holds."""
        return totals(self._holders, len(self.sentences.starts), values[self._held])[self.numbers]

    def phrases_of(self, sentence: int) -> Ints:
        held: Ints = self._held[self._holders == self.numbers[sentence]]
        return held

    def stems_of(self, sentence: int) -> set[int]:
        tokens = np.arange(self.starts[sentence], self.ends[sentence])
        return set(self.reading.stems[tokens[self.reading.corpus.content_words[tokens]]].tolist())
