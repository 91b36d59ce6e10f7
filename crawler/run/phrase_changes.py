"""Which of the phrases that entered or left a summary show that the site has changed, and was not just reworded."""

from functools import cached_property
from itertools import compress

from crawler.run.subject import Version
from extraction.arrays import Floats, unit_vectors
from extraction.meaning.vectors import embed
from extraction.pages.wording import sentences_of
from extraction.text.vector_table import vector_table
from storage.records import Move

SAME_WORD = 0.6  # the cosine from which a word is taken for another's inflection or synonym
# The cosine from which a word's sentence is taken for another's rewording. An everyday word has many paraphrases.
SAME_SENTENCE, SAME_EVERYDAY_SENTENCE = 0.5, 0.35
EVERYDAY_ZIPF, COMMON_ZIPF = 4.2, 5.3  # words as frequent as the second say nothing of a subject
LEADING_RANKS = 5  # one phrase among these is a change by itself; further down it takes two
MISSED_SHARE = 0.25  # in a rewording, no stand-in is found for up to this share of the phrases with other words
MOST_REPLACED, MOST_USES = 1000, 20  # how many replaced sentences are compared, and how many that use a word


def notable_moves(old: Version, new: Version) -> tuple[list[Move], list[Move]]:
    """The phrases that entered the summary and are new to the site, and those that left both. None if too few did."""
    sides = _Additions(new, old), _Additions(old, new)
    entered, left = (side.phrases() for side in sides)
    ranks = [*entered.values(), *left.values()]
    is_slight = len(ranks) == 1 and ranks[0] > LEADING_RANKS
    if is_slight or len(ranks) <= MISSED_SHARE * sum(len(side.candidates) for side in sides):
        return [], []
    came = [Move(phrase, None, rank) for phrase, rank in entered.items()]
    return came, [Move(phrase, rank, None) for phrase, rank in left.items()]


class _Additions:
    """What one version of a site says that the other does not, in any words."""

    def __init__(self, site: Version, other: Version) -> None:
        self._site, self._other, self._table = site, other, vector_table()
        shared = {phrase.casefold() for phrase in other.phrases}
        # Its own phrases that have words which the other version lacks: each with its rank and those words.
        self.candidates = [
            (phrase, rank, words)
            for rank, phrase in enumerate(site.phrases, 1)
            if phrase.casefold() not in shared
            and (words := (set(self._table.split(phrase.casefold())) - other.words) & site.words)
        ]

    def phrases(self) -> dict[str, int]:
        """The candidates that are no rewording, with their ranks."""
        return {phrase: rank for phrase, rank, words in self.candidates if any(map(self._is_added, words))}

    def _is_added(self, word: str) -> bool:
        if (zipf := self._table.zipf([word])[0]) >= COMMON_ZIPF:
            return False
        if (self._replaced_words @ unit_vectors(self._table.vectors([word]))[0]).max() >= SAME_WORD:
            return False
        uses = [sentence for sentence in self._own_sentences if word in sentence][:MOST_USES]
        nearest = (embed(uses) @ self._replaced_sentences.T).max(axis=1)
        is_reworded = nearest >= (SAME_EVERYDAY_SENTENCE if zipf >= EVERYDAY_ZIPF else SAME_SENTENCE)
        return 2 * sum(map(len, compress(uses, is_reworded))) < sum(map(len, uses))

    @cached_property
    def _replaced_words(self) -> Floats:
        """The words that only the other version has, and those of its summary."""
        main = self._table.split(" ".join(self._other.phrases))
        return unit_vectors(self._table.vectors([*(self._other.words - self._site.words), *main, ""]))

    @cached_property
    def _own_sentences(self) -> list[str]:
        return _sentences_only_in(self._site, self._other)

    @cached_property
    def _replaced_sentences(self) -> Floats:
        return embed([*_sentences_only_in(self._other, self._site)[:MOST_REPLACED], ""])


def _sentences_only_in(site: Version, other: Version) -> list[str]:
    own, others = (
        sentences_of(text.casefold() for text in a.paragraphs if text not in b.paragraphs)
        for a, b in ((site, other), (other, site))
    )
    shared = set(others)
    return [sentence for sentence in own if sentence not in shared]
