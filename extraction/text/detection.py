"""Tell a page's language from its text, since `lang` attributes are often wrong."""

from collections import Counter
from collections.abc import Sequence

from extraction.pages.page import Kind, Page
from extraction.text.language import LanguageError, load_language

_SAMPLE = 1000  # characters
_FEWEST_WORDS = 10
_ENGLISH_SHARE = 0.8
_ENGLISH_ROWS = 25_000
_HOME_SHARE = 0.2  # of the pages; below it, the home page's language is not the site's
_SAME_AS = {"nn": "no", "nb": "no", "wuu": "zh", "yue": "zh", "zxx": ""}


def language_of_text(text: str) -> str:
    """A language code, or nothing for a text that says too little. Names say nothing, so capitals are passed over."""
    text = text[:_SAMPLE]
    words = [word for word in text.split() if word.islower() and word.isalpha()]
    beyond_latin = not text.isascii() and sum(letter > "\u036f" and letter.isalpha() for letter in text) > 0.2 * len(
        text
    )
    if not beyond_latin:
        if len(words) < _FEWEST_WORDS:
            return ""
        # Loading the detector takes longer than summarising a small site.
        row_of = load_language("en").word_table.rows.get
        if sum(row_of(word, _ENGLISH_ROWS) < _ENGLISH_ROWS for word in words) >= _ENGLISH_SHARE * len(
            words
        ) and _has_english_glue(words):
            return "en"
    return _detect(text)


def _has_english_glue(words: list[str]) -> bool:
    stop_words = load_language("en").stop_words
    return any(len(word) > 2 and word in stop_words for word in words)


def _detect(text: str) -> str:
    from py3langid import classify

    code: str = classify(text[:_SAMPLE])[0]
    return _SAME_AS.get(code, code)


def _sample(page: Page) -> str:
    chosen: list[str] = []
    size = 0
    for wanted in Kind:  # narrative first
        for text, kind in zip(page.texts, page.kinds, strict=True):
            if kind is wanted:
                chosen.append(text[:_SAMPLE])
                size += len(text)
                if size >= _SAMPLE:
                    return " ".join(chosen)
        if size >= _SAMPLE // 3:
            break
    return " ".join(chosen if size >= _SAMPLE // 3 else [*chosen, page.title, page.description])


def split_by_language(pages: Sequence[Page], wanted: str = "", *, strict: bool = True) -> tuple[str, list[Page]]:
    """The site's main language, or the wanted one, and the pages that are not in another.

    If no page is in the wanted language, that is an error or, when not `strict`, all pages are taken to be in it.
    """
    codes = [language_of_text(_sample(page)) for page in pages]
    counts = Counter(filter(None, codes))
    if wanted and counts and wanted not in counts:
        if not strict:
            return wanted, list(pages)
        raise LanguageError(
            f"none of its pages is in {wanted}; they are in {', '.join(sorted(counts))}",
            max(sorted(counts), key=counts.__getitem__),
        )
    main = wanted or _main_language(pages, codes, counts)
    return main, [
        page
        for page, code in zip(pages, codes, strict=True)
        if code == main or (not code and _may_be(page, main, counts))
    ]


def _main_language(pages: Sequence[Page], codes: list[str], counts: Counter[str]) -> str:
    if not counts:
        return _language_of_scraps(" ".join(map(_sample, pages[:20])))
    if counts[codes[0]] >= _HOME_SHARE * counts.total():
        return codes[0]
    return max(sorted(counts), key=counts.__getitem__)


def _language_of_scraps(text: str) -> str:
    """Headings and menus: English unless most of their words are not."""
    words = [word for word in text.lower().split() if word.isalpha()]
    rows = load_language("en").word_table.rows
    english = sum(rows.get(word, _ENGLISH_ROWS) < _ENGLISH_ROWS for word in words)
    return "en" if len(words) < _FEWEST_WORDS or english >= 0.6 * len(words) else _detect(text) or "en"


def _may_be(page: Page, main: str, counts: Counter[str]) -> bool:
    """A page with too little text to tell is left out only if it declares another of the site's languages."""
    declared = page.declared_language.lower()[:2]
    return declared == main or declared not in counts
