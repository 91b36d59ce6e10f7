"""One web page: its HTML, from a file or through the crawler, and its paragraphs."""

import warnings
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from crawler.lists import is_list
from extraction.blas import one_thread
from extraction.pages.classify import classify_pages
from extraction.pages.page import ParagraphKind
from extraction.pages.parse import parse_page
from sitegist.documents.document import form_of
from userfiles.inputs import FileName, InputError, decode_text, file_label, read_bytes
from userfiles.text import decode_html


class Paragraph(NamedTuple):
    text: str
    kind: ParagraphKind  # equal to "narrative", "content" or "boilerplate"


def paragraphs(html: str | bytes) -> list[Paragraph]:
    """Return a page's paragraphs in reading order. A page past the parser's limits gives a warning."""
    if isinstance(html, bytes):
        html = decode_html(html)
    elif not isinstance(html, str):
        raise TypeError(f"paragraphs takes HTML as str or bytes, not {type(html).__name__}")
    with one_thread():
        (page,) = classify_pages([parse_page(html)])
    if page.cut_short:
        warnings.warn("The page is too large or too deeply nested, and was read only in part.", stacklevel=2)
    return list(map(Paragraph, page.texts, page.kinds))


def load_html(source: FileName, **options: Any) -> tuple[str, str]:
    """The HTML of a file or an address, and its final URL, which is empty for a file. The options are a crawl's."""
    if isinstance(source, str) and not is_list(source):
        return _fetch_html(source, **options)
    data = read_bytes(source)
    if not data.strip():
        raise InputError(f"{file_label(source)}: the document is empty")
    return decode_html(data) if form_of(source, data) == "html" else decode_text(data, source), ""


def _fetch_html(url: str, **options: Any) -> tuple[str, str]:
    """Fetch by a one-page crawl, so that robots.txt, the guard against private addresses and the limits all apply."""
    # Reading a file needs neither the crawler nor SQLAlchemy, which are slow to import.
    from sitegist.queries import Library
    from sitegist.ranking.stored import html_of
    from sitegist.sites import SiteError, summarize

    with TemporaryDirectory(prefix="sitegist-", ignore_cleanup_errors=True) as folder:
        db = Path(folder, "page.db")
        with suppress(SiteError):  # a page can have text but no phrases
            summarize(url, db=db, max_pages=1, max_depth=0, **options)
        with Library(db) as library:
            row = next(library.sites())
            pages = library.store.crawls.pages(row.site, html=True) if row.site else []
    if not pages:
        raise InputError(f"{row.url} gives no text ({row.status}): {row.reason}")
    return html_of(pages[0]), pages[0].location or pages[0].url
