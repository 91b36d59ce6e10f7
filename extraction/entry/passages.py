"""The texts that could describe a site or be among its key sentences."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from extraction.arrays import Floats
from extraction.entry.name import Name
from extraction.entry.name_candidates import name_key, title_parts
from extraction.entry.wording import wording
from extraction.gist.sentences import RankedSentence
from extraction.meaning.vectors import embed
from extraction.pages.page import Place
from extraction.results import Phrase
from extraction.site_text import SiteText

MAX_WORDS = 30
MIN_WORDS = 4
_MIN_CUT_WORDS = 9
_CHARS_PER_WORD = 2.5  # in Chinese and Japanese
_MAX_CHARS = 300
_LEAD_LINES, _LINES_SEARCHED = 6, 150
_PHRASES_CONSIDERED, _PHRASES_LISTED = 12, 3
_MAX_PHRASE_LIKENESS = 0.75

_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")
_SENTENCE_END = re.compile(r"(?<=[^\W\d_]{3}[.!?])(?<!Inc\.|Ltd\.|Pvt\.|Mrs\.)\s+(?=\w)|(?<=\d{4}\.)\s|(?<=[。！？])")
_GARBLED = re.compile(r"\ufffd|Ã[\x80-¿]|â€|[<>{}\[\]|=_©✔✓☎★►]|&#?\w+;|://|\w@\w|\.\.\.|…|[a-z]{3}[.!?][A-Z][a-z]")
_STOPS = (".", "!", "。", "！")

Kind = Literal["sentence", "cut sentence", "metadata", "title", "line", "phrases"]


class Passage(NamedTuple):
    text: str
    kind: Kind
    paragraph: int | None  # the index in the site's texts of the one that it is taken from
    relevance: float = 0  # by the gist's ranker, which rates only sentences


def word_count(text: str) -> float:
    unspaced = len(_UNSPACED.findall(text))
    return len(text.split()) + unspaced / _CHARS_PER_WORD


def shortened(text: str) -> str:
    """The text if it fits a description, else as many of its clauses as do, else nothing."""
    if _fits(text):
        return text
    for kind in ("clause", "aside"):
        cuts = (text[: found.start()].rstrip(" ,") for found in wording(kind, "{}").finditer(text[:_MAX_CHARS]))
        whole = [cut for cut in cuts if _MIN_CUT_WORDS <= word_count(cut) and _fits(cut) and _is_balanced(cut)]
        if whole:
            return whole[-1] + "."
    return ""


def _fits(text: str) -> bool:
    return word_count(text) <= MAX_WORDS and len(text) <= _MAX_CHARS


def _is_balanced(text: str) -> bool:
    return text.count("(") == text.count(")") and text.count("“") == text.count("”") and text.count('"') % 2 == 0


def site_passages(
    site: SiteText, name: Name | None, phrases: Sequence[Phrase], sentences: Sequence[RankedSentence], vector: Floats
) -> list[Passage]:
    """Each distinct passage that is not garbled or a job advert. `vector` is the site's."""
    label = name.text if name else ""
    found: dict[str, Passage] = {}
    for passage in (
        *_sentences(sentences),
        *_metadata(site, label),
        *_lead_lines(site, label),
        *_from_phrases(label, phrases, vector),
    ):
        text = passage.text
        if word_count(text) >= MIN_WORDS and not (_GARBLED.search(text) or wording("job_advert").search(text)):
            found.setdefault(text.lower().rstrip(".!"), passage)
    return list(found.values())


def _sentences(sentences: Sequence[RankedSentence]) -> Iterator[Passage]:
    for text, relevance, paragraph in sentences:
        yield Passage(text, "sentence", paragraph, relevance)
        yield Passage(shortened(text), "cut sentence", paragraph, relevance)


def _metadata(site: SiteText, name: str) -> Iterator[Passage]:
    home = site.pages[0]
    for text in filter(None, (home.description, *home.owner_facts[:_LEAD_LINES])):
        if text[0].isupper() or " " in text or text == home.description:
            yield Passage(_with_name(name, _opening(text)), "metadata", site.texts.index(text))
    for part in title_parts(home.title):
        if word_count(part) > 1 and name_key(part) not in name_key(name):
            yield Passage(_with_name(name, shortened(part)), "title", site.texts.index(home.title))


def _lead_lines(site: SiteText, name: str) -> Iterator[Passage]:
    """The first lines of the home page, which often have no verb or full stop."""
    home, margins = site.pages[0], Place.MENU | Place.LINK | Place.FOOTER | Place.FORM | Place.ASIDE | Place.CODE
    lines = zip(home.texts[:_LINES_SEARCHED], home.places, strict=False)
    leads = [text for text, place in lines if not place & margins and word_count(text) >= MIN_WORDS]
    for text in leads[:_LEAD_LINES]:
        if name_key(text[:_MAX_CHARS]) not in name_key(name):
            yield Passage(_with_name(name, _opening(text)), "line", site.texts.index(text))


def _opening(text: str) -> str:
    """The first sentence, with the second if the first is very short."""
    first, *rest = _SENTENCE_END.split(" ".join(text[: 2 * _MAX_CHARS].split()))
    if rest and word_count(first) < _MIN_CUT_WORDS and rest[0].endswith(_STOPS) and _fits(both := f"{first} {rest[0]}"):
        return both
    return shortened(first)


def _with_name(name: str, text: str) -> str:
    """A line that is no sentence and lacks the name gets it in front."""
    labelled = f"{name}: {text}"
    needs_name = name and text and not text.endswith(_STOPS) and name_key(name) not in name_key(text)
    return labelled if needs_name and _fits(labelled) else text


def _from_phrases(name: str, phrases: Sequence[Phrase], vector: Floats) -> Iterator[Passage]:
    """The name, then the key phrases that are nearest to the site's subject and unlike each other."""
    key = name_key(name)
    others = [one for one in phrases[:_PHRASES_CONSIDERED] if (own := name_key(one.phrase)) not in key and key not in own]
    if not others:
        return
    vectors = embed([one.phrase for one in others])
    chosen: list[int] = []
    for one in np.argsort(-(vectors @ vector + [one.score for one in others]), kind="stable").tolist():
        if len(chosen) < _PHRASES_LISTED and (vectors[chosen] @ vectors[one] < _MAX_PHRASE_LIKENESS).all():
            chosen.append(one)
    yield Passage(shortened(f"{name}: {', '.join(others[one].phrase for one in chosen)}"), "phrases", None)
