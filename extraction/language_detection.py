"""Detect the language of a text or a site from its words, since `lang` attributes are often wrong."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import islice

from extraction.pages.page import Page, ParagraphKind
from extraction.text.language import LanguageError, load_language

_SAMPLE_CHARS = 600
_MIN_WORDS = 10
_COMMON_ENGLISH_WORDS = 25_000
_MIN_HOME_SHARE = 0.2  # of the pages; below it, the home page's language is not the site's
# The detector's codes that we treat as another language, or as none.
_DETECTOR_CODES = {"nn": "no", "nb": "no", "wuu": "zh", "yue": "zh", "zxx": ""}
_NON_LATIN = re.compile(r"[\u0370-\u1dff\u3040-\ud7af]")


def detect_language(text: str) -> str:
    """A language code, or "" if the text is too short. Capitalised words may be names, so they are not counted."""
    text = text[:_SAMPLE_CHARS]
    if text.isascii() or len(_NON_LATIN.findall(text)) <= 0.2 * len(text):
        words = list(filter(str.islower, filter(str.isalpha, text.split())))
        if len(words) < _MIN_WORDS:
            return ""
        # Loading the detector takes longer than summarising a small site, so obvious English skips it.
        if _english_share(words) >= 0.8 and not _english_stop_words().isdisjoint(words):
            return "en"
    return _run_detector(text)


def split_by_language(pages: Sequence[Page], wanted: str = "", *, strict: bool = True) -> tuple[str, list[Page]]:
    """The site's main language, or the wanted one, and the pages that are not in another.

    If no page is in the wanted language, that is an error or, when not `strict`, all pages are taken to be in it.
    """
    codes = [detect_language(_sample(page)) for page in pages]
    counts = Counter(filter(None, codes))
    if wanted and counts and wanted not in counts:
        if not strict:
            return wanted, list(pages)
        message = f"none of its pages is in {wanted}; they are in {', '.join(sorted(counts))}"
        raise LanguageError(message, _commonest(counts))
    main = wanted or _main_language(pages, codes, counts)

    def is_kept(page: Page, code: str) -> bool:
        """A page with too little text to tell is left out only if it declares another of the site's languages."""
        declared = page.declared_language.lower()[:2]
        return code == main if code else declared == main or declared not in counts

    return main, [page for page, code in zip(pages, codes, strict=True) if is_kept(page, code)]


def _main_language(pages: Sequence[Page], codes: list[str], counts: Counter[str]) -> str:
    if counts:
        return codes[0] if counts[codes[0]] >= _MIN_HOME_SHARE * counts.total() else _commonest(counts)
    # No page has enough prose. Headings and menus count as English unless many of their words are not.
    text = " ".join(map(_sample, pages[:20]))
    words = list(filter(str.isalpha, text.lower().split()))
    return "en" if len(words) < _MIN_WORDS or _english_share(words) >= 0.6 else _run_detector(text) or "en"


def _commonest(counts: Counter[str]) -> str:
    return max(sorted(counts), key=counts.__getitem__)


def _sample(page: Page) -> str:
    """The start of the page's narrative or, where that is short, of its other text too."""
    chosen: list[str] = []
    size = 0
    for wanted in ParagraphKind:
        for text, kind in zip(page.texts, page.kinds, strict=True):
            if kind is wanted:
                chosen.append(text[:_SAMPLE_CHARS])
                size += len(text)
                if size >= _SAMPLE_CHARS:
                    break
        if size >= _SAMPLE_CHARS // 2:
            return " ".join(chosen)
    return " ".join([*chosen, page.title, page.description])


@cache
def _common_english() -> frozenset[str]:
    return frozenset(islice(load_language("en").word_table.rows, _COMMON_ENGLISH_WORDS))


@cache
def _english_stop_words() -> frozenset[str]:
    """Those that are too long to be another language's by chance."""
    return frozenset(word for word in load_language("en").stop_words if len(word) > 2)


def _english_share(words: list[str]) -> float:
    return sum(map(_common_english().__contains__, words)) / len(words)


def _run_detector(text: str) -> str:
    from py3langid import classify  # slow to import, and English sites never need it

    code: str = classify(text[:_SAMPLE_CHARS])[0]
    return _DETECTOR_CODES.get(code, code)
