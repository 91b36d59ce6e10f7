"""A text's Sequitur grammar, for people to read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from extraction.arrays import Ints, firsts
from extraction.language_detection import detect_language
from extraction.methods.grammar import infer_grammar
from extraction.methods.sequitur import DELIMITER, symbols_of
from extraction.text.clean import split_paragraphs
from extraction.text.corpus import Corpus
from sitegist.ranking.config import RankingConfig

Symbols = Literal["nouns", "words", "characters"]
DELIMITER_SIGN = "|"


@dataclass(frozen=True)
class Rule:
    name: str  # "S", or "<1>" for the most frequent rule and so on
    symbols: list[str]
    frequency: int  # how often its expansion occurs in the derivation of the input
    expansion: list[str]


def grammar(text: str | Iterable[str], symbols: Symbols = "nouns", language: str | None = None) -> list[Rule]:
    """The start rule, then the others from the most frequent.

    A text is read as Liu's `nouns` (with adjectives and conjunctions, and "|" for the rest), as `words` or as
    `characters`. Anything else is taken as the symbols themselves.
    """
    if symbols not in ("nouns", "words", "characters"):
        raise ValueError(f"symbols cannot be {symbols!r}; choose from nouns, words, characters")
    if isinstance(text, str) and symbols == "nouns":
        code = language or detect_language(text) or "en"
        corpus = Corpus.of([split_paragraphs(text)], RankingConfig().language(code))
        numbers = symbols_of(corpus)
        word_ids = corpus.ids[firsts(numbers, len(corpus.vocabulary) + 1)[numbers]]
        names = np.where(numbers == DELIMITER, DELIMITER_SIGN, np.array(corpus.vocabulary.words, object)[word_ids])
        return _rules(numbers, names.tolist())
    items = text.split() if isinstance(text, str) and symbols == "words" else list(text)
    numbering: dict[str, int] = {}
    return _rules(np.array([numbering.setdefault(item, len(numbering)) for item in items], dtype=np.intp), items)


def _rules(numbers: Ints, items: Sequence[str]) -> list[Rule]:
    """Infer the grammar of the symbols `numbers`, and write each symbol as its text in `items`."""
    found = infer_grammar(numbers)
    used, starts = found.derivation
    first_starts = starts[firsts(used, len(found.sizes))]
    order = [0, *(np.lexsort((first_starts[1:], -found.frequencies[1:])) + 1).tolist()]
    names = dict(zip(numbers.tolist(), items, strict=True)) | {-rule: f"<{n}>" for n, rule in enumerate(order) if n}
    return [
        Rule(
            name=names[-rule] if rule else "S",
            symbols=[names[symbol] for symbol in found.body(rule)],  # a negative symbol refers to that rule
            frequency=int(found.frequencies[rule]),
            expansion=list(items[first_starts[rule] : first_starts[rule] + found.lengths[rule]]),
        )
        for rule in order
    ]
