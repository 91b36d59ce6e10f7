"""Choose the sentence that best introduces a site, then good ones that cover its other key phrases."""

import numpy as np

from extraction.arrays import Floats
from extraction.gist.site.sentences.shortlist import Shortlist

KEY_SENTENCES = 5
COVERAGE = 0.1  # what phrases that no earlier sentence holds add to a sentence's worth
WORTH_QUOTING = 0.25
_ONCE_COVERED = 0.15  # the share of its score that a phrase keeps for each sentence that holds it
_MOST_ALIKE = 0.45  # of the shorter sentence's stems


def key_sentences(shortlist: Shortlist, worth: Floats) -> list[str]:
    if not len(shortlist):
        return []
    chosen = [int(worth.argmax())]
    # After another sentence than its own neighbour, "His" or "However" would mislead.
    is_open = ~shortlist.reading.corpus.cue("refers_back")[shortlist.starts]
    uncovered = shortlist.choice.scores.copy()
    uncovered[shortlist.phrases_of(chosen[0])] *= _ONCE_COVERED
    while len(chosen) < KEY_SENTENCES:
        gains = is_open * (worth + COVERAGE * np.sqrt(shortlist.sum_over_phrases(uncovered)))
        best = int(gains.argmax())
        if gains[best] < WORTH_QUOTING:
            break
        is_open[best] = False
        if not any(_are_alike(shortlist.stems_of(best), shortlist.stems_of(earlier)) for earlier in chosen):
            chosen.append(best)
            uncovered[shortlist.phrases_of(best)] *= _ONCE_COVERED
    return list(map(shortlist.text, chosen))


def _are_alike(one: set[int], other: set[int]) -> bool:
    return one == other or len(one & other) > _MOST_ALIKE * min(len(one), len(other))
