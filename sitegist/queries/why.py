"""The pages, sentences and ranks behind a phrase, and the pages behind a directory entry."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from extraction.results import Evidence, Phrase
from sitegist.queries.wording import WORD, stems
from storage.records import GIST, NARRATIVE, SITE_FIELDS, Row
from userfiles.escaping import as_cell

PhraseLists = Mapping[tuple[str, str], Sequence[Phrase]]  # by method and text
PageParagraphs = Mapping[str, Sequence[tuple[str, str]]]  # the kind and text of each, by page

MAX_SENTENCES = 5
_KINDS = (NARRATIVE, "content", "boilerplate")  # from the best to quote
_FIRST_KANA = "\u3040"
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)\"”][.!?])\s+(?=[A-Z\"“])|(?<=[。！？])")


@dataclass(frozen=True)
class Mention:
    page_url: str
    sentence: str


@dataclass(frozen=True)
class Explanation:
    phrase: str
    ranks: dict[str, int]  # by method; "kea/all" for a list from all text
    pages: list[str]
    sentences: list[Mention]
    page_count: int  # more than `pages` has only for a summary from 0.1.0


@dataclass(frozen=True)
class FieldSource:
    field: str
    value: str | bool | list[str]
    page_url: str

    def is_meant_by(self, text: str) -> bool:
        """Whether the text is the field's name or its value."""
        return text.strip().casefold() in (self.field, str(as_cell(self.value)).casefold())


class _Occurrence(NamedTuple):
    page_url: str
    kind: str
    sentence: str


def field_sources(row: Row, pages: Mapping[str, str]) -> list[FieldSource]:
    return [FieldSource(name, getattr(row, name), pages[name]) for name in SITE_FIELDS if name in pages]


def explain(phrase: str, lists: PhraseLists, paragraphs: PageParagraphs) -> Explanation:
    """Find where a phrase occurs and how it ranks. It need not be in the summary, whose pages it has if it is."""
    item, ranks = _as_listed(phrase, lists)
    found = sorted(_occurrences(item.phrase, paragraphs), key=lambda place: _KINDS.index(place.kind))
    evidence = located_evidence(item, paragraphs)
    pages = list(dict.fromkeys([*evidence.page_urls, *(place.page_url for place in found)]))
    page_count = item.pages if item.evidence else len(pages)
    counted = set(pages[:page_count])
    page_of = {evidence.sentence: evidence.sentence_url} if evidence.sentence_url else {}
    for place in found:
        if place.page_url in counted and not (page_of and place.kind == "boilerplate"):
            page_of.setdefault(place.sentence, place.page_url)
    mentions = [Mention(url, sentence) for sentence, url in islice(page_of.items(), MAX_SENTENCES)]
    return Explanation(item.phrase, ranks, pages[:page_count], mentions, page_count)


def located_evidence(item: Phrase, paragraphs: PageParagraphs) -> Evidence:
    """The phrase's evidence, with its sentence's page first and its `span`, which 0.1.0 did not store.

    If the sentence is in no stored paragraph, as a title is not, one that is takes its place, if there is any.
    """
    evidence = item.evidence or Evidence()
    if evidence.span or not evidence.sentence:
        return evidence
    quoted = evidence.sentence.strip("… ")
    pages = (url for url, page in paragraphs.items() if any(quoted in text for _, text in page))
    stored = (_Occurrence(url, NARRATIVE, evidence.sentence) for url in islice(pages, 1))
    for url, _, sentence in chain(stored, _occurrences(item.phrase, paragraphs)):
        if span := _span(item.phrase, sentence):
            urls = tuple(dict.fromkeys([url, *evidence.page_urls]))[: item.pages]
            return Evidence(urls, sentence, evidence.ranks, span)
    return Evidence(
        evidence.page_urls, evidence.sentence, evidence.ranks, _span(item.phrase, evidence.sentence), "unknown"
    )


def _as_listed(phrase: str, lists: PhraseLists) -> tuple[Phrase, dict[str, int]]:
    """The phrase as the stored lists have it, with its ranks."""
    key, ranks, listed = stems(phrase), dict[str, int](), Phrase(phrase, 0, 0)
    # The summary's list comes last, so that its spelling and evidence count.
    for (method, text), ranked in sorted(lists.items(), key=lambda pair: pair[0] == (GIST, NARRATIVE)):
        alike = [(rank, item) for rank, item in enumerate(ranked, 1) if stems(item.phrase) == key]
        if alike:
            rank, item = max(alike, key=lambda pair: pair[1].phrase == phrase)
            listed = item if text == NARRATIVE else replace(item, evidence=None)
            ranks = (listed.evidence or Evidence()).ranks | ranks
            ranks[method if text == NARRATIVE else f"{method}/{text}"] = rank
    return listed, dict(sorted(ranks.items(), key=lambda pair: (pair[0] != GIST, pair[0])))


def _occurrences(phrase: str, paragraphs: PageParagraphs) -> Iterator[_Occurrence]:
    """Each sentence that has the phrase."""
    if not (key := stems(phrase)):
        return
    clue = max(key, key=len)[:-2]  # a stem's last letters may not be the word's

    @cache  # menus and footers repeat
    def sentences_of(text: str) -> list[str]:
        return [each for each in _SENTENCE_END.split(text) if _span(phrase, each)] if clue in text.casefold() else []

    for url, page in paragraphs.items():
        for kind, text in page:
            for sentence in sentences_of(text):
                yield _Occurrence(url, kind, sentence)


def _span(phrase: str, sentence: str) -> tuple[int, int] | None:
    """Where the sentence first has the phrase, in any inflection."""
    if phrase >= _FIRST_KANA and phrase in sentence:  # Japanese and Chinese have no spaces between words
        return (start := sentence.index(phrase)), start + len(phrase)
    key, found = stems(phrase), stems(sentence)
    for first in range(len(found) - len(key) + 1 if key else 0):
        if found[first : first + len(key)] == key:
            places = list(WORD.finditer(sentence))
            return places[first].start(), places[first + len(key) - 1].end()
    return None
