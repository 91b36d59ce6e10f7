"""Find where sentences begin. A mark ends none after an abbreviation, an initial or an ordinal, or inside a name."""

import re
from collections.abc import Callable
from functools import cache, cached_property, lru_cache

import numpy as np

from extraction.arrays import Bools, Ints, following, previous
from extraction.text.tokens import LINE_END_ID
from extraction.text.vocabulary import Trait, Vocabulary
from extraction.wordlists import load_wordlist

_OTHER_STOPS = ("!!", "!!!", "??", "???", "...", "....", "．", "｡", "։", "۔", "።", "॥")
_GOES_ON = frozenset(",;:、，")
_QUOTATIVES = ("と", "って")  # after a quotation, they go on with the Japanese sentence around it
_OPENERS = frozenset("([„“‘«\"'¿¡")
_UNSPACED_OPENERS = frozenset("「『（【《“")
_MAX_CLOSERS = 6  # tokens after a stop that still belong to its sentence, as in `.”)` or `.[12]`
_MAX_NAME_LINE = 20  # tokens
_MAX_CLIPPED_CHARS = 4  # a longer word before a dot is taken to be written in full, unless it is listed
_ORDINAL = re.compile(r"\d{1,3}|\d\d?\.\d\d?|\d\d?[-/]\d\d?|[IVX]{2,5}")
# One letter, or a few consonants that are not all capitals.
_CLIPPED = re.compile(r"[A-Za-zÀ-žΑ-ωА-я]|[B-DF-HJ-NP-TV-XZb-df-hj-np-tv-xz][b-df-hj-np-tv-xz]{1,3}")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]")  # U.S, Ph.D
_LISTS = ("leading", "numbering", "trailing", "naming", "labels", "months")


@cache
def _word_kinds(code: str) -> Callable[[str], frozenset[str]]:
    """A function that names the lists of abbreviations.toml that a word is in, and the shapes that it has."""
    tables = [load_wordlist("abbreviations").get(name, {}) for name in ("all", code)]
    patterns = {
        name: re.compile("|".join(word for table in tables for word in table.get(name, "").split())) for name in _LISTS
    }
    shapes = {"clipped": _CLIPPED, "dotted": _DOTTED} | ({"ordinal": _ORDINAL} if "ordinal_dot" in tables[1] else {})

    @lru_cache(maxsize=1 << 14)
    def kinds(word: str) -> frozenset[str]:
        forms = (word, word[:1].lower() + word[1:])
        listed = [name for name, pattern in patterns.items() if any(map(pattern.fullmatch, forms))]
        return frozenset(listed + [name for name, pattern in shapes.items() if pattern.fullmatch(word)])

    return kinds


