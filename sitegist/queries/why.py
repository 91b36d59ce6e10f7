"""The pages, sentences and ranks behind a phrase, and the pages behind a directory entry."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from extraction.results import Evidence, Phrase
from sitegist.queries.wording import stems
from storage.records import GIST, NARRATIVE, SITE_FIELDS, Row
from userfiles.escaping import as_cell

PhraseLists = Mapping[tuple[str, str], Sequence[Phrase]]  # by method and text
PageParagraphs = Mapping[str, Sequence[tuple[str, str]]]  # the kind and text of each, by page

MAX_SENTENCES = 5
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
    """Find where a phrase occurs and how it ranks. It need not be in the summary."""
    phrase, ranks, evidence = _as_listed(phrase, lists)
    found = list(_occurrences(phrase, paragraphs)) if stems(phrase) else []
    first_page = {place.sentence: place.page_url for place in reversed(found)}
    best_first = sorted(found, key=lambda place: (place.sentence != evidence.sentence, place.kind != NARRATIVE))
    sentences = list(dict.fromkeys(place.sentence for place in best_first))[:MAX_SENTENCES]
    mentions = [Mention(first_page[sentence], sentence) for sentence in sentences]
    if not mentions and evidence.sentence and evidence.page_urls:
        mentions = [Mention(evidence.page_urls[0], evidence.sentence)]
    pages = dict.fromkeys([*evidence.page_urls, *(place.page_url for place in found)])
    return Explanation(phrase, ranks, list(pages), mentions)


def _as_listed(phrase: str, lists: PhraseLists) -> tuple[str, dict[str, int], Evidence]:
    """The phrase's spelling, ranks and evidence in the stored lists."""
    key, ranks, evidence = stems(phrase), dict[str, int](), Evidence()
    # The summary's list comes last, so that its spelling and evidence count.
    for (method, text), ranked in sorted(lists.items(), key=lambda pair: pair[0] == (GIST, NARRATIVE)):
        for rank, item in enumerate(ranked, 1):
            if stems(item.phrase) == key:
                phrase = item.phrase
                if item.evidence and text == NARRATIVE:
                    evidence = item.evidence
                    ranks = evidence.ranks | ranks
                ranks[method if text == NARRATIVE else f"{method}/{text}"] = rank
                break
    return phrase, dict(sorted(ranks.items(), key=lambda pair: (pair[0] != GIST, pair[0]))), evidence


def _occurrences(phrase: str, paragraphs: PageParagraphs) -> Iterator[_Occurrence]:
    """Each sentence that has the phrase, outside boilerplate."""
    key = stems(phrase)
    wanted, clue = f" {' '.join(key)} ", max(key, key=len)[:-2]  # a stem's last letters may not be the word's
    unspaced = phrase[0] >= _FIRST_KANA  # Japanese and Chinese have no spaces between words
    for url, page in paragraphs.items():
        for kind, text in page:
            if kind != "boilerplate" and clue in text.casefold():
                for sentence in _SENTENCE_END.split(text):
                    if wanted in f" {' '.join(stems(sentence))} " or (unspaced and phrase in sentence):
                        yield _Occurrence(url, kind, sentence)
