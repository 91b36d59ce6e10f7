"""The texts that could be a site's name, each with the places that offer it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from extraction.entry.wording import wording
from extraction.pages.page import Page, Place
from extraction.results import Phrase
from extraction.wordlists import words_of_all_languages

MAX_PAGES = 30  # nearest to the home page
MAX_NAME_WORDS, MAX_NAME_CHARS = 10, 80
LEADING_PHRASES = 8
_MAX_LINE_CHARS = 300
_FOOTER_LINES, _HEADER_LINES, _HEADER_LINKS = 25, 3, 15
_PAGES_FOR_MARGINS = 4  # a site repeats its header and footer, so a few pages show them
_TOP_HEADING = Place.TOP_HEADING.value

_WORDS = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_SEPARATOR = re.compile(r"\s*(?:\n|[|｜•·»«›]\s|[|｜•—]|::|\s[-–~/>*]+(?:\s|$)|[:–]\s)\s*")
_CLAUSE = re.compile(r"[,!(]|\.\s(?<=\w{4}\.\s)|\s(?:by|in|is)\s")
_COPYRIGHT = re.compile(r"(?:(?:©|\(c\)|copyright)\W*)+(?:by\s)?", re.IGNORECASE)
_YEARS = re.compile(r"\b(?:19|20)\d\d(?:\s*[-–]\s*(?:\d{2,4}|present))?\b(?:\sby\b)?")
_HOME_LINK = re.compile(r"(?:\.?/)?(?:(?:index|home|default)(?:\.\w+)?)?")
_EDGES = " .,;:!-–—|·•*®™©"


@dataclass
class NameCandidate:
    key: str
    forms: Counter[str] = field(default_factory=Counter)  # how often it is written in each way
    sources: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by kind, the pages' addresses


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What stays the same whatever a name's case, accents, spacing, punctuation and legal form."""
    name = name.casefold().replace(".", "")
    words = _WORDS.findall(name if name.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", name)))
    while len(words) > 1 and _is_legal_form(words[-1]):
        words.pop()
    return "".join([word for word in words if word not in ("the", "and")])


def has_legal_form(name: str) -> bool:
    """Whether it ends with one, or opens with one in capitals, as Russian names do."""
    first, last = name.partition(" ")[0], name.rpartition(" ")[2]
    return _is_legal_form(last) or (first.isupper() and _is_legal_form(first))


def _is_legal_form(word: str) -> bool:
    return word.lower().replace(".", "") in words_of_all_languages("legal_forms")


def keys_overlap(one: str, other: str, share: float) -> bool:
    """Whether one key is a part of the other, and more than this share of it."""
    short, long = sorted((one, other), key=len)
    return short in long and len(short) > share * len(long)


def title_parts(title: str) -> list[str]:
    """The parts of a title such as "Visit | Oxbeck Museum", without those that only say "Home" or the like."""
    parts = (part.strip() for part in _SEPARATOR.split(title[:_MAX_LINE_CHARS]))
    return [part for part in parts if part and not wording("unnamed").fullmatch(part.strip(_EDGES))]


def name_candidates(pages: Sequence[Page], phrases: Sequence[Phrase]) -> list[NameCandidate]:
    found: dict[str, NameCandidate] = {}
    for source, text, url in _offers(pages[:MAX_PAGES], phrases):
        for kind, name in _names_in(text):
            key = name_key(name)
            candidate = found.setdefault(key, NameCandidate(key))
            candidate.forms[name] += 1
            candidate.sources[source + kind].append(url)
    # The title of one inner page names only that page.
    return [name for name in found.values() if name.forms.total() > 1 or not _is_only_a_title(name)]


def _is_only_a_title(candidate: NameCandidate) -> bool:
    return all(source.startswith("title") for source in candidate.sources)


@lru_cache(maxsize=256)
def _names_in(text: str) -> tuple[tuple[str, str], ...]:
    """Each part of a line, and the opening clause of each, which is marked as such."""
    names = {}
    for part in title_parts(text):
        name = wording("label", r"\s(?:{})$").sub("", wording("greeting", r"^(?:{})\s").sub("", part))
        names[_trimmed(name)] = ""
        names.setdefault(_trimmed(_CLAUSE.split(name)[0]), " opening")
    return tuple((kind, name) for name, kind in names.items() if _could_be_name(name))


def _trimmed(name: str) -> str:
    """Without marks around it, except the dot of "Inc."."""
    bare = name.strip(_EDGES)
    return bare + "." if _is_legal_form(bare.rpartition(" ")[2]) and bare + "." in name else bare


def _could_be_name(name: str) -> bool:
    return (
        1 < len(name) <= MAX_NAME_CHARS
        and name.count(" ") < MAX_NAME_WORDS
        and any(map(str.isalpha, name))
        and "://" not in name
        and not wording("unnamed").fullmatch(name)
    )


def _offers(pages: Sequence[Page], phrases: Sequence[Phrase]) -> Iterator[tuple[str, str, str]]:
    """The kind of source, its text and its page."""
    home = pages[0]
    yield "home title", home.title, home.url
    for page in pages:
        yield from (("markup", name, page.url) for name in page.owner_names[:_HEADER_LINES])
        yield "title", page.title, page.url
    for page in pages[:_PAGES_FOR_MARGINS]:
        yield from (("logo", text, page.url) for text in _home_links(page, home.url))
        yield from (("copyright", holder, page.url) for holder in _copyright_holders(page))
    headings = [text for text, place in zip(home.texts, home.places, strict=True) if place & _TOP_HEADING]
    yield from (("heading", text, home.url) for text in headings[:_HEADER_LINES])
    yield from (("first line", text, home.url) for text in home.texts[:_HEADER_LINES])
    for phrase in phrases[:LEADING_PHRASES]:
        yield "phrase", phrase.phrase, (phrase.evidence.page_urls if phrase.evidence else (home.url,))[0]


def _home_links(page: Page, home_url: str) -> Iterator[str]:
    """The texts of the first links to the home page, which are often the logo's."""
    for target, text in zip(page.link_targets[:_HEADER_LINKS], page.link_texts, strict=False):
        if _HOME_LINK.fullmatch(target.removeprefix(home_url.rstrip("/"))):
            yield text


def _copyright_holders(page: Page) -> Iterator[str]:
    for text in page.texts[-_FOOTER_LINES:]:
        if len(text) <= _MAX_LINE_CHARS and (sign := _COPYRIGHT.search(text)):
            for side in (text[sign.end() :], text[: sign.start()]):
                if parts := title_parts(_YEARS.sub("", wording("rights").split(side)[0]).strip(" ,.-–")):
                    yield parts[0]
                    break
