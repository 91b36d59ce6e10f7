"""A parsed page as bytes, as it travels between processes and rests in the database."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import msgspec

import extraction.pages
import extraction.text.clean
from extraction.models import MODELS
from extraction.pages.page import Page
from storage.packing import compress, decompress

_STAMP_SIZE = 8
_decoder = msgspec.msgpack.Decoder(Page)


def encode_page(page: Page) -> bytes:
    return msgspec.msgpack.encode(page)


def decode_page(encoded: bytes) -> Page:
    return _decoder.decode(encoded)


def pack_page(page: Page) -> bytes:
    """A classified page, for `Fetch.analysis`."""
    return _stamp() + compress(encode_page(page))


def unpack_page(analysis: bytes) -> Page:
    return decode_page(decompress(analysis[_STAMP_SIZE:]))


def unpack_site(analyses: Iterable[bytes]) -> list[Page]:
    """A site's pages, which share one copy of each text and link."""
    pages, copies = list[Page](), dict[str, str]()
    for page in map(unpack_page, analyses):
        for column in (page.texts, page.link_targets, page.link_texts):
            column[:] = map(copies.setdefault, column, column)
        pages.append(page)
    return pages


def is_current(analysis: bytes) -> bool:
    """Whether the parser and classifier that are installed now would make the same of this page."""
    return analysis.startswith(_stamp())


@cache
def _stamp() -> bytes:
    files = [*sorted(Path(extraction.pages.__file__).parent.rglob("*.*")), MODELS / "paragraphs.npz"]
    files.append(Path(extraction.text.clean.__file__))
    contents = (file.read_bytes() for file in files if "__pycache__" not in file.parts)
    return hashlib.sha256(b"".join(contents)).digest()[:_STAMP_SIZE]
