"""Tell a page's language from its text, since `lang` attributes are often wrong."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import islice

from extraction.pages.page import Kind, Page
from extraction.text.language import LanguageError, load_language

_SAMPLE = 600  # characters
_FEWEST_WORDS = 10
_COMMON_ENGLISH = 25_000  # words
_HOME_SHARE = 0.2  # of the pages; below it, the home page's language is not the site's
_SAME_AS = {"nn": "no", "nb": "no", "wuu": "zh", "yue": "zh", "zxx": ""}
_BEYOND_LATIN = re.compile(r"[\u0370-\u1dff\u3040-\ud7af]")


def language_of_text(text: str) -> str:
    """A language code, or nothing for a text that says too little. Names say nothing, so capitals are passed over."""
    text = text[:_SAMPLE]
    if text.isascii() or len(_BEYOND_LATIN.findall(text)) <= 0.2 * len(text):
        words = list(filter(str.islower, filter(str.isalpha, text.split())))
        if len(words) < _FEWEST_WORDS:
            return ""
        # Loading the detector takes longer than summarising a small site, so plain English is let through.
        if _english_share(words) >= 0.8 and not _english()[1].isdisjoint(words):
            return "en"
    return _detect(text)


def split_by_language(pages: Sequence[Page], wanted: str = "", *, strict: bool = True) -> tuple[str, list[Page]]:
    """The site's main language, or the wanted one, and the pages that are not in another.

    If no page is in the wanted language, that is an error or, when not `strict`, all pages are taken to be in it.
    """
    codes = [language_of_text(_sample(page)) for page in pages]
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
        return codes[0] if counts[codes[0]] >= _HOME_SHARE * counts.total() else _commonest(counts)
    # Only headings and menus are left. They are English unless most of their words are not.
    text = " ".join(map(_sample, pages[:20]))
    words = list(filter(str.isalpha, text.lower().split()))
    return "en" if len(words) < _FEWEST_WORDS or _english_share(words) >= 0.6 else _detect(text) or "en"


def _commonest(counts: Counter[str]) -> str:
    return max(sorted(counts), key=counts.__getitem__)


def _sample(page: Page) -> str:
    """The start of the page's narrative or, where that is short, of its other text too."""
    chosen: list[str] = []
    size = 0
    for wanted in Kind:
        for text, kind in zip(page.texts, page.kinds, strict=True):
            if kind is wanted:
                chosen.append(text[:_SAMPLE])
                size += len(text)
                if size >= _SAMPLE:
                    break
        if size >= _SAMPLE // 2:
            return " ".join(chosen)
    return " ".join([*chosen, page.title, page.description])


@cache
def _english() -> tuple[frozenset[str], frozenset[str]]:
    """Common English words, and the function words that are too long to be another language's by chance."""
    language = load_language("en")
    common = frozenset(islice(language.word_table.rows, _COMMON_ENGLISH))
    return common, frozenset(word for word in language.stop_words if len(word) > 2)


def _english_share(words: list[str]) -> float:
    return sum(map(_english()[0].__contains__, words)) / len(words)


def _detect(text: str) -> str:
    from py3langid import classify

    code: str = classify(text[:_SAMPLE])[0]
    return _SAME_AS.get(code, code)
