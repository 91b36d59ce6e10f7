"""The distinct words of a corpus, with the traits, stems, frequency and vector of each."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cached_property, lru_cache, partial
from struct import Struct

import numpy as np
from xxhash import xxh3_64_intdigest

from extraction.arrays import Bools, Floats, Ints, distinct, group, largest, look_up, unit_vectors
from extraction.text.cache import WordCache
from extraction.text.language import Language
from extraction.text.tagger import lower_case
from extraction.text.tokens import MAX_WORD_CHARS
from extraction.text.vector_table import vector_table
from extraction.text.word_classes import likely_classes
from extraction.text.word_index import hashes_of

# A phrase's key is the sum of its stems' hashes, each times a further power of this, modulo 2**64.
KEY_BASE = 0x9E3779B97F4A7C15

FEATURE_DIMENSIONS = 128  # the rankers read only this much of each word's vector, to save time
_CENTROID_WORDS = 200


class Trait(IntEnum):
    """Bit flags that describe a word's spelling and the word lists that it is in."""

    WORD = 1  # has a letter, and is no address, time or contraction
    NUMBER = 2
    STOP = 4
    CAPITAL = 8  # begins with a capital
    UPPER = 16  # all of its letters are capitals
    MIXED = 32  # a capital after the first letter, as in "iPhone"
    DIGIT = 64
    POSSESSIVE = 128
    LINKING = 256  # one of the language's linking words
    CONJUNCTION = 512
    FULL_STOP = 1024  # may end a sentence
    CODE = 2048  # an identifier or file name
    HYPHEN = 4096
    INITIAL = 8192  # a single capital
    DOT = 16384
    LOWER = 32768  # its letters have case, and none is a capital


_RECORD = Struct("<QqHH?")
_FIELDS = np.dtype([("hash", "<u8"), ("folded", "<i8"), ("stem_count", "<u2"), ("traits", "<u2"), ("dotted", "?")])
_HYPHENS = re.compile(r"[-‐‑]")
_NOT_A_WORD = re.compile(r"://|@|^www\.|^'|n't$|\d:\d")
_CODE = re.compile(r"_(?!innen)(?!(?<=er_)in$)|\.(?!js$)[a-z]{2,}$")
_NUMBER = re.compile(r"\d[\d.,:/-]*\+?")
_MARKS = {"'s": Trait.POSSESSIVE, "'": Trait.POSSESSIVE, ".": Trait.FULL_STOP | Trait.DOT} | dict.fromkeys(
    "!?。！？।؟", Trait.FULL_STOP
)


def fold(word: str) -> str:
    """The word without differences of case, apostrophe or Unicode form."""
    if word.isascii():
        return word.lower()
    return lower_case(unicodedata.normalize("NFKC", word)).replace("’", "'")


def stems_of(word: str, language: Language) -> list[str]:
    """One stem for each part, so that "open-source" counts with "open source"."""
    folded = language.conjunction if word == "&" else fold(word)
    if folded.isalpha():
        return [language.stem(folded)]
    if folded in ("'s", "'", "."):
        return []
    return [language.stem(part.rstrip(".")) for part in _HYPHENS.split(folded)]


def _traits(word: str, folded: str, language: Language) -> int:
    traits = 0
    if word == "&" or folded == language.conjunction:
        return Trait.WORD | Trait.STOP | Trait.CONJUNCTION | Trait.LOWER * (not word[0].isupper())
    if len(word) > MAX_WORD_CHARS:
        return 0
    if not word.isalpha():
        if _NUMBER.fullmatch(word):
            return Trait.NUMBER
        if _NOT_A_WORD.search(folded) or not any(map(str.isalpha, word)):
            return _MARKS.get(folded, 0)
        traits |= Trait.DIGIT * any(map(str.isdigit, word))
        traits |= Trait.CODE * bool(_CODE.search(word)) | Trait.HYPHEN * ("-" in word)
    if word.islower():
        traits |= Trait.LOWER
    elif word != word.lower():
        traits |= Trait.CAPITAL * word[0].isupper()
        if word.isupper():
            traits |= Trait.INITIAL if len(word) == 1 else Trait.UPPER * (folded[-1] != "'")
        elif not (word[0].isupper() and word.istitle()):
            traits |= Trait.MIXED
    if (
        folded in language.stop_words
        or folded[-1] == "'"
        or (language.stop_pattern and language.stop_pattern.search(folded))
    ):
        traits |= Trait.STOP
        if folded not in language.tagger.function_words:  # a user's stop word is one as an acronym too
            traits &= ~Trait.UPPER
    if folded in language.linking_words:
        traits |= Trait.LINKING
    return traits | Trait.WORD


