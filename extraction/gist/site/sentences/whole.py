"""A site's sentences and lines, and which of them can be quoted alone."""

import numpy as np

from extraction.arrays import Flags, Ints
from extraction.gist.site.reading import Reading
from extraction.text.roles import Role
from extraction.text.vocabulary import Trait

SHORTEST, LONGEST = 6, 55  # words
_QUESTION_MARKS = ("?", "؟")
_OPENING_MARKS, _CLOSING_MARKS = ("(", "[", "“"), (")", "]", "”")
_NOT_OF_PROSE = ("|", "...", "©", "»", "{", "<", "=")


class Sentences:
    """Every array has an entry for each sentence or line of the site."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        corpus = self.corpus = reading.corpus
        self.starts: Ints = np.flatnonzero(corpus.opens_sentence)
        self.ends: Ints = np.append(self.starts[1:], len(corpus))
        self.lasts: Ints = self.ends - 1 - corpus.is_end[self.ends - 1]
        self.texts = corpus.paragraphs[self.starts]
        self.words = self._count(corpus.has(Trait.WORD))
        self.whole: Flags = self._are_statements() & self._are_tidy() & self._are_in_prose()

    def of_tokens(self, tokens: Ints) -> Ints:
        return self.starts.searchsorted(tokens, side="right") - 1

    def _count(self, flags: Flags) -> Ints:
        counts: Ints = np.add.reduceat(flags, self.starts, dtype=np.intp)
        return counts

    def _are_statements(self) -> Flags:
        """With a verb and a full stop. The home page's description of the site may lack one of the two."""
        corpus = self.corpus
        stopped = corpus.has(Trait.FULL_STOP)[self.lasts] & ~corpus.spelt(_QUESTION_MARKS)[self.lasts]
        has_verb = self._count(corpus.roles == Role.VERB) > 0 if corpus.language.is_tagged else stopped
        ends_in_word = corpus.has(Trait.WORD)[self.lasts]
        describes_site = self.reading.zones.of_texts["home description"][self.texts]
        statements: Flags = stopped & has_verb | describes_site & (stopped | has_verb & ends_in_word)
        return statements

    def _are_tidy(self) -> Flags:
        corpus = self.corpus
        tidy: Flags = (
            (corpus.has(Trait.WORD) & ~corpus.has(Trait.LOWER))[self.starts]
            & (self._count(corpus.spelt(_OPENING_MARKS)) == self._count(corpus.spelt(_CLOSING_MARKS)))
            & (self._count(corpus.spelt(['"'])) % 2 == 0)
            & (self._count(corpus.spelt(_NOT_OF_PROSE)) == 0)
            & (self.words >= SHORTEST)
            & (self.words <= LONGEST)
        )
        return tidy

    def _are_in_prose(self) -> Flags:
        zones = self.reading.zones
        in_prose = zones.any_of("narrative", "content", "description", "owner fact") & ~zones.notices
        found: Flags = in_prose[self.texts] & ~self.corpus.in_title_case[self.starts]
        return found