class SentenceEnds:
    """Decides which marks of some tokens end a sentence. The arguments are those of a `Corpus`."""

    def __init__(self, vocabulary: Vocabulary, ids: Ints, spaced: Bools) -> None:
        self._vocabulary, self._ids, self._spaced = vocabulary, ids, spaced
        self._traits = vocabulary.traits[ids]
        self._is_end = ids <= LINE_END_ID
        self._kinds = _word_kinds(vocabulary.language.code)

    def openings(self) -> Bools:
        """Whether each token is the first of a line or of a sentence."""
        vocabulary, ids, is_end = self._vocabulary, self._ids, self._is_end
        opens = previous(is_end)
        is_stop = (vocabulary.has(Trait.FULL_STOP) | vocabulary.among(_OTHER_STOPS) | vocabulary.ends_with_dot)[ids]
        marks = np.flatnonzero(is_stop & ~following(is_end))
        # Most marks are a dot between a plain word and a capitalised function word, and need no closer look.
        is_plain = self._opens_plainly(marks)
        opens[marks[is_plain] + 1] = True
        names = self._marks_in_names(marks)
        for mark in marks[~is_plain].tolist():
            start = self._next_start(mark)
            if start and self._ends_sentence(mark, start) and not (names and self._around(mark) in names):
                opens[start] = True
        return opens

    def _opens_plainly(self, marks: Ints) -> Bools:
        words, before = self._vocabulary.words, self._ids[marks - 1].tolist()
        is_word = {word: len(words[word]) > _MAX_CLIPPED_CHARS and not self._kinds(words[word]) for word in set(before)}
        wanted = Trait.CAPITAL | Trait.STOP
        plain: Bools = (
            np.fromiter(map(is_word.__getitem__, before), bool, len(before))
            & (self._traits[marks] & Trait.DOT != 0)
            & (self._traits[marks + 1] & wanted == wanted)
        )
        return plain

    def _word(self, token: int) -> str:
        return self._vocabulary.words[self._ids.item(token)]

    def _has(self, token: int, trait: int) -> bool:
        return bool(self._traits.item(token) & int(trait))

    def _around(self, mark: int) -> tuple[str, ...]:
        return self._word(mark - 1).lower(), self._word(mark).lower(), self._word(mark + 1).lower()

    def _marks_in_names(self, marks: Ints) -> set[tuple[str, ...]]:
        """Each mark, with the words around it, that a title or heading has inside a name such as "Clang! Forge"."""
        ends = np.flatnonzero(self._is_end)
        lines = ends.searchsorted(marks)
        firsts, lasts = np.append(-1, ends)[lines] + 1, ends[lines] - 1
        traits = self._traits
        is_likely = (
            (lasts - firsts < _MAX_NAME_LINE)
            & (traits[lasts] & Trait.FULL_STOP == 0)
            & ((traits[marks - 1] & Trait.CAPITAL != 0) | (marks == firsts + 1))
            & (traits[marks + 1] & Trait.CAPITAL != 0)
        )
        names = set()
        for mark, first in zip(marks[is_likely].tolist(), firsts[is_likely].tolist(), strict=True):
            is_full_stop = self._has(mark, Trait.DOT) and len(self._word(mark - 1)) > _MAX_CLIPPED_CHARS
            if is_full_stop and mark > first + 1:
                continue
            after = mark + 1
            while self._has(after, Trait.CAPITAL):
                after += 1
            # A word in small letters after the capitals would be the verb of a new sentence.
            is_whole = not self._has(after, Trait.LOWER) or self._has(after, Trait.CONJUNCTION | Trait.LINKING)
            opens_line = mark == first + 1 and not self._has(mark + 1, Trait.STOP) and not self._has(after, Trait.STOP)
            if (is_whole and opens_line) if is_full_stop else (is_whole or opens_line):
                names.add(self._around(mark))
        return names

    def _next_start(self, mark: int) -> int | None:
        """Where the next sentence would begin: past the quotes, brackets and footnote numbers that follow the mark."""
        is_unspaced = self._vocabulary.language.segmenter and not self._word(mark).isascii()
        for token in range(mark + 1, mark + _MAX_CLOSERS):
            word = self._word(token)
            if self._is_end[token] or word in _GOES_ON or (word in _QUOTATIVES and token > mark + 1):
                return None
            if self._spaced[token] and not (word == "»" and self._spaced[token + 1]):  # French spaces its quotes
                return token
            if is_unspaced and (word in _UNSPACED_OPENERS or self._has(token, Trait.WORD | Trait.NUMBER)):
                return token
            if self._has(token, Trait.WORD) and not word.isdigit():  # a raised digit is a footnote's
                return token if self._vocabulary.language.segmenter and not word.isascii() else None
        return None

    def _ends_sentence(self, mark: int, start: int) -> bool:
        is_bracketed = self._word(start) in _OPENERS or self._word(start) in "-–—"
        if self._has(start + is_bracketed, Trait.LOWER):
            return False
        text = self._word(mark)
        if text == "." and not self._spaced[mark]:
            return self._dot_ends(mark - 1, self._word(mark - 1), start)
        return self._dot_ends(mark, text[:-1], start) if self._has(mark, Trait.WORD) else True

    def _dot_ends(self, token: int, word: str, start: int) -> bool:
        """Whether the dot after this word ends a sentence, given that no small letter follows."""
        kinds, before_number = self._kinds(word), self._word(start)[0].isdigit()
        if "leading" in kinds or (before_number and "numbering" in kinds):
            return False
        if "trailing" in kinds:
            if self._opens_sentence(token - 1) and self._has(token, Trait.CAPITAL):  # Acme Inc. Europe
                return self._is_function_word(start)
            return self._has(start, Trait.CAPITAL) and "trailing" not in self._kinds(self._word(start))
        if self._is_function_word(start) and not self._is_spaced_abbreviation(token):
            return True
        if "ordinal" in kinds:
            # A number after a noun or another number is a house's, a place in a race or part of a telephone number.
            counts = word[0].isdigit() and self._has(token - 1, Trait.CAPITAL | Trait.NUMBER)
            counts = counts and not self._opens_sentence(token - 1)
            is_date = before_number or "months" in self._kinds(self._word(start))
            return not is_date and ((counts and not self._has(token - 1, Trait.STOP)) or self._is_common_word(start))
        if kinds & {"clipped", "dotted", "naming"} or word != self._word(token):
            is_unit = self._has(token - 1, Trait.NUMBER) and not word.istitle() and not before_number
            is_unit = is_unit and not self._word(start).isupper()  # 5 p.m. EST
            is_label = "labels" in self._kinds(self._word(token - 1))
            return is_unit or is_label or (not word[0].isupper() and self._is_common_word(start))
        return True

    def _opens_sentence(self, token: int) -> bool:
        return token < 1 or bool(self._is_end[token - 1]) or self._has(token - 1, Trait.FULL_STOP)

    def _is_function_word(self, token: int) -> bool:
        """With its capital, such a word can only open a sentence. An initial, as in "J. A. Cole", is none."""
        is_initial = self._has(token, Trait.INITIAL) and self._has(token + 1, Trait.DOT)
        return self._has(token, Trait.STOP) and self._has(token, Trait.CAPITAL) and not is_initial

    def _is_spaced_abbreviation(self, token: int) -> bool:
        """As "z. B.", which is listed without its space."""
        return token > 1 and "leading" in self._kinds("".join(map(self._word, range(token - 2, token + 1))))

    def _is_common_word(self, token: int) -> bool:
        """Whether it has a capital here but none elsewhere in the text, and so is no name."""
        word = self._word(token)
        return word.istitle() and not self._vocabulary.language.capital_nouns and word.lower() in self._words

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(self._vocabulary.words)
