"""Precision, recall and F of ranked phrases against gold ones."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any
from unicodedata import normalize

import Stemmer
from msgspec import Struct

from extraction.text.language import load_language
from sitegist.documents.document import Document, GoldSource, gold_documents
from sitegist.documents.keyphrases import rank_document
from sitegist.ranking.config import RankingConfig, RankingOptionError, language_code, method_options
from storage.records import GIST
from userfiles.inputs import FileName, InputError, decode_json_lines, file_label, read_bytes

CUTOFFS = (5, 10, 15, 20, 30, 40, 60, 80, 100)  # Liu's
BASELINE = "frequency"
_SURPLUS = 10  # rank this many times the largest cut-off, since duplicates and single words may be dropped
_PORTER: Callable[[str], str] = Stemmer.Stemmer("porter").stemWord
_WORD = re.compile(r"[^\W_]+[+#]*")


@dataclass(frozen=True)
class Score:
    """Means over documents, from 0 to 1."""

    method: str
    cutoff: int
    precision: float
    recall: float
    f: float
    documents: int


class _PredictedPhrase(Struct):
    phrase: str


class _Prediction(Struct):
    id: str | int
    phrases: list[str | _PredictedPhrase]


def evaluate(
    gold: GoldSource | Iterable[GoldSource],
    methods: str | Sequence[str] = (GIST, BASELINE),
    *,
    predictions: Iterable[FileName] = (),
    cutoffs: Sequence[int] = CUTOFFS,
    multiword: bool = False,
    language: str | None = None,
    **options: Any,
) -> list[Score]:
    """Score methods, and files of `{"id", "phrases"}` lines, against documents with known key phrases.

    `multiword` leaves out one-word phrases, gold and found, as Liu does. Each method takes only its own options.
    """
    if not cutoffs or min(cutoffs) < 1:
        raise RankingOptionError("a cut-off must be a whole number from 1")
    names = [methods] if isinstance(methods, str) else methods
    configs = [
        RankingConfig.parse(method=name, top=_SURPLUS * max(cutoffs), **method_options(name, options)) for name in names
    ]
    documents = gold_documents(gold)
    for document in documents:
        document.language = language or document.language
    found = {file_label(file): read_predictions(file, documents) for file in predictions}
    for config in configs:
        found[config.method] = [[item.phrase for item in rank_document(document, config)] for document in documents]
    return [score for name, lists in found.items() for score in score_lists(name, documents, lists, cutoffs, multiword)]


def read_predictions(file: FileName, documents: Sequence[Document]) -> list[list[str]]:
    """The phrases for each document. One that the file leaves out has none."""
    known = {str(document.id) for document in documents}
    found: dict[str, list[str]] = {}
    for number, line in decode_json_lines(read_bytes(file), file, _Prediction):
        if str(line.id) in found or str(line.id) not in known:
            problem = "comes twice" if str(line.id) in found else "is not among the gold documents"
            raise InputError(f"{file_label(file, number)}: the id {line.id!r} {problem}")
        found[str(line.id)] = [item if isinstance(item, str) else item.phrase for item in line.phrases]
    if not found:
        raise InputError(f"{file_label(file)}: it holds no predictions")
    return [found.get(str(document.id), []) for document in documents]


def score_lists(
    name: str,
    documents: Sequence[Document],
    lists: Sequence[Sequence[str]],
    cutoffs: Sequence[int] = CUTOFFS,
    multiword: bool = False,
) -> list[Score]:
    """Score a list of phrases for each document, at each cut-off.

    Precision divides by the cut-off, and gold phrases count even where the text lacks them.
    """
    matches = []
    for document, phrases in zip(documents, lists, strict=True):
        stemmer = _stemmer(document)
        if gold := set(_stemmed(document.keyphrases or [], str if document.stemmed else stemmer, multiword)):
            matches.append(([form in gold for form in _stemmed(phrases, stemmer, multiword)], len(gold)))
    if not matches:
        raise InputError(f"no gold phrase has {'two or more words' if multiword else 'a word'}")
    return [
        Score(
            method=name,
            cutoff=cutoff,
            precision=fmean(sum(hits[:cutoff]) / cutoff for hits, _ in matches),
            recall=fmean(sum(hits[:cutoff]) / gold_count for hits, gold_count in matches),
            f=fmean(2 * sum(hits[:cutoff]) / (cutoff + gold_count) for hits, gold_count in matches),
            documents=len(matches),
        )
        for cutoff in cutoffs
    ]


def _stemmed(phrases: Iterable[str], stem: Callable[[str], str], multiword: bool) -> list[tuple[str, ...]]:
    """The distinct phrases as stems in lower case. Punctuation only separates words."""
    split = (_WORD.findall(normalize("NFKC", phrase).lower()) for phrase in phrases)
    forms = (tuple(stem(word) if len(word) > 2 else word for word in words) for words in split)
    fewest_words = 2 if multiword else 1
    return [form for form in dict.fromkeys(forms) if len(form) >= fewest_words]


def _stemmer(document: Document) -> Callable[[str], str]:
    """English is matched by Porter's stems, as the published figures are."""
    code = language_code(document.language or "en")
    return _PORTER if code == "en" else load_language(code).stem
