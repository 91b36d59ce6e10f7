"""Documents as flat arrays with one entry a token. Every phrase method counts over these."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from extraction.arrays import Flags, Ints, following, offsets_of, ranges, totals
from extraction.text.language import Language
from extraction.text.roles import Role, roles_of_tags
from extraction.text.tokens import LINE_END_ID, PARAGRAPH_END_ID, tokenize
from extraction.text.vocabulary import KEY_BASE, Trait, Vocabulary

_INVERSE_BASE = pow(KEY_BASE, -1, 2**64)


@dataclass(frozen=True)
class Corpus:
    """Each paragraph ends with a token of its own, so index -1 and the index after a word are always safe."""

    vocabulary: Vocabulary
    ids: Ints  # into the vocabulary
    spaced: Flags
    paragraph_documents: Ints  # for each paragraph; ascending
    known_tags: Ints | None = None

    @classmethod
    def of(cls, documents: Sequence[Sequence[str]], language: Language) -> "Corpus":
        """Analyse documents, each a sequence of paragraphs."""
        numbers = np.repeat(np.arange(len(documents)), list(map(len, documents)))
        return cls.of_paragraphs([paragraph for document in documents for paragraph in document], numbers, language)

    @classmethod
    def of_paragraphs(cls, paragraphs: Sequence[str], documents: Ints, language: Language) -> "Corpus":
        words, ids, spaced = tokenize(paragraphs, language.segmenter)
        return cls(Vocabulary(words, language), ids, spaced, documents)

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
    def is_end(self) -> Flags:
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

    def has(self, trait: int) -> Flags:
        """Whether each token has any of these traits."""
        found: Flags = self.traits & int(trait) != 0
        return found

    @cached_property
    def content_words(self) -> Flags:
        """Words that are not stop words. Among ordinary text, "IT" and "WHO" are not "it" and "who"."""
        upper = self.has(Trait.UPPER)
        acronyms = upper & ~self.in_title_case
        acronyms[1:] &= ~upper[:-1]  # unless the sentence is shouted
        acronyms[:-1] &= ~upper[1:]
        return self.has(Trait.WORD) & (~self.has(Trait.STOP) | acronyms)

    @cached_property
    def in_title_case(self) -> Flags:
        """Whether each token's paragraph capitalises all but its stop words, so that capitals say nothing."""
        plain = self.traits & (Trait.WORD | Trait.STOP | Trait.CAPITAL | Trait.MIXED | Trait.DIGIT) == int(Trait.WORD)
        titled: Flags = (totals(self.paragraphs, len(self.paragraph_sizes), plain) == 0).repeat(self.paragraph_sizes)
        return titled

    @cached_property
    def tags(self) -> Ints:
        """Indexes into `language.tagger.tags`."""
        if self.known_tags is not None:
            return self.known_tags
        return self.language.tagger.tag(self.vocabulary.words, self.ids)

    @cached_property
    def roles(self) -> Ints:
        """Each token's `Role`: the tagger's word, overruled where the spelling leaves no doubt."""
        roles = roles_of_tags(self.language.tagger)[self.tags]
        possessive = self.has(Trait.POSSESSIVE) & (roles == int(Role.JOINER)) & ~self.spaced
        nominal = roles <= int(Role.NUMBER)
        roles[self.has(Trait.STOP) & ~self.content_words & nominal] = Role.OTHER
        misread = roles >= int(Role.NUMBER)  # the tagger may take "C++" for a number or a verb
        roles[self.content_words & self.has(Trait.UPPER | Trait.MIXED) & misread & ~self.in_title_case] = Role.NAME
        roles[~self.has(Trait.WORD)] = Role.PUNCTUATION
        roles[self.has(Trait.NUMBER)] = Role.NUMBER
        roles[self.has(Trait.CONJUNCTION)] = Role.CONJUNCTION
        roles[possessive] = Role.JOINER
        roles[self._dots_of_initials] = Role.JOINER
        roles[self.is_end] = Role.END
        return roles

    def plays(self, roles: Flags) -> Flags:
        """Whether each token has a role in this `role_set`."""
        return roles.take(self.roles)

    def spelt(self, words: Iterable[str]) -> Flags:
        """Whether each token is one of these words, which are given in lower case."""
        return self.vocabulary.among(words).take(self.ids)

    def cue(self, name: str) -> Flags:
        """Whether each token is one of the language's words of this kind."""
        return self.spelt(self.language.cues.get(name, ()))

    @cached_property
    def _dots_of_initials(self) -> Ints:
        """The dot of "Ada B. Cole", between capitalised words that are not stop words."""
        named = self.traits & (Trait.CAPITAL | Trait.STOP | Trait.UPPER) == int(Trait.CAPITAL)
        return np.flatnonzero(named[:-3] & self.has(Trait.INITIAL)[1:-2] & self.has(Trait.DOT)[2:-1] & named[3:]) + 2

    @cached_property
    def opens_sentence(self) -> Flags:
        """Whether each token is the first of a line, or follows a full stop and perhaps a closing quote."""
        stop = self.has(Trait.FULL_STOP)
        stop[self._dots_of_initials] = False
        stop &= ~(self.has(Trait.DOT) & following(self.has(Trait.LOWER)))  # it ends an abbreviation, as in "Inc. is"
        stop[1:] |= stop[:-1] & ~self.spaced[1:] & (self.traits[1:] == 0)
        opens = np.ones(len(self), dtype=bool)
        apart = self.has(Trait.WORD | Trait.NUMBER) | self.spaced if self.language.segmenter else self.spaced
        opens[1:] = self.is_end[:-1] | (stop[:-1] & apart[1:] & ~self.is_end[1:])
        return opens

    @cached_property
    def _key_sums(self) -> tuple[Ints, Ints]:
        before = np.concatenate([[0], self.vocabulary.stem_counts[self.ids].cumsum()])
        powers, inverse_powers = (
            np.full(before[-1] + 1, base, dtype=np.uint64).cumprod()[before[:-1]] for base in (KEY_BASE, _INVERSE_BASE)
        )
        sums = np.zeros(len(self) + 1, dtype=np.uint64)
        (self.vocabulary.hashes[self.ids] * powers).cumsum(out=sums[1:])
        return sums, inverse_powers

    def keys(self, starts: Ints, ends: Ints) -> Ints:
        """A hash of each span's stems, the same in every corpus and process."""
        sums, inverse_powers = self._key_sums
        keys: Ints = (sums[ends] - sums[starts]) * inverse_powers[starts]
        return keys

    def text(self, start: int, end: int) -> str:
        """The tokens as they were written."""
        words = self.vocabulary.words
        pairs = zip(self.ids[start:end].tolist(), self.spaced[start:end].tolist(), strict=True)
        return "".join([" " * spaced + words[word] for word, spaced in pairs if word > LINE_END_ID]).lstrip()
