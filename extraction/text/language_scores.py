"""Score texts for each language that has a table of word frequencies: naive Bayes over its commonest words."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain, compress, starmap
from struct import Struct
from typing import NamedTuple

import numpy as np

from extraction.arrays import Bools, Floats, Ints, group, look_up, run_starts, totals
from extraction.models import MODELS
from extraction.text.cache import WordCache
from extraction.text.tokens import LETTER, index_words
from extraction.text.word_table import ZIPF_SCALE

_TABLE_WORDS = 3000  # of each language
_LETTER_WORDS = 100  # words of one letter are among the first so many; they are not counted, since code is full of them
_UNLISTED_ZIPF = 3.2  # of any other word
_SHORT_WORD_CHARS = 3
_READ_CHARS = 400  # of each text
_BATCH_TEXTS = 2000
_TELLTALE_RANKS, _TELLTALE_LEAD = 400, 0.7  # in Zipf frequency
_MIN_TELLTALES, _TELLTALE_CHARS = 2, 120
_SMALL_WORD_SHARE, _SHORT_WORD_SHARE = (
    0.7,
    0.35,
)  # in prose, about so many words have no capital, and of those are short
# Chinese, Japanese and Korean are told by their script: a run of it stands for one of these words, several times over.
_KANA, _HAN, _HANGUL, _THAI = "あ", "一", "가", "ก"
_SCRIPT_ZIPFS = {"ja": {_KANA: 6.0, _HAN: 5.9}, "zh": {_HAN: 6.0}, "ko": {_HANGUL: 6.0}}
_SCRIPTS = {
    _KANA: re.compile("[ぁ-ヺ]"),
    _HANGUL: re.compile("[가-힣]"),
    _HAN: re.compile("[㐀-鿿]"),
    _THAI: re.compile("[\u0e00-\u109f\u1780-\u17d3]"),  # and its neighbours, which also lack spaces and a table
}
_RECORD = Struct("4q")  # of `_read_chunk`
_WORD = re.compile(rf"\W*(?:\w{{1,4}}['’](?=\w{{3}}))?((?:(?![\d_]){LETTER}){{2,}})(?:['’]\w\w?)?\W*")


class _Table(NamedTuple):
    hashes: Ints  # of the words, sorted
    scores: Ints  # a row for each word and a last one of zeros, a column for each language; in steps of 1 / ZIPF_SCALE
    coverage: Floats  # for each language, the share of ordinary text that its listed words make up


class LanguageScores(NamedTuple):
    """Arrays with a row for each text. `scores`, `fits` and `strays` have a column for each of `scored_languages`."""

    words: Floats
    scores: Floats  # log10 of the text's likelihood, from a base that is the same for all languages
    fits: Floats  # how many of its words the language lists, over how many it would list of ordinary text
    strays: (
        Floats  # how many of its short words the language lacks; unlike the fit, this does not vary with the subject
    )
    short_words: Floats


@cache
def scored_languages() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in (MODELS / "words").glob("*.npz")))


def _commonest_words(code: str) -> tuple[list[str], Floats, float]:
    """With their Zipf frequencies, and the share of ordinary text that they make up."""
    if code in _SCRIPT_ZIPFS:
        return list(_SCRIPT_ZIPFS[code]), np.array(list(_SCRIPT_ZIPFS[code].values())), 1
    with np.load(MODELS / "words" / f"{code}.npz") as arrays:
        start = arrays["words"][: 24 * _TABLE_WORDS].tobytes().decode(errors="ignore")
        words = start.casefold().split("\n", _TABLE_WORDS)[:-1]
        zipf = arrays["zipf"][1 : len(words) + 1] / ZIPF_SCALE
    shares = 10 ** (zipf - 9)
    letters = shares[:_LETTER_WORDS] @ [len(word) == 1 for word in words[:_LETTER_WORDS]]
    return words, zipf, (shares.sum() - letters) / (1 - letters)


@cache
def _table() -> _Table:
    """Words are kept as their hashes, which take a tenth of the memory."""
    words, zipfs, coverage = zip(*map(_commonest_words, scored_languages()), strict=True)
    hashes, rows = group(np.fromiter(map(hash, chain.from_iterable(words)), np.int64))
    scores = np.zeros((len(hashes) + 1, len(words)), np.uint8)
    columns = np.arange(len(words)).repeat(list(map(len, words)))
    scores[rows, columns] = (np.concatenate(zipfs) - _UNLISTED_ZIPF) * ZIPF_SCALE
    return _Table(hashes, scores, np.array(coverage))


def _read_chunk(chunk: str) -> tuple[int, int, bool, bool]:
    """For a chunk of text: its word's hash, how many words it counts as, and whether it is capitalised, or short."""
    if not chunk.isascii() and max(chunk) >= _THAI:
        sizes = {word: len(script.findall(chunk)) for word, script in _SCRIPTS.items()}
        if size := sum(sizes.values()):
            return hash(next(word for word in sizes if 10 * sizes[word] >= size)), (size + 1) // 2, False, False
    if len(chunk) == 1 or not chunk.isalpha():
        if not (match := _WORD.fullmatch(chunk)):
            return 0, 0, False, False
        chunk = match[1]
    return hash(chunk.casefold()), 1, chunk != chunk.lower(), len(chunk) <= _SHORT_WORD_CHARS


