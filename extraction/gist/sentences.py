"""Candidates for a site's key sentences: find the whole sentences, shortlist the likeliest, and rank those."""

from typing import NamedTuple

import numpy as np

from extraction.arrays import Bools, Floats, Ints, distinct_pairs, following, offsets_of, ranges, totals
from extraction.gist.analysis import SiteAnalysis
from extraction.gist.selection import SelectedPhrases
from extraction.text.pos import POS
from extraction.text.tokens import LINE_END_ID, PARAGRAPH_END_ID
from extraction.text.vocabulary import Trait

MIN_WORDS, MAX_WORDS = 6, 55
_MIN_UNTAGGED_LEAD_WORDS = 10  # without a tagger, only its length tells a sentence from a slogan
_QUESTION_MARKS = ("?", "؟")
_OPENING_MARKS, _CLOSING_MARKS = ("(", "[", "“"), (")", "]", "”")
_NON_PROSE_MARKS = ("|", "...", "©", "»", "{", "<", "=")

SHORTLIST_SIZE = 150
RANKED_SENTENCES = 16


class SiteSentences:
    """All the sentences and lines of a site. One `is_whole` if it can be quoted alone."""

    def __init__(self, analysis: SiteAnalysis) -> None:
        self.analysis = analysis
        corpus = self.corpus = analysis.corpus
        self.starts: Ints = np.flatnonzero(corpus.opens_sentence)
        self.ends: Ints = np.append(self.starts[1:], len(corpus))
        self.lasts: Ints = self.ends - 1 - corpus.is_end[self.ends - 1]
        self.texts = corpus.paragraphs[self.starts]
        self.words = self._count(corpus.has(Trait.WORD))
        self.is_whole: Bools = self._are_statements() & self._are_well_formed() & self._are_in_prose()

    def of_tokens(self, tokens: Ints) -> Ints:
        """The sentence that each of these tokens is in."""
        return self.starts.searchsorted(tokens, side="right") - 1

    def _count(self, flags: Bools) -> Ints:
        counts: Ints = np.add.reduceat(flags, self.starts, dtype=np.intp)
        return counts

    def _are_statements(self) -> Bools:
        """With a verb and a full stop. A lead paragraph may lack the stop, and the home page's description either."""
        corpus = self.corpus
        stopped = corpus.has(Trait.FULL_STOP)[self.lasts] & ~corpus.is_one_of(_QUESTION_MARKS)[self.lasts]
        needs_verb = corpus.language.is_tagged and not corpus.language.verbless
        has_verb = self._count(corpus.pos == POS.VERB) > 0 if needs_verb else stopped
        ends_in_word = corpus.has(Trait.WORD)[self.lasts]
        describes_site = self.analysis.zones.of_texts["home description"][self.texts]
        statements: Bools = stopped & has_verb | describes_site & (stopped | has_verb & ends_in_word)
        return statements | self._are_unstopped_leads()

    def _are_unstopped_leads(self) -> Bools:
        """The sentences that close a paragraph near the top of a page without a full stop, and do not break off."""
        corpus, zones = self.corpus, self.analysis.zones
        is_lead = zones.any_of("home body", "about body", "opening")
        is_lead &= ~zones.any_of("heading", "link", "list", "table or code", "menu", "footer")
        if corpus.language.is_tagged:
            is_clause = self._count(corpus.pos == POS.VERB) > 0
        else:
            is_clause = (self._count(corpus.has(Trait.STOP)) > 1) & (self.words >= _MIN_UNTAGGED_LEAD_WORDS)
        is_last = corpus.ids[self.ends - 1] == PARAGRAPH_END_ID
        goes_on = following(corpus.has(Trait.LOWER)[self.starts])
        after_line = corpus.ids[self.starts - 1] == LINE_END_ID
        closes = (corpus.content_words | corpus.has(Trait.NUMBER))[self.lasts]
        leads: Bools = is_lead[self.texts] & is_clause & is_last & closes & ~goes_on & ~after_line
        return leads

    def _are_well_formed(self) -> Bools:
        corpus = self.corpus
        well_formed: Bools = (
            (corpus.has(Trait.WORD) & ~corpus.has(Trait.LOWER))[self.starts]
            & (self._count(corpus.is_one_of(_OPENING_MARKS)) == self._count(corpus.is_one_of(_CLOSING_MARKS)))
            & (self._count(corpus.is_one_of(['"'])) % 2 == 0)
            & (self._count(corpus.is_one_of(_NON_PROSE_MARKS)) == 0)
            & (self.words >= MIN_WORDS)
            & (self.words <= MAX_WORDS)
        )
        return well_formed

    def _are_in_prose(self) -> Bools:
        zones = self.analysis.zones
        in_prose = zones.any_of("narrative", "content", "description", "owner fact") & ~zones.small_print
        found: Bools = in_prose[self.texts] & ~self.corpus.in_title_case[self.starts]
        return found


class SentenceShortlist:
    """The whole sentences that are most prominent and contain the most key phrases, in the site's order.

    `numbers` are their indexes in `sentences`, and `phrases` are the occurrences of the key phrases.
    """

    def __init__(self, sentences: SiteSentences, selected: SelectedPhrases) -> None:
        self.sentences, self.selected, self.analysis = sentences, selected, sentences.analysis
        self.phrases = self.analysis.spans.only(selected.phrases)
        # Each pair of a sentence and a key phrase in it.
        self._pair_sentences, self._pair_phrases = distinct_pairs(
            sentences.of_tokens(self.phrases.starts), self.phrases.phrases
        )

        covered = totals(self._pair_sentences, len(sentences.starts), selected.scores[self._pair_phrases])
        prescore = np.log(self.analysis.zones.prominence)[sentences.texts] + np.sqrt(covered)
        is_whole = np.flatnonzero(sentences.is_whole)
        self.numbers: Ints = np.sort(is_whole[np.argsort(-prescore[is_whole].round(6), kind="stable")[:SHORTLIST_SIZE]])

        self.starts, self.ends = sentences.starts[self.numbers], sentences.ends[self.numbers]
        self.texts = sentences.texts[self.numbers]
        sizes = self.ends - self.starts
        self.tokens, self._offsets = ranges(self.starts, sizes), offsets_of(sizes)

    def __len__(self) -> int:
        return len(self.numbers)

    def text(self, sentence: int) -> str:
        return self.analysis.corpus.text(self.starts[sentence], self.ends[sentence])

    def sum_over_tokens(self, values: Floats | Bools) -> Floats:
        """For each sentence, the sum of its tokens' values. `values` has a row for each of `tokens`."""
        summed: Floats = np.add.reduceat(values, self._offsets, axis=0, dtype=np.float32)
        return summed

    def sum_over_phrases(self, values: Floats | Bools) -> Floats:
        """For each sentence, the sum of the values of the key phrases that it contains."""
        return totals(self._pair_sentences, len(self.sentences.starts), values[self._pair_phrases])[self.numbers]


class RankedSentence(NamedTuple):
    text: str
    relevance: float
    start: int  # its first token in the site's corpus
    end: int


def best_sentences(shortlist: SentenceShortlist, relevance: Floats) -> list[RankedSentence]:
    """The most relevant sentences, best first."""
    best = np.argsort(-relevance, kind="stable")[:RANKED_SENTENCES].tolist()
    return [
        RankedSentence(shortlist.text(one), float(relevance[one]), int(shortlist.starts[one]), int(shortlist.ends[one]))
        for one in best
    ]
