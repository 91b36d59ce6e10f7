"""The tokeniser: a regular expression, and for Japanese and Chinese the segmenters of the `cjk` extra."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from extraction.arrays import Bools, Ints, offsets_of, ranges
from extraction.text.segmenters import SEGMENT_TAGS, Segmenter, Tagged
from extraction.wordlists import words_of_all_languages

# Two marker tokens that cannot occur in text. They are the first words of every vocabulary.
PARAGRAPH_END, LINE_END = "\x00", "\x01"
PARAGRAPH_END_ID, LINE_END_ID = 0, 1
MAX_WORD_CHARS = 80
_SPACED_LINE_END = f" {LINE_END} "

# Python's \w lacks the combining marks that many scripts write vowels with, and the joiners that some spell with.
LETTER = r"[\w\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e\u05f3\u05f4\u200c\u200d]"
_ABBREVIATIONS = "|".join(sorted(words_of_all_languages("abbreviations")))
_ELISIONS = "|".join(sorted(words_of_all_languages("elisions")))
# Marks that stand inside a word, mostly to name both genders at once.
_FRENCH_ENDING = r"(?:[flnstv]?es?|s|(?:t?rice|euse|se|ère|elle|ale|ive|enne|ienne|que|fe|x)s?)\b"
_INNER_MARK = rf"""
    (?<=[^\W\d_]) (?: (?:[:*∗·]|/-?) (?=[iI]nnen|in\b(?<![/]in)) | (?<=er)/-?(?=in\b)  # Kund:innen, Lehrer/in
    | [:*](?=(?:e[mnrs]?|[mnrs])\b)                       # jede*r, ein:e
    | [·‧⋅•∙](?={_FRENCH_ENDING}) | (?<=[lL])·(?=[lL])    # étudiant·e·s, col·legi
    | (?<=[A-ZÅÄÖ]):(?=[a-zäö]{{1,3}}\b)                  # EU:n, S:t
    | (?<=[a-zé]{{3}}) (?: /(?=(?:as?|es?|i|ka|czka|trice)\b) | /-(?=[a-z]) ) )  # niños/as, salarié/e
"""
_TOKEN = re.compile(
    rf"""
    [A-Za-z]+(?=[,;:)]$) | [a-z]{{3,}}(?=\.$)             # the commonest, matched first for speed
    | (?:https?://|www\.)\S*[\w/] | [\w.+-]+@[\w.-]*\w      # addresses, and amig@s
    | (?:[^\W\d_]\.){{2,}}(?!\w)                          # U.S., e.V.
    | (?:{_ABBREVIATIONS})\.(?!\w)
    | (?<![\w.])\.[A-Z]{{3,}}\b                           # .NET
    | (?i:{_ELISIONS})['’](?=[^\W\d_]{{2}})(?!ll\b)  # l'eau
    | (?i:(?:ca|wo|ai|sha)n['’]t\b | [^\W\d_]+?(?=n['’]t\b) | n['’]t\b | (?<=\w)['’](?:s|ll|re|ve|d|m)\b)
    | {LETTER}+
      (?: (?: [-‐‑&] | \.(?=[a-z\d]) | (?<=\d)[,:](?=\d) | (?<=[A-Z\d])/(?=[A-Z\d]+\b)
            | ['’](?!(?i:s|ll|re|ve|d|m)\b) | {_INNER_MARK} ) {LETTER}+ )*
      (?:(?<=[^\W\d_]{{3}})\(-?(?:innen|t?rice|euse|[a-zа-я]{{1,3}})\)[a-z]{{0,3}}(?!\w))?  # étudiant(e)s, child(ren)
      (?:\+\+|[+\#](?!\w))?                               # C++, C#
    | ([^\w\s])\1*
    """,
    re.VERBOSE,
)
UNSPACED = re.compile(r"([\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uff66-\uff9f]+)")


class Tokens(NamedTuple):
    """A text as its distinct `words`, and for each token its index among them."""

    words: list[str]
    ids: Ints  # each paragraph ends with PARAGRAPH_END
    spaced: Bools  # whether a space comes before the token
    tags: Ints | None  # indexes into SEGMENT_TAGS, if a segmenter was used


@lru_cache(maxsize=1 << 17)
def split_chunk(chunk: str) -> Sequence[str]:
    """The tokens of a chunk, which is a piece of text between white space."""
    if chunk.isalpha() or len(chunk) > MAX_WORD_CHARS:
        return (chunk,)
    return tuple(map(re.Match.group, _TOKEN.finditer(chunk)))


def _segment(segmenter: Segmenter, chunk: str) -> list[Tagged]:
    """As `split_chunk`, but with tags. Runs of Chinese characters or kana go to the segmenter."""
    tagged: list[Tagged] = []
    for index, part in enumerate(UNSPACED.split(chunk)):
        words = segmenter(part) if index % 2 else [(token, SEGMENT_TAGS[0]) for token in split_chunk(part)]
        if index % 2 and tagged and tagged[-1][0].isdigit() and len(words[0][0]) == 1:  # a counter, as in 2020年
            words[0] = (words[0][0], "NUM")
        tagged += words
    return tagged


def _chunks(paragraph: str) -> list[str]:
    """Paragraphs are split one by one, so that a large site's words are never all in memory at once."""
    chunks = paragraph.replace(PARAGRAPH_END, " ").replace(LINE_END, " ").replace("\n", _SPACED_LINE_END).split()
    chunks.append(PARAGRAPH_END)
    return chunks


def tokenize(paragraphs: Sequence[str], segmenter: Segmenter | None = None) -> Tokens:
    """Tokenise paragraphs. The pattern runs once for each distinct chunk, not once for each occurrence."""
    chunks, chunk_ids = index_words(chain.from_iterable(map(_chunks, paragraphs)))
    tagged = [_segment(segmenter, chunk) for chunk in chunks] if segmenter else []
    pieces = [[word for word, _ in each] for each in tagged] if segmenter else list(map(split_chunk, chunks))
    words, piece_ids = index_words(chain.from_iterable(pieces))

    sizes = np.fromiter(map(len, pieces), np.intp, len(pieces))
    offsets = offsets_of(sizes)
    opens_chunk = np.zeros(len(piece_ids), dtype=bool)
    opens_chunk[offsets] = True
    piece_of_token = ranges(offsets[chunk_ids], sizes[chunk_ids])
    tags = np.array([SEGMENT_TAGS.index(tag) for each in tagged for _, tag in each], dtype=np.uint8)
    return Tokens(
        words, piece_ids[piece_of_token], opens_chunk[piece_of_token], tags[piece_of_token] if tagged else None
    )


def index_words(items: Iterable[str]) -> tuple[list[str], Ints]:
    """The distinct items in order of appearance, after the two end marks, and each item's index among them."""
    numbers = defaultdict(count(LINE_END_ID + 1).__next__, {PARAGRAPH_END: PARAGRAPH_END_ID, LINE_END: LINE_END_ID})
    ids = np.fromiter(map(numbers.__getitem__, items), np.intp)
    return list(numbers), ids
