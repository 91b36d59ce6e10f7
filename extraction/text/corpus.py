"""Documents as flat arrays with an entry for each token. Every phrase method works on these."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from extraction.arrays import Bools, Ints, offsets_of, previous, ranges
from extraction.text.language import Language
from extraction.text.pos import POS, pos_of_tags
from extraction.text.sentence_ends import SentenceEnds
from extraction.text.tokens import LINE_END_ID, PARAGRAPH_END_ID, tokenize
from extraction.text.vocabulary import KEY_BASE, Trait, Vocabulary

_INVERSE_BASE = pow(KEY_BASE, -1, 2**64)


@dataclass(frozen=True)
class Corpus:
    """The tokens of some documents, concatenated.

    Each paragraph ends with a marker token, so the indexes just before and after a word are always valid.
    """

    vocabulary: Vocabulary
    ids: Ints  # into the vocabulary
    spaced: Bools  # whether a space comes before the token
    paragraph_documents: Ints  # each paragraph's document, ascending
    known_tags: Ints | None = None  # given by a segmenter, or by `take` to save tagging again

    @classmethod
    def of(cls, documents: Sequence[Sequence[str]], language: Language) -> "Corpus":
        """Analyse documents, each a sequence of paragraphs."""
        numbers = np.repeat(np.arange(len(documents)), list(map(len, documents)))
        return cls.of_paragraphs([paragraph for document in documents for paragraph in document], numbers, language)

    @classmethod
    def of_paragraphs(cls, paragraphs: Sequence[str], documents: Ints, language: Language) -> "Corpus":
        words, ids, spaced, tags = tokenize(paragraphs, language.segmenter)
        return cls(Vocabulary(words, language), ids, spaced, documents, tags)

    def take(self, paragraphs: Ints, documents: Ints) -> "Corpus":
        """A corpus of these paragraphs, repeats allowed, as parts of these documents."""
        tokens = ranges(self.paragraph_starts[paragraphs], self.paragraph_sizes[paragraphs])
        return Corpus(self.vocabulary, self.ids[tokens], self.spaced[tokens], documents, self.tags[tokens])

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def language(self) -> Language:
        return self.vocabulary.language

    @cached_property
    def is_end(self) -> Bools:
        """Whether each token is the mark that ends a line or paragraph."""
        return self.ids <= LINE_END_ID

    @cached_property
    def paragraph_starts(self) -> Ints:
        return offsets_of(self.paragraph_sizes)

    @cached_property
    def paragraph_sizes(self) -> Ints:
        sizes: Ints = (self.ids == PARAGRAPH_END_ID).nonzero()[0] + 1
        sizes[1:] -= sizes[:-1].copy()
        return sizes

    @cached_property
    def paragraphs(self) -> Ints:
        """Each token's paragraph."""
        return np.arange(len(self.paragraph_sizes)).repeat(self.paragraph_sizes)

    @cached_property
    def documents(self) -> Ints:
        """Each token's document."""
        return self.paragraph_documents.repeat(self.paragraph_sizes)

    @property
    def document_count(self) -> int:
        """One more than the highest document number. Some documents may be empty."""
        return int(self.paragraph_documents[-1]) + 1 if len(self.paragraph_documents) else 0

    @cached_property
    def traits(self) -> Ints:
        return self.vocabulary.traits[self.ids]

    def has(self, trait: int) -> Bools:
        """Whether each token has any of these traits."""
        found: Bools = self.traits & int(trait) != 0
        return found

    @cached_property
    def content_words(self) -> Bools:
        """Words that are not stop words. Among ordinary text, "IT" and "WHO" are not "it" and "who"."""
        upper = self.has(Trait.UPPER)
        acronyms = upper & ~self.in_title_case
        acronyms[1:] &= ~upper[:-1]  # unless the words beside it are in capitals too
        acronyms[:-1] &= ~upper[1:]
        return self.has(Trait.WORD) & (~self.has(Trait.STOP) | acronyms)

    @cached_property
    def in_title_case(self) -> Bools:
        """Whether each token's paragraph is in title case, so that its capitals do not mark names."""
        plain = self.traits & (Trait.WORD | Trait.STOP | Trait.CAPITAL | Trait.MIXED | Trait.DIGIT) == int(Trait.WORD)
        titled: Bools = ~np.logical_or.reduceat(plain, self.paragraph_starts).repeat(self.paragraph_sizes)
        return titled

    @cached_property
    def tags(self) -> Ints:
        """Indexes into `language.tagger.tags`."""
        if self.known_tags is not None:
            return self.known_tags
        return self.language.tagger.tag(self.vocabulary.words, self.ids)

    @cached_property
    def pos(self) -> Ints:
        """Each token's `POS`: the tagger's choice, overruled where the spelling leaves no doubt."""
        pos = pos_of_tags(self.language.tagger)[self.tags]
        possessive = self.has(Trait.POSSESSIVE) & (pos == int(POS.JOINER)) & ~self.spaced
        nominal = pos <= int(POS.NUMBER)
        pos[self.has(Trait.STOP) & ~self.content_words & nominal] = POS.OTHER
        misread = pos >= int(POS.NUMBER)  # the tagger may take "C++" for a number or a verb
        pos[self.content_words & self.has(Trait.UPPER | Trait.MIXED) & misread & ~self.in_title_case] = POS.NAME
        pos[~self.has(Trait.WORD)] = POS.PUNCTUATION
        pos[self.has(Trait.NUMBER)] = POS.NUMBER
        pos[self.has(Trait.CONJUNCTION)] = POS.CONJUNCTION
        pos[possessive] = POS.JOINER
        pos[self._dots_of_initials] = POS.JOINER
        pos[self.is_end] = POS.END
        return pos

    def has_pos(self, pos: Bools) -> Bools:
        """Whether each token's part of speech is in this `pos_set`."""
        return pos.take(self.pos)

    def is_one_of(self, words: Iterable[str]) -> Bools:
        """Whether each token is one of these words, which are given in lower case."""
        return self.vocabulary.among(words).take(self.ids)

    def is_cue(self, name: str) -> Bools:
        """Whether each token is in the language's list of cue words of this name, in languages.toml."""
        return self.is_one_of(self.language.cues.get(name, ()))

    @cached_property
    def _dots_of_initials(self) -> Ints:
        """The dot of "Ada B. Cole", between capitalised words that are not stop words."""
        named = self.traits & (Trait.CAPITAL | Trait.STOP | Trait.UPPER) == int(Trait.CAPITAL)
        return np.flatnonzero(named[:-3] & self.has(Trait.INITIAL)[1:-2] & self.has(Trait.DOT)[2:-1] & named[3:]) + 2

    @cached_property
    def opens_sentence(self) -> Bools:
        """Whether each token is the first of a line or of a sentence."""
        return SentenceEnds(self.vocabulary, self.ids, self.spaced).openings()

    @cached_property
    def is_oblique(self) -> Bools:
        """Whether the words before each token have put it in a case that looks wrong alone, as in "des Hauses"."""
        if not (pattern := self.language.oblique_pattern):
            return np.zeros(len(self), dtype=bool)
        inflected = np.array([bool(pattern.search(word)) for word in self.vocabulary.words], dtype=bool)[self.ids]
        found: Bools = inflected & previous(self.has(Trait.WORD)) | previous(self.is_cue("genitive"))
        return found

    @cached_property
    def _key_sums(self) -> tuple[Ints, Ints]:
        """Prefix sums of a polynomial hash, from which `keys` gets any span's hash in constant time."""
        before = np.concatenate([[0], self.vocabulary.stem_counts[self.ids].cumsum()])
        powers, inverse_powers = (
            np.full(before[-1] + 1, base, dtype=np.uint64).cumprod()[before[:-1]] for base in (KEY_BASE, _INVERSE_BASE)
        )
        sums = np.zeros(len(self) + 1, dtype=np.uint64)
        (self.vocabulary.hashes[self.ids] * powers).cumsum(out=sums[1:])
        return sums, inverse_powers

    def keys(self, starts: Ints, ends: Ints) -> Ints:
        """Each span's key: a hash of its stems, which is the same in every corpus and process."""
        sums, inverse_powers = self._key_sums
        keys: Ints = (sums[ends] - sums[starts]) * inverse_powers[starts]
        return keys

    def text(self, start: int, end: int) -> str:
        """The tokens as they were written."""
        words = self.vocabulary.words
        pairs = zip(self.ids[start:end].tolist(), self.spaced[start:end].tolist(), strict=True)
        return "".join([" " * spaced + words[word] for word, spaced in pairs if word > LINE_END_ID]).lstrip()


def phrase_keys(phrases: Sequence[str], language: Language) -> Ints:
    corpus = Corpus.of([phrases], language)
    return corpus.keys(corpus.paragraph_starts, corpus.paragraph_starts + corpus.paragraph_sizes - 1)