def _word_records(language: Language, words: list[str]) -> Iterator[bytes]:
    """What is known of each word alone, packed as `_FIELDS` so that NumPy can read many at once."""
    all_folded = list(map(fold, words))
    for word, folded, folded_hash in zip(words, all_folded, hashes_of(all_folded).tolist(), strict=True):
        stems, key = stems_of(word[:MAX_WORD_CHARS], language), 0
        for stem in reversed(stems):
            key = (key * KEY_BASE + xxh3_64_intdigest(stem.encode(errors="replace"))) % 2**64
        yield _RECORD.pack(key, folded_hash, len(stems), _traits(word, folded, language), word.endswith("."))


@lru_cache(maxsize=8)
def _word_cache(language: Language) -> WordCache:
    return WordCache(partial(_word_records, language))


class Vocabulary:
    """Each array has an entry for each of `words`. A hyphenated word has several stems, and one hash of them."""

    def __init__(self, words: list[str], language: Language) -> None:
        self.words = words
        self.language = language
        records = np.frombuffer(_word_cache(language).records(words), _FIELDS)
        self.hashes: Ints = records["hash"].copy()
        self.stem_counts: Ints = records["stem_count"].astype(np.intp)
        self.traits: Ints = records["traits"].copy()
        self.ends_with_dot: Bools = records["dotted"].copy()
        self.folded_hashes: Ints = records["folded"].copy()  # as from `hashes_of`

    def __len__(self) -> int:
        return len(self.words)

    def has(self, trait: int) -> Bools:
        found: Bools = self.traits & int(trait) != 0
        return found

    def among(self, words: Iterable[str]) -> Bools:
        """Whether each word, once folded, is one of these."""
        hashes, of_words = self._folded_forms
        numbers, is_here = look_up(hashes, hashes_of(words))
        found = np.zeros(len(hashes), dtype=bool)
        found[numbers[is_here]] = True
        return found.take(of_words)

    @cached_property
    def _folded_forms(self) -> tuple[Ints, Ints]:
        return group(self.folded_hashes)

    @cached_property
    def stem_numbers(self) -> Ints:
        """For each word, a number that it shares with the words of the same stem."""
        return group(self.hashes)[1]


class WordFeatures:
    """The frequency, vector and classes of each word of a vocabulary."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._words, table = vocabulary.words, vocabulary.language.word_table
        self.zipf: Floats = table.zipf[table.index.numbers_by_hash(vocabulary.folded_hashes)]
        compounds = np.flatnonzero(vocabulary.has(Trait.HYPHEN))
        self.zipf[compounds] = table.zipf_of_compounds(self._folded(compounds))
        if vocabulary.language.segmenter:
            unlisted = np.flatnonzero(self.zipf <= table.zipf[0])
            self.zipf[unlisted] = table.zipf_with_affix(self._folded(unlisted))
        # Filled from the top, as few words are asked for. Row 0 is for those without a vector.
        self._vectors = np.empty((len(vocabulary) + 1, FEATURE_DIMENSIONS), dtype=np.float32)
        self._vectors[0] = 0
        self._rows, self._filled = np.zeros(len(vocabulary), dtype=np.intp), 1
        self._is_pending = vocabulary.has(Trait.WORD) & ~vocabulary.has(Trait.CODE)

    def _folded(self, words: Ints) -> list[str]:
        return [fold(self._words[word]) for word in words.tolist()]

    def vectors(self, words: Ints) -> Floats:
        """Of length one, or zero for numbers, marks and identifiers. A word is looked up when first asked for."""
        if len(new := distinct(words[self._is_pending[words]])):
            found = vector_table().vectors(self._folded(new), FEATURE_DIMENSIONS)
            start, self._filled = self._filled, self._filled + len(new)
            self._vectors[start : self._filled] = unit_vectors(found)
            self._rows[new], self._is_pending[new] = np.arange(start, self._filled), False
        return self._vectors.take(self._rows[words], axis=0)

    def centroid(self, weights: Floats) -> Floats:
        """The direction of the heaviest words' weighted sum, given a weight for each word."""
        heaviest = largest(weights, _CENTROID_WORDS)
        return unit_vectors(weights[heaviest].astype(np.float32) @ self.vectors(heaviest))

    def classes(self, words: Ints) -> Floats:
        """For each of these words, how likely each of `CLASSES` is."""
        different, numbers = group(words)
        return likely_classes(self.vectors(different))[numbers]
