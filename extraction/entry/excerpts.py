"""The texts that could describe a site or be among its key sentences."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Literal, NamedTuple

import numpy as np

from extraction.entry.name_candidates import name_key, title_parts
from extraction.entry.wording import count_wording, wording
from extraction.gist.sentences import RankedSentence
from extraction.pages.page import Place
from extraction.site_text import SiteText
from extraction.text.corpus import Corpus
from extraction.text.pos import POS
from extraction.text.vocabulary import Trait

MIN_WORDS, MAX_WORDS = 4, 30
_MAX_CHARS, _MAX_UNSTOPPED_CHARS = 300, 145
_CHARS_PER_WORD = 2.5  # in Chinese and Japanese
_FEWEST_WORDS_BEFORE = {"clause": 10, "adjunct": 18}  # by kind of cut, the better first
_LEAD_LINES, _LINES_SEARCHED = 6, 150
_MAX_TOKENS = 150  # of a paragraph's opening
_MARGINS = (Place.MENU | Place.LINK | Place.FOOTER | Place.FORM | Place.ASIDE | Place.CODE).value

_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")
_GARBLED = re.compile(
    r"\ufffd|Ã[\x80-¿]|â€|[<>{}\[\]|=_©✔✓☎★►]|&#?\w+;|orem ipsum|://|\w@\w|\.\.\.|…"
    r"|[a-z]{3}[.!?][A-ZÀ-Þ][a-z ]"  # two sentences run together
)
DAY_OR_PRICE = re.compile(r"\b\d\d?(?:[:.]\d\d|\s?[ap]m)\b|\b\d\d?(?:\.|th)? \w*,? ?20\d\d|[$£€]\s?\d|\d\s?[€%]", re.I)
_STOPS = (".", "!", "?", "。", "！")

Kind = Literal["sentence", "cut sentence", "metadata", "title", "line", "composed"]


class Excerpt(NamedTuple):
    text: str
    kind: Kind
    paragraph: int  # the index in the site's texts of the one that it is taken from
    relevance: float = 0  # by the gist's ranker, which rates only sentences


def word_count(text: str) -> float:
    return len(text.split()) + (0 if text.isascii() else len(_UNSPACED.findall(text)) / _CHARS_PER_WORD)


def fits(text: str) -> bool:
    """Whether it is short enough for a description."""
    return len(text) <= _MAX_CHARS and word_count(text) <= MAX_WORDS


def site_excerpts(site: SiteText, name: str, sentences: Sequence[RankedSentence]) -> list[Excerpt]:
    """Each distinct excerpt that is not garbled, a job advert or news."""
    found: dict[str, Excerpt] = {}
    for excerpt in (*_sentences(site.corpus, sentences), *_metadata(site, name), *_lead_lines(site, name)):
        text = excerpt.text
        key = text.lower().rstrip(".!")
        if key not in found and word_count(text) >= MIN_WORDS and not _is_unfit(text):
            found[key] = excerpt
    return list(found.values())


def _is_unfit(text: str) -> bool:
    return bool(_GARBLED.search(text) or count_wording("job_advert", text) or count_wording("news", text))


def _sentences(corpus: Corpus, sentences: Sequence[RankedSentence]) -> Iterator[Excerpt]:
    for text, relevance, start, end in sentences:
        paragraph = int(corpus.paragraphs[start])
        yield Excerpt(text, "sentence", paragraph, relevance)
        if not fits(text):
            yield Excerpt(_shortened(corpus, start, end), "cut sentence", paragraph, relevance)


def _metadata(site: SiteText, name: str) -> Iterator[Excerpt]:
    home = site.pages[0]
    for text in filter(None, (home.description, *home.owner_facts[:_LEAD_LINES])):
        if word_count(text) > 2 or text == home.description:  # a shorter fact is a town or a type
            yield _opening(site, name, text, "metadata")
    for part in title_parts(home.title):
        if word_count(part) > 1 and name_key(part) not in name_key(name):
            yield Excerpt(_with_name(name, part), "title", site.texts.index(home.title))


def _lead_lines(site: SiteText, name: str) -> Iterator[Excerpt]:
    """The first lines of the home page, which often have no verb or full stop."""
    home = site.pages[0]
    lines = zip(home.texts[:_LINES_SEARCHED], home.places, strict=False)
    leads = (text for text, place in lines if not place & _MARGINS and word_count(text[:_MAX_CHARS]) >= MIN_WORDS)
    for text in islice(leads, _LEAD_LINES):
        if name_key(text[:_MAX_CHARS]) not in name_key(name):
            line = _opening(site, name, text, "line")
            if not DAY_OR_PRICE.search(line.text):
                yield line


def _opening(site: SiteText, name: str, text: str, kind: Kind) -> Excerpt:
    """The text's first sentence, with the second if the first is very short."""
    corpus, paragraph = site.corpus, site.texts.index(text)
    start = int(corpus.paragraph_starts[paragraph])
    end = start + min(int(corpus.paragraph_sizes[paragraph]), _MAX_TOKENS)
    # A line that begins with a small letter goes on from the one before.
    opens = corpus.opens_sentence[start + 1 : end] & (corpus.traits[start + 1 : end] & Trait.LOWER == 0)
    bounds = [start, *(start + 1 + np.flatnonzero(opens)).tolist(), end][:3]
    first, *rest = (corpus.text(*span) for span in pairwise(bounds))
    both = corpus.text(start, bounds[-1]) if rest and first.endswith(_STOPS) else first
    is_short = word_count(first) < _FEWEST_WORDS_BEFORE["clause"]
    opening = both if is_short and both.endswith(_STOPS) and fits(both) else _shortened(corpus, start, bounds[1])
    return Excerpt("" if _breaks_off(opening, site) else _with_name(name, opening), kind, paragraph)


def _breaks_off(text: str, site: SiteText) -> bool:
    """Site builders cut a description at some length, and a sentence may go on in the next paragraph."""
    is_open = len(text) > _MAX_UNSTOPPED_CHARS or text.rpartition(" ")[2] in site.language.linking_words
    return text.endswith((",", ":")) or (is_open and not text.endswith(_STOPS))


def _shortened(corpus: Corpus, start: int, end: int) -> str:
    """A sentence if it fits a description, else as much of it as fits and has a verb, else nothing."""
    text = corpus.text(start, end)
    if fits(text):
        return text
    # The verb of "which dates from 1895" comes after the cut that would drop it.
    to_verb = len(corpus.text(start, start + int(np.argmax(corpus.pos[start:end] == POS.VERB)) + 1))
    for kind, fewest in _FEWEST_WORDS_BEFORE.items():
        cuts = (text[: end.start()].rstrip(" ,") for end in wording(kind, "{}").finditer(text, to_verb, _MAX_CHARS))
        if whole := [cut for cut in cuts if fewest <= word_count(cut) and fits(cut) and _is_balanced(cut)]:
            return whole[-1] + ("。" if corpus.language.segmenter else ".")
    return ""


def _is_balanced(text: str) -> bool:
    return text.count("(") == text.count(")") and text.count("“") == text.count("”") and text.count('"') % 2 == 0


def _with_name(name: str, text: str) -> str:
    """A line that is no sentence and lacks the name gets it in front."""
    labelled = f"{name}: {text}"
    needs_name = name and text and not text.endswith(_STOPS) and name_key(name) not in name_key(text)
    return labelled if needs_name and fits(labelled) else text