_CHUNKS = WordCache(lambda chunks: starmap(_RECORD.pack, map(_read_chunk, chunks)))


@cache
def telltale_words(code: str) -> frozenset[str]:
    """The language's commonest words that are far rarer in every other."""
    table, words = _table(), _commonest_words(code)[0][:_TELLTALE_RANKS]
    scores = table.scores[table.hashes.searchsorted(list(map(hash, words)))] / ZIPF_SCALE
    is_telltale = scores[:, scored_languages().index(code)] >= np.sort(scores)[:, -2] + _TELLTALE_LEAD
    return frozenset(word for word in compress(words, is_telltale) if len(word) > 1)


def score_languages(texts: Sequence[str], *, capitalised: bool = False, likely: str = "") -> LanguageScores:
    """Score the start of each text. Capitalised words may be names, so they count only if asked for.

    To save time, a text that opens with several telltale words of the `likely` language is taken to be plainly in it.
    """
    count = len(scored_languages())
    words, short_words = np.zeros((2, len(texts)))
    scores, fits, strays = np.zeros((3, len(texts), count), np.float32)
    scored = LanguageScores(words, scores, fits, strays, short_words)
    is_plain = np.zeros(len(texts), bool)
    if likely:
        among, column = telltale_words(likely).intersection, scored_languages().index(likely)
        is_plain[:] = [len(among(text[:_TELLTALE_CHARS].split(" "))) >= _MIN_TELLTALES for text in texts]
        words[is_plain] = [text.count(" ", 0, _READ_CHARS) * _SMALL_WORD_SHARE for text in compress(texts, is_plain)]
        scores[:, column], fits[:, column], short_words[:] = 2 * words, 1, _SHORT_WORD_SHARE * words
    others = np.flatnonzero(~is_plain)
    for start in range(0, len(others), _BATCH_TEXTS):
        rows = others[start : start + _BATCH_TEXTS]
        for values, found in zip(scored, _score_batch([texts[row] for row in rows.tolist()], capitalised), strict=True):
            values[rows] = found
    return scored


def _score_batch(texts: Sequence[str], capitalised: bool) -> LanguageScores:
    table = _table()
    split = [text[:_READ_CHARS].split() for text in texts]
    chunks, ids = index_words(chain.from_iterable(split))
    records = np.frombuffer(_CHUNKS.records(chunks), np.int64)
    hashes, counts, has_capital, is_short = records.reshape(len(chunks), -1).T
    counts = counts if capitalised else counts * (1 - has_capital)
    rows, is_listed = look_up(table.hashes, hashes)
    scores = table.scores[np.where(is_listed, rows, -1)]
    owners = np.arange(len(texts)).repeat(list(map(len, split)))

    def sums(weights: Ints, values: Ints | Bools) -> Floats:
        """For each text, the sum of its chunks' rows of `values`, times their weights."""
        used = weights[ids] > 0
        rows = (values * weights[:, None].astype(np.uint16))[ids[used]]
        firsts = np.flatnonzero(run_starts(owners[used]))
        summed = np.zeros((len(texts), values.shape[1]), np.float32)
        summed[owners[used][firsts]] = np.add.reduceat(rows, firsts, dtype=np.uint16)
        return summed

    words, short_words = (totals(owners, len(texts), weights[ids]) for weights in (counts, counts * is_short))
    fits = sums(counts * is_listed, scores > 0) / np.maximum(words, 1)[:, None] / table.coverage
    strays = sums(counts * is_short, scores == 0)
    return LanguageScores(words, sums(counts * is_listed, scores) / ZIPF_SCALE, fits, strays, short_words)
