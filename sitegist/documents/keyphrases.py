"""The key phrases of one document, or of several as one corpus."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

from extraction.blas import one_thread
from extraction.gist import document as gist
from extraction.language_detection import detect_language
from extraction.methods import METHODS
from extraction.pages.page import Page, ParagraphKind, Place
from extraction.profiles import demote_site_repeats, read_pages
from extraction.results import Phrase
from extraction.site_text import MAX_CHARACTERS
from extraction.summary import rank_pages
from extraction.text.clean import split_paragraphs
from extraction.text.corpus import Corpus
from extraction.text.language import Language
from sitegist.documents.document import Document, is_html
from sitegist.ranking.config import RankingConfig
from storage.records import GIST
from userfiles.inputs import InputError
from userfiles.text import decode_html

TOP = 10
EVERY = 10**9  # as `top`, lists every phrase
_TITLE, _BODY = int(Place.HEADING | Place.TOP_HEADING | Place.MAIN), int(Place.MAIN)
# The language is detected from the first documents, their first paragraphs, and the first characters of those.
_SAMPLE_PAGES, _SAMPLE_PARAGRAPHS, _SAMPLE_CHARACTERS = 5, 20, 400
_HTML_URL = "file:///"  # the URL of each HTML document; one of plain text has none
_METHODS = {GIST: gist.rank, **METHODS}


def keyphrases(
    text: str | bytes | Iterable[str | bytes],
    method: str | None = None,
    top: int = TOP,
    *,
    language: str | None = None,
    html: bool | None = None,
    **options: Any,
) -> list[Phrase]:
    """The key phrases of a text, or of several texts as one corpus, best first. Each has `phrase` and `score`.

    `method` is gist (the default), tfidf, kea, cvalue, sequitur or frequency. The options are those of
    `sitegist phrases`, such as `stop_list=["figure"]` or `kea_model="mine.npz"`. A blank text has no phrases.
    HTML is recognised, also as bytes, and its main text is read; `html` settles any doubt.
    """
    config = RankingConfig.parse(method=method, top=top, **options)
    pages = [page for item in _given_texts(text, html) if (page := _given_page(item, html, config)).texts]
    return rank_together(pages, config, language)


def noun_phrases(text: str, *, language: str | None = None, **options: Any) -> list[Phrase]:
    """All noun phrases of a text, the most frequent first, as the rules of its Sequitur grammar give them."""
    return keyphrases(text, "sequitur", EVERY, language=language, start_rule=True, **options)


def rank_document(document: Document, config: RankingConfig, language: str | None = None) -> list[Phrase]:
    return rank_together([page_of(document, config)], config, language or document.language)


@one_thread()
def rank_together(pages: Sequence[Page], config: RankingConfig, language: str | None = None) -> list[Phrase]:
    """Rank documents as one corpus. The gist treats several as the pages of a site, the first as its home page."""
    if len(pages) > 1 and config.method == GIST:
        pages = _as_site(pages, config)
        loaded = language_of(pages, config, language)
        pages = config.without_stop_phrases(pages, loaded)
        if sum(map(len, {text for page in pages[:-1] for text in page.texts})) > MAX_CHARACTERS:
            warnings.warn(
                f"The gist reads only the documents in the first {MAX_CHARACTERS:,} characters.", stacklevel=4
            )
        return rank_pages(pages, GIST, config.text, config.top or TOP, config.options, loaded)
    if not pages:
        return []
    loaded = language_of(pages, config, language)
    chosen = [chosen_text(page, config) for page in config.without_stop_phrases(_as_site(pages, config), loaded)]
    corpus = Corpus.of(chosen, loaded)
    return _METHODS[config.method](corpus, config.options).top(config.top or TOP)


def language_of(pages: Sequence[Page], config: RankingConfig, given: str | None) -> Language:
    """The given language, else that of the first documents' text, else English."""
    texts = (text for page in pages[:_SAMPLE_PAGES] for text in chosen_text(page, config)[:_SAMPLE_PARAGRAPHS])
    sample = " ".join(text[:_SAMPLE_CHARACTERS] for text in texts)
    return config.language(given or detect_language(sample) or "en")


def chosen_text(page: Page, config: RankingConfig) -> list[str]:
    """The paragraphs to rank: a web page's narrative, or its main text for the gist or if it has no narrative."""
    if config.text == "all" or not _is_web_page(page):
        return page.texts
    if config.method != GIST and ParagraphKind.NARRATIVE in page.kinds:
        return [text for text, kind in zip(page.texts, page.kinds, strict=True) if kind is ParagraphKind.NARRATIVE]
    return [text for text, kind in zip(page.texts, page.kinds, strict=True) if kind is not ParagraphKind.BOILERPLATE]


def page_of(document: Document, config: RankingConfig) -> Page:
    """Parse a document into a `Page`, or raise `InputError` if it has no text."""
    if document.html:
        page = _html_page(document.html, document.origin, config)
    else:
        page = _text_page(document.title, document.text or "")
    if not page.texts:
        cause = ', as it has no "text"' if document.text is None and document.html is None else ""
        raise InputError(f"{document.origin}: the document is empty{cause}")
    return page


def _given_texts(given: object, html: bool | None) -> list[Any]:
    """The lines of an open file are texts of their own, unless it is a web page."""
    if hasattr(given, "read"):
        whole = given.read()
        is_lines = isinstance(whole, str) and not (is_html(whole) if html is None else html)
        return whole.split("\n") if is_lines else [whole]
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]


def _given_page(given: object, html: bool | None, config: RankingConfig) -> Page:
    text = decode_html(given) if isinstance(given, bytes) else given
    if isinstance(text, str) and (is_html(text) if html is None else html):
        return _html_page(text, "the HTML", config)
    if not isinstance(given, str):
        raise TypeError(f"keyphrases takes a str, or several, not {type(given).__name__}")
    return _text_page(None, given)


def _html_page(html: str, origin: str, config: RankingConfig) -> Page:
    (page,) = read_pages([(html, _HTML_URL)], config.profile)
    if page.cut_short:
        warnings.warn(f"{origin}: it is too large or deeply nested, and was read in part", stacklevel=2)
    return page


def _text_page(title: str | None, text: str) -> Page:
    heading = split_paragraphs(title or "")
    body = split_paragraphs(text)
    return Page(
        title=" ".join(heading),
        texts=heading + body,
        places=[_TITLE] * len(heading) + [_BODY] * len(body),
        kinds=[ParagraphKind.NARRATIVE] * (len(heading) + len(body)),
    )


def _is_web_page(page: Page) -> bool:
    return bool(page.url)


def _as_site(pages: Sequence[Page], config: RankingConfig) -> Sequence[Page]:
    """Among several HTML documents, treat text that repeats as boilerplate."""
    return demote_site_repeats(pages, config.profile) if len(pages) > 1 and all(map(_is_web_page, pages)) else pages
