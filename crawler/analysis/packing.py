"""A classified page as bytes, for storing."""

from collections.abc import Iterable

import msgspec

from extraction.pages.page import Page
from storage.packing import compress, decompress

# Raise this whenever the same HTML would give another `Page`; stored pages are then analysed again from their HTML.
# `tests/crawl/test_analysis_version.py` fails until you do.
ANALYSIS_VERSION = 2
_STAMP, _EDITED_STAMP = (mark + ANALYSIS_VERSION.to_bytes(7) for mark in (b"\0", b"e"))
_decoder = msgspec.msgpack.Decoder(Page)


def pack_page(page: Page) -> bytes:
    """A classified page, for `Fetch.analysis`."""
    return _STAMP + compress(msgspec.msgpack.encode(page))


def unpack_page(analysis: bytes) -> Page:
    return _decoder.decode(decompress(analysis[len(_STAMP) :]))


def unpack_site(analyses: Iterable[bytes]) -> list[Page]:
    """Unpack a site's pages. To save memory, equal texts and links share one string."""
    pages, copies = list[Page](), dict[str, str]()
    for page in map(unpack_page, analyses):
        for column in (page.texts, page.link_targets, page.link_texts):
            column[:] = map(copies.setdefault, column, column)
        pages.append(page)
    return pages


def is_current(analysis: bytes) -> bool:
    """Whether the parser and classifier that are installed now would make the same of this page."""
    return analysis.startswith((_STAMP, _EDITED_STAMP))


def is_reusable(analysis: bytes | None) -> bool:
    """Whether a later crawl may reuse this analysis. One that a pipeline has edited would be edited twice."""
    return bool(analysis and analysis.startswith(_STAMP))


def mark_edited(analysis: bytes) -> bytes:
    return _EDITED_STAMP + analysis[len(_STAMP) :]
