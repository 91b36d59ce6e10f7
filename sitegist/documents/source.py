"""One web page's HTML, from a file or through the crawler."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from crawler.files.text import decode_html
from crawler.lists import is_list
from sitegist.documents.reading import form_of
from sitegist.files import FileName, InputError, label, read_bytes, text_of


def load_html(source: FileName, **options: Any) -> tuple[str, str]:
    """The HTML of a file or an address, and the address that it came from. The options are a crawl's."""
    if isinstance(source, str) and not is_list(source):
        return fetch_html(source, **options)
    data = read_bytes(source)
    if not data.strip():
        raise InputError(f"{label(source)}: the document is empty")
    return decode_html(data) if form_of(source, data) == "html" else text_of(data, source), ""


def fetch_html(url: str, **options: Any) -> tuple[str, str]:
    """A crawl of one page, so that robots.txt, the guard against private addresses and the caps all hold."""
    from sitegist.queries import Library
    from sitegist.ranking.stored_pages import html_of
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
